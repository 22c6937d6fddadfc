#pragma once

#include "core/tasks/classify/model.hpp"

namespace lbpw {

/// Answers each sample with a number and a 90% prediction interval, as `Prediction::estimate`. It is a `Model` whose
/// learner is kernel ridge regression, and so has a classifier's methods, landmarks and sense of what is familiar.
class Regressor {
 public:
  static constexpr TaskKind kTask = TaskKind::Regress;

  /// Throws unless the model was trained to regress.
  explicit Regressor(Model model);
  static Regressor train(const Experiment& experiment, const Corpus& corpus, const Job& job = {}) {
    return Regressor(Model::train(experiment, corpus, job));
  }

  /// It predicts, and has the held-out answers and what was learned.
  const Model& model() const { return model_; }
  const Experiment& experiment() const { return model_.experiment(); }
  const Dataset& trainingData() const { return model_.trainingData(); }
  const InputSpec& input() const { return model_.input(); }
  Regressor withInput(const InputSpec& input) const { return Regressor(model_.withInput(input)); }

  /// The name of the number: the heading of its column.
  const std::string& target() const { return trainingData().classes.front(); }
  /// What it chose to learn of the target: "none", "square root" or "logarithm".
  std::string transform() const;
  /// The task's "mae", "rmse" and "r2" on validation inside the training set, with "samples" and "baseline_mae".
  nlohmann::json validationSummary() const;
  /// The same in words, and what the intervals rest on.
  std::string validationSentence() const;

  nlohmann::json save() const;
  static Regressor restore(const nlohmann::json& saved) { return Regressor(Model::restore(saved)); }

 private:
  Model model_;
};

/// The mean absolute error of always answering the median, which no other constant beats.
double baselineError(std::vector<double> values);
/// With as many decimals as `scale`, the size of an error, needs for two digits.
std::string valueText(double value, double scale);
/// "31.2 to 48.0".
std::string intervalText(const Estimate& estimate);
std::string valueText(const Estimate& estimate);

}  // namespace lbpw
