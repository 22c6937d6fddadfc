#pragma once

#include <functional>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>

#include "core/base/job.hpp"
#include "core/learners/classifier_settings.hpp"
#include "core/learners/features.hpp"
#include "core/learners/validation.hpp"

namespace lbpw {

struct Decision {
  int label = 0;
  std::vector<double> scores;   ///< Each class's probability. That of the predicted class is the largest.
  std::vector<double> margins;  ///< Per class, its lead in log-odds over the average class, before calibration.
  std::vector<std::pair<int, float>> nearest;  ///< The nearest training samples and their distances.
  std::optional<bool> familiar;                ///< Whether it lies among the training samples, if that is known.
};

/// How much a classifier finds out about itself, by validation inside its training set.
enum class ValidationLevel {
  Calibration,  ///< Its probabilities, from a few hundred samples: enough for a trial.
  Model,        ///< The same from a few thousand, and which samples are familiar.
  EverySample,  ///< A held-out answer for each sample.
};

/// A model remembers each sample's fold among so many.
constexpr int kKeptFolds = 20;

/// Samples for a classifier that is trained already.
struct NewSamples {
  std::vector<FeatureVector> projected;
  std::vector<int> labels;
  std::vector<int> folds;
  int classCount = 0;  ///< Any new classes follow the earlier ones.
};

/// From a descriptor's features to a class: the projection, the training samples and the decision rule.
class Classifier {
 public:
  struct Problem {
    std::vector<FeatureBlock> blocks;
    std::vector<FeatureVector> features;  ///< Of the samples, then of any altered copies of them.
    std::vector<int> labels;              ///< Of the samples.
    std::vector<int> augmentedSamples;    ///< The sample behind each copy.
    int classCount = 0;
    /// The fold of each sample. Without it nothing is validated, and the probabilities are not calibrated.
    std::function<std::vector<int>(int folds)> validationFolds;
    ValidationLevel validationLevel = ValidationLevel::Calibration;
    bool compact = false;  ///< Dense training rows are rounded to six bits, and stored so.
  };

  Classifier() = default;
  Classifier(Problem problem, const ClassifierSettings& settings, const Job& job);

  /// The rule learned and validated again, with the same projection. Needs `folds` and `keepsEverySample`.
  Classifier retrainedWith(NewSamples added, const Job& job) const;

  const ClassifierSettings& settings() const;
  /// How many samples of each class it learned from.
  const std::vector<int>& classSizes() const;
  /// If not, it keeps only landmarks; see `LandmarkRidge`.
  bool keepsEverySample() const;
  /// Of each sample that it keeps. Empty unless it is a model's, of format 3 or later.
  const std::vector<int>& folds() const;

  std::size_t dimension() const;
  /// The vector that distances are taken between.
  FeatureVector project(const FeatureVector& features) const;
  /// Takes projected features, on the worker pool.
  std::vector<Decision> decide(std::span<const FeatureVector> projected, const Job& job) const;

  const Validation& validation() const;
  /// The projected features of a training sample.
  FeatureVector trainingFeatures(int sample) const;

  /// The mean of the projected training samples; empty, which stands for zeros, past a million dimensions.
  std::vector<float> average() const;
  /// Moves each block of `projected` its share of the way to `average`.
  FeatureVector fade(FeatureVector projected, const std::vector<float>& shares,
                     const std::vector<float>& average) const;
  /// Puts an average region in place of `region`, which is this share of `whole`. Needs a non-empty `average`.
  /// A block whose features keep their places has in `cellShares` how much of each of its cells the region covers.
  FeatureVector exchange(const FeatureVector& whole, const FeatureVector& region, float share,
                         const std::vector<std::vector<float>>& cellShares, const std::vector<float>& average) const;

  nlohmann::json save() const;
  static Classifier restore(const nlohmann::json& saved, const std::vector<FeatureBlock>& blocks,
                            const ClassifierSettings& settings, std::vector<int> labels, int classCount);

 private:
  friend class LandmarkRidge;
  struct Parts;
  explicit Classifier(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}
  std::shared_ptr<const Parts> parts_;
};

}  // namespace lbpw
