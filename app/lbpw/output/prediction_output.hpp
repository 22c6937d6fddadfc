#pragma once

#include <span>

#include "app/lbpw/commands/subcommand.hpp"
#include "core/tasks/classify/model.hpp"

namespace lbpw::cli {

/// What is said about each prediction beside its class.
struct PredictionStyle {
  bool details = false;
  std::optional<ReviewRule> review;
};

Json nearestJson(const std::vector<NearSample>& nearest, const std::vector<std::string>& classes);
Json predictionJson(const Prediction& prediction, const std::vector<std::string>& classes,
                    const PredictionStyle& style);
/// The classes and the predictions, and a table of them.
Answer predictionsAnswer(const Model& model, std::span<const Prediction> predictions, const PredictionStyle& style);

/// Tells on stderr of a batch that has drifted, or that the model cannot tell, and adds the changes to the JSON.
void reportDrift(const Model& model, std::span<const Prediction> predictions, Answer& answer);

/// How the model did on validation inside its training set.
Answer validationAnswer(const Model& model);

}  // namespace lbpw::cli
