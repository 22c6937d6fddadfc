#pragma once

#include <opencv2/core/mat.hpp>

#include "core/learners/classifier.hpp"
#include "core/learners/training_rows.hpp"

namespace lbpw {

/// Kernel ridge on any number of samples, in time linear in them and in bounded memory (Nyström's method).
///
/// A pilot classifier gives the projection, the kernel and the landmarks: its own training rows. With K the kernel
/// between samples and landmarks, L that among the landmarks, W the samples' weights and T the targets, the new weights
/// solve (KᵀWK + λL) α = KᵀWT. Both products are sums over samples, so shards can be read anywhere and in any order.
/// They square the kernel's condition number, which is more than floats can bear. Any thread may use it.
class LandmarkRidge {
 public:
  /// `classSizes` counts all samples, the pilot's too. Throws unless the pilot classifies by kernel ridge.
  LandmarkRidge(Classifier pilot, std::vector<int> classSizes);
  /// With more landmarks. Where the pilot learned from more samples than it kept, each of its landmarks stands for its
  /// share of them and asks for the outputs that it has now. With nothing new, that gives the pilot again.
  LandmarkRidge(const Classifier& pilot, NewSamples landmarks, std::vector<int> classSizes, const Job& job);

  /// [KᵀWK | KᵀWT] of no samples, as CV_64FC1. Of the first part only the lower triangle counts.
  cv::Mat noSums() const;
  /// Adds samples that are no landmarks.
  void add(std::span<const FeatureVector> projected, const std::vector<int>& labels, const cv::Mat& sums,
           const Job& job) const;

  /// The classifier of the landmarks and of the samples behind `sums`, which it uses up. It is calibrated on the
  /// landmarks `heldOut`, by a fit without them; then `addWaiting` adds the rest of their groups. With none held out it
  /// keeps the pilot's calibration, and has no answers.
  ValidatedClassifier finish(cv::Mat sums, const std::vector<int>& heldOut,
                             const std::function<void(const cv::Mat& sums)>& addWaiting, const Job& job) const;

 private:
  /// Some samples or landmarks as the fit sees them.
  struct Rows {
    Matrix kernel;
    Eigen::VectorXd weights;
    Matrix targets;
  };

  Rows rowsOf(std::span<const FeatureVector> projected, const std::vector<int>& labels, const Job& job) const;
  /// Lets those of the landmarks `numbers` that were the pilot's stand in for the samples that it did not keep.
  void standInForUnkept(Rows& rows, const std::vector<int>& numbers) const;
  static void addRows(const Rows& rows, const cv::Mat& sums, const Job& job);
  /// Adds these landmarks and their rows of λL, and shows `visit` the kernel row of each.
  void addLandmarks(const std::vector<int>& numbers, const cv::Mat& sums,
                    const std::function<void(int landmark, const RowVector& kernel)>& visit, const Job& job) const;

  Classifier pilot_;
  Classifier grown_;  ///< The pilot with all landmarks and class sizes, but no rule for them yet.
  double gamma_;
};

}  // namespace lbpw
