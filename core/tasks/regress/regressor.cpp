#include "core/tasks/regress/regressor.hpp"

#include <nlohmann/json.hpp>
#include <set>

#include "core/base/error.hpp"
#include "core/codecs/names.hpp"
#include "core/learners/training_rows.hpp"
#include "core/tasks/classify/model_state.hpp"
#include "core/tasks/task.hpp"

namespace lbpw {

Regressor::Regressor(Model model) : model_(std::move(model)) {
  if (!model_.state().pipeline.classifier.scale) throw Error("It was trained on classes, not on numbers.");
}

std::string Regressor::transform() const {
  const double power = model_.state().pipeline.classifier.scale.value().power;
  return power == 1 ? "none" : power > 0 ? "square root" : "logarithm";
}

nlohmann::json Regressor::validationSummary() const {
  const std::vector<HeldOutValue>& answers = model_.validation().values;
  Dataset truths;
  TrialResult trial;
  for (const auto& [truth, predicted] : answers) {
    trial.outcomes.push_back({.sample = int(truths.samples.size()), .scores = std::vector(3, float(predicted))});
    truths.samples.push_back({.value = truth});
  }
  nlohmann::json summary{{"samples", answers.size()},
                         {"baseline_mae", baselineError(mapped(answers, &HeldOutValue::truth))}};
  for (const TaskMetric& metric : taskOf(kTask).metrics) {
    if (!metric.isShare) summary[metric.name] = metric.valueOf(metric.tallyOver(truths, {&trial, 1})).value_or(0);
  }
  return summary;
}

std::string Regressor::validationSentence() const {
  constexpr std::size_t kLeastUnits = 9;  // With fewer, even the largest error is exceeded too often.
  const nlohmann::json summary = validationSummary();
  const double error = summary["mae"];
  std::string text = fmt::format(
      "On validation inside the training set its mean absolute error was {} over {}, with R² {}; always answering the "
      "median gives {}.",
      valueText(error, error / 10), countOf(summary["samples"], "sample"), fixedText(summary["r2"], 2),
      valueText(summary["baseline_mae"], error / 10));
  if (transform() != "none") text += fmt::format(" It learned the {} of the values.", transform());
  const std::vector<int>& folds = model_.state().pipeline.classifier.rows->folds;
  if (const std::size_t units = std::set(folds.begin(), folds.end()).size(); units < kLeastUnits)
    text += fmt::format(" Its intervals rest on only {} groups or distinct samples, and may be too narrow.", units);
  return text;
}

nlohmann::json Regressor::save() const { return model_.save(); }

double baselineError(std::vector<double> values) {
  if (values.empty()) return 0;
  std::ranges::sort(values);
  const double median = values[values.size() / 2];
  return totalOf(mapped(values, [&](double value) { return std::abs(value - median); })) / double(values.size());
}

std::string valueText(double value, double scale) {
  return std::isnormal(scale) ? fixedText(value, std::clamp(1 - int(std::floor(std::log10(std::abs(scale)))), 0, 15))
                              : significantText(value);
}

std::string valueText(const Estimate& estimate) {
  return valueText(estimate.value, (estimate.interval.high - estimate.interval.low) / 10);
}

std::string intervalText(const Estimate& estimate) {
  const auto [low, high] = estimate.interval;
  return valueText({low, estimate.interval}) + " to " + valueText({high, estimate.interval});
}

}  // namespace lbpw
