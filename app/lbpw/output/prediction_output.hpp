#pragma once

#include <span>

#include "app/lbpw/commands/subcommand.hpp"
#include "core/analysis/size_distribution.hpp"
#include "core/tasks/any_model.hpp"

namespace lbpw::cli {

/// What is said about each prediction beside its class.
struct PredictionStyle {
  bool details = false;
  std::optional<ReviewRule> review;
};

Json nearestJson(const std::vector<NearSample>& nearest, const std::vector<std::string>& classes);
Json predictionJson(const AnyModel& model, const Prediction& prediction, const PredictionStyle& style);

/// What the model tells apart, its predictions, and a table of them.
Answer predictionsAnswer(const AnyModel& model, std::span<const Prediction> predictions, const PredictionStyle& style);

/// Tells on stderr of a batch that has drifted, or that the model cannot tell, and adds the changes to the JSON.
void reportDrift(const Model& model, std::span<const Prediction> predictions, Answer& answer);

/// Adds a table for each time-lapse series.
void reportSharesOverTime(const ClassLegend& legend, std::span<const Prediction> predictions, Answer& answer);

/// Adds each class's count of objects, and their D10, D50 and D90.
void reportSizes(const ClassLegend& legend, const std::vector<SizeDistribution>& distributions, Answer& answer);

/// How the model did on validation inside its training set.
Answer validationAnswer(const Model& model);

}  // namespace lbpw::cli
