#pragma once

#include "core/analysis/audit.hpp"
#include "core/tasks/any_model.hpp"

namespace lbpw {

/// The columns that docs/file-formats.md gives for the model's task, as a line without its end.
std::string predictionHeadings(const AnyModel& model, const Predictions& predictions,
                               const std::optional<ReviewRule>& review);
/// One such line for each input. `skipped` holds the reason in that of a file that could not be used.
std::vector<std::string> predictionRows(const AnyModel& model, const Predictions& predictions,
                                        const std::optional<ReviewRule>& review);
/// Both as a table, in which a time-lapse series has a row for each frame.
std::string predictionsCsv(const AnyModel& model, const Predictions& predictions,
                           const std::optional<ReviewRule>& review = {});

/// A row for each object, in the columns of docs/measurements.md.
std::string objectsCsv(const ClassLegend& legend, std::span<const Prediction> predictions);

/// The columns `path`, `label`, `suggested` and `score`, the most doubtful first.
std::string suspectsCsv(const LabelAudit& audit);

/// An inspector's defects. `area` is in pixels; `physical_area` and `length` are in the unit of the pixel size.
nlohmann::json defectsJson(const Prediction& prediction);

}  // namespace lbpw
