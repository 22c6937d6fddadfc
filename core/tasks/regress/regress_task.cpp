#include <cmath>

#include "core/base/error.hpp"
#include "core/tasks/task.hpp"

namespace lbpw {
namespace {

// The `Cases::truth` of what an outcome adds to a tally: its error, and its true value.
constexpr int kErrorCase = 0;
constexpr int kValueCase = 1;

Tally tallyOfEstimate(const Dataset& dataset, const Outcome& outcome) {
  const double truth = dataset.samples[outcome.sample].value;
  // From any one origin, so that a float keeps the differences between large values.
  return {{kErrorCase, float(estimateOf(outcome).value - truth)},
          {kValueCase, float(truth - dataset.samples.front().value)}};
}

Tally tallyOfInterval(const Dataset& dataset, const Outcome& outcome) {
  const double truth = dataset.samples[outcome.sample].value;
  const auto [low, high] = estimateOf(outcome).interval;
  return {{1, low <= float(truth) && float(truth) <= high ? 1.0F : 0.0F}};
}

/// The mean of |case − `centre`| to the power 1 or 2, or of the cases themselves for 0.
std::optional<double> momentOfCases(const Tally& tally, int kind, int power, double centre = 0) {
  double sum = 0, all = 0;
  for (const auto& [truth, answer, count] : tally) {
    if (truth != kind) continue;
    const double offset = answer - centre;
    sum += count * (power == 0 ? offset : power == 1 ? std::abs(offset) : offset * offset);
    all += count;
  }
  return all > 0 ? std::optional(sum / all) : std::nullopt;
}

std::optional<double> meanAbsoluteErrorOf(const Tally& tally) { return momentOfCases(tally, kErrorCase, 1); }

std::optional<double> rootMeanSquaredErrorOf(const Tally& tally) {
  const std::optional<double> squares = momentOfCases(tally, kErrorCase, 2);
  return squares ? std::optional(std::sqrt(*squares)) : std::nullopt;
}

std::optional<double> determinationOf(const Tally& tally) {
  const double mean = momentOfCases(tally, kValueCase, 0).value_or(0);
  const double variance = momentOfCases(tally, kValueCase, 2, mean).value_or(0);
  return variance > 0 ? std::optional(1 - momentOfCases(tally, kErrorCase, 2).value_or(0) / variance) : std::nullopt;
}

std::vector<TaskMethod> regressingMethods(const Experiment& experiment, MediaKind kind) {
  if (experiment.protocol.trainPerClass || experiment.protocol.testPerClass || experiment.protocol.rank > 1)
    throw Error("Ranks, and numbers of samples a class, are for classifying.");
  return taskOf(TaskKind::Classify).methods(experiment, kind);
}

}  // namespace

Task regressingTask() {
  constexpr auto kResampled = TaskMetric::Uncertainty::Resampled;
  Task task = classifyingTask();
  task.kind = TaskKind::Regress;
  task.modelNoun = "a regressor";
  task.metrics = {{"mae", "MAE", tallyOfEstimate, meanAbsoluteErrorOf, kResampled, false, true},
                  {"rmse", "RMSE", tallyOfEstimate, rootMeanSquaredErrorOf, kResampled, false, true},
                  {"r2", "R²", tallyOfEstimate, determinationOf, kResampled, false},
                  {"coverage", "Inside 90% interval", tallyOfInterval, accuracyOf, kResampled}};
  task.methods = regressingMethods;
  task.train = Regressor::train;
  task.restore = Regressor::restore;
  return task;
}

}  // namespace lbpw
