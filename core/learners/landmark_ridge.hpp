#pragma once

#include <opencv2/core/mat.hpp>

#include "core/learners/classifier.hpp"
#include "core/learners/training_rows.hpp"

namespace lbpw {

/// A fit that has not seen some samples, and what it says of them.
struct LandmarkTrial {
  Matrix weights;  ///< As `RidgeRule::trialWeights`; empty if all landmarks are held out.
  std::vector<RatedSample> heldOut;
};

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
  /// Adds samples that are no landmarks, if there are `sums`, and lets any `trial` rate them.
  void add(std::span<const FeatureVector> projected, std::span<const RatedSample> samples, const cv::Mat& sums,
           LandmarkTrial* trial, const Job& job) const;
  /// Adds all landmarks. Those `heldOut` come last, and are first rated by the fit of all that `sums` has by then.
  LandmarkTrial addLandmarks(const std::vector<int>& heldOut, const cv::Mat& sums, const Job& job) const;
  /// The classifier of all that is behind `sums`, which it uses up, calibrated on what `trial` rated.
  ValidatedClassifier finish(cv::Mat sums, LandmarkTrial trial, const Job& job) const;

 private:
  /// Some samples or landmarks as the fit sees them.
  struct Rows {
    Matrix kernel;
    Eigen::VectorXd weights;
    Matrix targets;
  };

  Rows rowsOf(std::span<const FeatureVector> projected, std::span<const RatedSample> samples, const Job& job) const;
  /// The targets of the landmarks `numbers`, where those of the pilot ask for the outputs of its weights `earlier`.
  Matrix standInTargets(const Rows& rows, const std::vector<int>& numbers, const Matrix& earlier) const;
  static void addRows(const Rows& rows, const cv::Mat& sums, const Job& job);
  /// Adds these landmarks and their rows of λL. Returns what KᵀWT must gain to forget the pilot's held-out samples.
  PreciseMatrix addSomeLandmarks(const std::vector<int>& numbers, const cv::Mat& sums, LandmarkTrial* trial,
                                 const Job& job) const;
  void rate(const Rows& rows, std::span<const RatedSample> samples, LandmarkTrial& trial) const;

  Classifier pilot_;
  Classifier grown_;  ///< The pilot with all landmarks and class sizes, but no rule for them yet.
  double gamma_;
};

}  // namespace lbpw
