#pragma once

#include "core/learners/landmark_plan.hpp"
#include "core/learners/landmark_ridge.hpp"
#include "core/select/training_set.hpp"
#include "core/tasks/classify/model.hpp"

namespace lbpw {

/// Throws for a weight that is not above 0.
std::vector<double> weightsOf(const TrainingSet& training);

/// More samples than a classifier keeps. Each is described when `ridge` needs it.
struct LargeSet {
  LandmarkRidge ridge;
  std::vector<int> labels;
  std::vector<double> weights;
  std::function<FeatureVector(int sample)> project;

  /// `LandmarkRidge::add` for these samples.
  void add(const std::vector<int>& samples, const cv::Mat& sums, LandmarkTrial* trial, const Job& job) const;
  /// Learns from all. The trial also rates `rated`, which are held out like `plan.waiting`, and then goes to `review`.
  ValidatedClassifier learn(const LandmarkPlan& plan, const Job& job, const std::vector<int>& rated = {},
                            const std::function<void(LandmarkTrial&)>& review = {}) const;
  /// Rates every sample by the fit of the other folds: the sums of all, less those of its own.
  std::vector<RatedSample> rateEach(const std::vector<int>& landmarks, const std::vector<int>& folds,
                                    const Job& job) const;
};

// `LandmarkRidge` in steps that may run on different machines. The pilot is a model of a `LandmarkPlan`'s landmarks,
// and `classSizes` counts all samples of each of its classes.

/// The sums of samples that are labelled as the pilot's are, but are not among them. Throws for one that cannot be
/// used.
cv::Mat sumsOfShard(const Model& pilot, const std::vector<int>& classSizes, const Dataset& shard, const Job& job = {});

/// The model of all samples, from the added sums of the plan's other samples and those of its waiting ones. An empty
/// matrix stands for no samples.
Model modelFromSums(const Model& pilot, const std::vector<int>& classSizes, const cv::Mat& others,
                    const cv::Mat& waiting, const std::vector<int>& heldOut, const Job& job = {});

}  // namespace lbpw
