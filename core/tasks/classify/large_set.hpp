#pragma once

#include "core/learners/landmark_plan.hpp"
#include "core/learners/landmark_ridge.hpp"
#include "core/select/training_set.hpp"

namespace lbpw {

/// Throws for a weight that is not above 0.
std::vector<double> weightsOf(const TrainingSet& training);

/// More samples than a classifier keeps. Each is described when `ridge` needs it.
struct LargeSet {
  LandmarkRidge ridge;
  std::vector<int> labels;
  std::vector<double> weights;
  std::function<FeatureVector(int sample)> project;
  std::vector<double> values;  ///< Empty unless the target is a number.

  /// `LandmarkRidge::add` for these samples.
  void add(const std::vector<int>& samples, const cv::Mat& sums, LandmarkTrial* trial, const Job& job) const;
  /// Learns from all. The trial also rates `rated`, which are held out like `plan.waiting`, and then goes to `review`.
  ValidatedClassifier learn(const LandmarkPlan& plan, const Job& job, const std::vector<int>& rated = {},
                            const std::function<void(LandmarkTrial&)>& review = {}) const;
  /// Rates every sample by the fit of the other folds: the sums of all, less those of its own.
  std::vector<RatedSample> rateEach(const std::vector<int>& landmarks, const std::vector<int>& folds,
                                    const Job& job) const;
};

}  // namespace lbpw
