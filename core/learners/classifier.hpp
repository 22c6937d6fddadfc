#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/base/job.hpp"
#include "core/learners/calibration.hpp"
#include "core/learners/classifier_settings.hpp"
#include "core/learners/features.hpp"
#include "core/learners/value_scale.hpp"

namespace lbpw {

class DecisionRule;
class Familiarity;
class Projection;
struct TrainingRows;

struct Decision {
  int label = 0;
  std::vector<double> scores;   ///< Each class's probability. That of the predicted class is the largest.
  std::vector<double> margins;  ///< Per class, its lead in log-odds over the average class, before calibration.
  std::vector<std::pair<int, float>> nearest;  ///< The nearest training samples and their distances.
  std::optional<bool> familiar;                ///< Whether it lies among the training samples, if that is known.
  std::optional<Estimate> estimate;            ///< From a regressor, which has no scores or margins.
};

/// How much a classifier finds out about itself, by validation inside its training set.
enum class ValidationLevel {
  None,         ///< Nothing: its answers are the same, and its probabilities are not calibrated.
  Calibration,  ///< Its probabilities, from a few hundred samples: enough for a trial.
  Model,        ///< The same from a few thousand, and which samples are familiar.
  EverySample,  ///< A held-out answer for each sample.
};

/// From projected features to a class. It measures the distances to its rows once, for all that judge them.
struct Classifier {
  ClassifierSettings settings;
  std::shared_ptr<const TrainingRows> rows;
  std::vector<int> classSizes;  ///< Of all samples that it learned from; it may keep only landmarks.
  std::shared_ptr<const DecisionRule> rule;
  std::optional<Calibration> calibration;          ///< A model of format 1 has none.
  std::shared_ptr<const Familiarity> familiarity;  ///< Null in such a model, and in a trial.
  std::optional<ValueScale> scale;                 ///< It makes a regressor of it; see `trainRegression`.

  /// On the worker pool.
  std::vector<Decision> decide(std::span<const FeatureVector> projected, const Job& job) const;

  nlohmann::json save() const;
  static Classifier restore(const nlohmann::json& saved, std::size_t dimension, const ClassifierSettings& settings,
                            std::vector<int> labels, int classCount);
};

/// A classifier, and the held-out answers that it was calibrated on.
using ValidatedClassifier = std::pair<Classifier, Validation>;
/// The fold of each sample or row, given the number of folds.
using FoldSource = std::function<std::vector<int>(int folds)>;

struct ClassifierProblem {
  std::vector<FeatureVector> features;  ///< Of the samples, then of any augmentations.
  std::vector<int> labels;              ///< Of the samples.
  std::vector<int> augmentedSamples;    ///< The sample behind each augmentation.
  int classCount = 0;
  FoldSource validationFolds;  ///< Without it nothing is validated, and the probabilities are not calibrated.
  ValidationLevel validationLevel = ValidationLevel::Calibration;
  bool compact = false;         ///< Dense training rows are rounded to six bits, and stored so.
  std::vector<double> weights;  ///< Of the samples, all above 0; none if they are equal.
  std::vector<double> values;   ///< Of the samples, if the target is a number. They are then of one class.
};

ValidatedClassifier trainClassifier(ClassifierProblem problem, const Projection& projection,
                                    const ClassifierSettings& settings, const Job& job);
/// A model's classifier from rows that have their folds.
ValidatedClassifier trainClassifier(TrainingRows rows, const ClassifierSettings& settings, const Job& job);

/// Fits the calibration of `classifier`, or the intervals of a regressor.
ValidatedClassifier calibratedOn(Classifier classifier, std::span<const RatedSample> heldOut);

}  // namespace lbpw
