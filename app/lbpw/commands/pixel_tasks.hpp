#pragma once

#include "app/lbpw/commands/subcommand.hpp"
#include "core/store/pixel_model_file.hpp"

namespace lbpw::cli {

/// Teaches `train`, `evaluate`, `predict` and `sample` to segment and to inspect. Any other comes back as it is.
Subcommand withPixelTasks(Subcommand classifying);

Answer trainPixels(TaskKind task, const ParsedArguments& given, const Job& job);
Answer evaluatePixels(TaskKind task, const ParsedArguments& given, const Job& job);
Answer predictPixels(const PixelModel& model, const ParsedArguments& given, const Job& job);

PixelDataset listPixels(TaskKind task, const DataSource& source, const Job& job);
/// At least one.
std::vector<CodeSettings> codeSettingsFrom(const ParsedArguments& given);
/// Empty unless given.
std::optional<double> falseAlarmRateFrom(const ParsedArguments& given);
InspectSettings inspectSettingsFrom(const ParsedArguments& given, const CodeSettings& codes);
Json planJson(const SegmentPlan& plan);

}  // namespace lbpw::cli
