#pragma once

#include "core/learners/references.hpp"

namespace lbpw {

/// A model remembers each sample's fold among so many.
constexpr int kKeptFolds = 20;

/// Samples for a classifier that is trained already.
struct NewSamples {
  std::vector<FeatureVector> projected;
  std::vector<int> labels;
  std::vector<int> folds;
  int classCount = 0;  ///< Any new classes follow the earlier ones.
  std::vector<double> weights;
};

/// What a classifier keeps: the projected samples, or the landmarks among them, and then any augmentations.
struct TrainingRows {
  References references;
  std::vector<int> labels;  ///< Of every row.
  int classCount = 0;
  int samples = int(labels.size());
  std::vector<int> augmentedSamples;  ///< The sample behind each augmentation. Formats before 3 lack this.
  std::vector<int> folds;             ///< Of each sample of a model of format 3 or later.
  std::vector<double> weights = std::vector(samples, 1.0);  ///< Of each sample, as they were given.
  std::vector<double> values;                               ///< Of each sample, if the target is a number.

  /// The sample behind each row.
  std::vector<int> sampleOfRows() const;
  /// How many samples of each class it has.
  std::vector<int> classSizes() const;
  /// Only the ratios of weights count, so all are divided by this.
  double meanWeight() const;
  /// Of each row, over that mean.
  std::vector<double> rowWeights() const;
  /// The new samples lie between the earlier ones and the augmentations.
  TrainingRows with(NewSamples added) const;

  nlohmann::json save() const;
  /// `sampleLabels` are stored with the model's samples.
  static TrainingRows restore(const nlohmann::json& saved, std::size_t dimension, Metric metric,
                              std::vector<int> sampleLabels, int classCount);
};

}  // namespace lbpw
