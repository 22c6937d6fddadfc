#pragma once

#include "core/dataset/dataset.hpp"
#include "core/features/learned_summary.hpp"
#include "core/learners/validation.hpp"
#include "core/tasks/tally.hpp"

namespace lbpw {

/// One test sample in one trial.
struct Outcome {
  int sample = 0;     ///< Index into the result's dataset.
  int predicted = 0;  ///< A class; from an inspector, 1 for defective.
  int rank = 1;       ///< The place of the true class among all classes; 1 exactly when the prediction is right.
  /// Per class, summing to 1, or empty where they are unknown. From an inspector, the image's one score.
  /// From a regressor, see `estimateOf`.
  std::vector<float> scores;
  Tally pixels;            ///< Its labelled pixels, with the classes or the scores that they got.
  bool trainedOn = false;  ///< A kept model knows it for one of its training samples.
  bool operator==(const Outcome&) const = default;
};

/// A regressor's value and its interval, which are the outcome's three scores.
inline Estimate estimateOf(const Outcome& outcome) {
  return {outcome.scores.at(0), {outcome.scores.at(1), outcome.scores.at(2)}};
}

/// `Outcome::rank`. Classes with equal scores keep their order. Without scores, a wrong prediction puts the truth last.
int rankAmong(const std::vector<float>& scores, int predicted, int truth, int classCount);

struct TrialResult {
  std::vector<Outcome> outcomes;
  int trainingSamples = 0;
  double trainSeconds = 0;  ///< Without decoding.
  double testSeconds = 0;
  LearnedSummary learned;                       ///< Of a classifier.
  std::shared_ptr<const nlohmann::json> model;  ///< Of any other model, its `summary`.
  std::vector<std::string> warnings;            ///< The runner copies them to the result's dataset.
  std::map<std::string, std::string> tuned;     ///< The values that tuning chose.
};

/// The one definition of a number that sums up outcomes.
struct TaskMetric {
  std::string name;   ///< Its key in JSON.
  std::string title;  ///< As shown.
  std::function<Tally(const Dataset&, const Outcome&)> tallyOf;
  std::function<std::optional<double>(const Tally&)> valueOf;
  enum class Uncertainty {
    None,
    ShareOfSamples,  ///< It is the share of right outcomes, for which there are formulas.
    Resampled,
  } uncertainty = Uncertainty::None;
  bool isShare = true;  ///< It is shown in per cent; any other number as it is.
  bool lowerIsBetter = false;

  Tally tallyOver(const Dataset& dataset, std::span<const TrialResult> trials) const;
  /// Higher is better.
  double merit(double value) const { return lowerIsBetter ? -value : value; }
  /// The number that tables and plots show, under `heading`.
  double shown(double value) const { return isShare ? 100 * value : value; }
  std::string heading() const { return isShare ? title + " (%)" : title; }
  /// How many decimals it has there.
  int decimals(double value) const;
  /// "87.9" for the share 0.879; any other number with three digits.
  std::string text(double value) const;
};

}  // namespace lbpw
