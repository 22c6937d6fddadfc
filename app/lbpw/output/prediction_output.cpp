#include "app/lbpw/output/prediction_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "app/lbpw/output/console.hpp"
#include "app/lbpw/output/text.hpp"
#include "core/analysis/drift.hpp"
#include "core/dataset/labels/label_export.hpp"
#include "core/store/prediction_file.hpp"
#include "core/tasks/classify/model_report.hpp"

namespace lbpw::cli {
namespace {

std::string recallText(const Model& model, const std::vector<std::optional<double>>& recalls) {
  constexpr std::size_t kMostListed = 25;
  std::vector<int> order(recalls.size());
  std::iota(order.begin(), order.end(), 0);
  if (order.size() > kMostListed) {
    std::ranges::stable_sort(order, {}, [&](int label) { return recalls[label]; });
    order.resize(kMostListed);
  }
  const std::vector<int>& sizes = model.classSizes();
  TextTable table({order.size() < recalls.size() ? "Hardest classes" : "Class", "Samples", "Recall"});
  for (const int label : order)
    table.add({model.trainingData().classes[label], std::to_string(sizes[label]), percentText(recalls[label])});
  return table.text();
}

/// One prediction as JSON and as the cells of a table.
struct PredictionRow {
  Json json;
  std::vector<std::string> cells;
};

PredictionRow rowOf(const Model& model, const Prediction& one, const PredictionStyle& style) {
  const std::vector<std::string>& classes = model.trainingData().classes;
  Json json = {{"label", classes[one.label]}, {"confidence", one.confidence}, {"familiar", valueOrNull(one.familiar)}};
  if (style.review) json["review"] = one.needsReview(*style.review);
  if (one.frames) json.update({{"frame", one.frames->first}, {"frames", one.frames->count}});
  if (style.details) json.update({{"scores", one.scores}, {"nearest", nearestJson(one.nearest, classes)}});
  return {json,
          {classes[one.label], percentText(one.confidence), noteOn(one, style.review),
           style.details && !one.nearest.empty() ? one.nearest.front().path.string() : ""}};
}

PredictionRow rowOf(const Regressor& /*model*/, const Prediction& one, const PredictionStyle& style) {
  const auto& [value, interval] = one.estimate;
  Json json = {{"value", value}, {"interval", {interval.low, interval.high}}, {"familiar", valueOrNull(one.familiar)}};
  for (const NearSample& near : style.details ? one.nearest : std::vector<NearSample>())
    json["nearest"].push_back({{"path", near.path.string()}, {"value", near.value}, {"distance", near.distance}});
  return {json,
          {valueText(one.estimate), intervalText(one.estimate), noteOn(one, {}),
           style.details && !one.nearest.empty() ? one.nearest.front().path.string() : ""}};
}

Json sizesJson(const ClassLegend& legend, const std::vector<SizeDistribution>& distributions) {
  Json entries = Json::array();
  for (const SizeDistribution& sizes : distributions) {
    Json entry = {{"class", legend.classes[sizes.label].name},
                  {"unit", sizes.unit},
                  {"objects", std::ssize(sizes.diameters) + sizes.atBorder},
                  {"at_border", sizes.atBorder}};
    for (const int share : {10, 50, 90}) {
      const std::string key = fmt::format("d{}", share);
      entry[key] = sizes.diameters.empty() ? Json() : Json(sizes.byNumber(share / 100.0));
      entry[sizes.solid ? "by_volume" : "by_area"][key] =
          sizes.diameters.empty() ? Json() : Json(sizes.byArea(share / 100.0));
    }
    entries.push_back(std::move(entry));
  }
  return entries;
}

PredictionRow rowOf(const Segmenter& model, const Prediction& one, const PredictionStyle& /*style*/) {
  PredictionRow row{{{"map", nullptr},
                     {"probabilities", one.probabilities.empty() ? Json() : Json(one.probabilities.string())},
                     {"shares", areaShares(one.areas)},
                     {"sizes", sizesJson(model.legend(), sizeDistributions({&one, 1}))}}};
  if (const auto& [x, y, z, unit] = one.geometry.spacing; one.geometry.isVolume())
    row.json["spacing"] = {{"x", x}, {"y", y}, {"z", z}, {"unit", unit}};
  for (int frame = 0; const std::vector<std::int64_t>& areas : one.areasOverTime) {
    const double step = one.geometry.frameSeconds;
    row.json["shares_over_time"].push_back(
        {{"frame", frame}, {"seconds", step > 0 ? Json(step * frame) : Json()}, {"shares", areaShares(areas)}});
    ++frame;
  }
  for (const double share : areaShares(one.areas)) row.cells.push_back(percentText(share));
  return row;
}

PredictionRow rowOf(const Inspector& /*model*/, const Prediction& one, const PredictionStyle& /*style*/) {
  const PixelSize& size = one.pixelSize;
  Json json = {{"map", nullptr},
               {"label", verdictText(one.verdict())},
               {"score", valueOrNull(one.score)},
               {"unit", size.unit},
               {"defects", defectsJson(one)}};
  if (!one.reason.empty()) json["reason"] = one.reason;
  const bool flawed = !one.defects.empty();
  return {json,
          {verdictText(one.verdict()), one.score ? fixedText(*one.score, 2) : "",
           flawed ? std::to_string(one.defects.size()) : "", flawed ? areaText(defectArea(one.defects), size) : "",
           one.reason}};
}

PredictionRow anyRowOf(const AnyModel& model, const Prediction& one, const PredictionStyle& style) {
  PredictionRow row = std::visit([&](const auto& own) { return rowOf(own, one, style); }, model);
  row.json["path"] = one.path.string();
  if (!one.map.empty()) row.json["map"] = one.map.string();
  if (row.json.contains("map")) {
    const auto& [x, y, unit] = one.pixelSize;
    row.json["pixel_size"] = one.pixelSize.known() ? Json{{"x", x}, {"y", y}, {"unit", unit}} : Json();
  }
  row.cells.insert(row.cells.begin(), one.path.string());
  return row;
}

/// What stands above the rows.
PredictionRow headOf(const Model& model) {
  return {{{"classes", model.trainingData().classes}}, {"Label", "Confidence", "Note", "Nearest training sample"}};
}

PredictionRow headOf(const Regressor& model) {
  return {{{"target", model.target()}}, {model.target(), "90% interval", "Note", "Nearest training sample"}};
}

PredictionRow headOf(const Segmenter& model) { return {{{"classes", model.legend().names()}}, model.legend().names()}; }

PredictionRow headOf(const Inspector& model) {
  return {
      {{"threshold", model.threshold()}},
      {"Label", fmt::format("Score (limit {})", fixedText(model.threshold(), 2)), "Defects", "Their area", "Reason"}};
}

}  // namespace

Json nearestJson(const std::vector<NearSample>& nearest, const std::vector<std::string>& classes) {
  Json entries = Json::array();
  for (const auto& [path, label, distance, value] : nearest)
    entries.push_back({{"path", path.string()}, {"label", classes[label]}, {"distance", distance}});
  return entries;
}

Json predictionJson(const AnyModel& model, const Prediction& prediction, const PredictionStyle& style) {
  return anyRowOf(model, prediction, style).json;
}

Answer predictionsAnswer(const AnyModel& model, std::span<const Prediction> predictions, const PredictionStyle& style) {
  auto [json, headings] = std::visit([](const auto& own) { return headOf(own); }, model);
  json.update({{"task", nameOf(taskKindOf(model))}, {"predictions", Json::array()}});
  headings.insert(headings.begin(), "File");
  TextTable table(headings);
  for (const Prediction& prediction : predictions) {
    PredictionRow row = anyRowOf(model, prediction, style);
    json["predictions"].push_back(std::move(row.json));
    table.add(std::move(row.cells));
  }
  return {std::move(json), table.text()};
}

void reportDrift(const Model& model, std::span<const Prediction> predictions, Answer& answer) {
  const std::optional<Drift> drift = driftOf(model, predictions);
  answer.json["drift"] = drift ? Json(drift->changes) : Json();
  if (!drift || !drift->sentence.empty()) warn(drift ? drift->sentence : kCannotTellFamiliarity);
}

void reportSharesOverTime(const ClassLegend& legend, std::span<const Prediction> predictions, Answer& answer) {
  for (const Prediction& one : predictions) {
    if (one.areasOverTime.empty()) continue;
    std::vector<std::string> headings = legend.names();
    headings.insert(headings.begin(), "Frame");
    TextTable table(headings);
    for (int frame = 0; const std::vector<std::int64_t>& areas : one.areasOverTime) {
      std::vector cells{std::to_string(frame++)};
      for (const double share : areaShares(areas)) cells.push_back(percentText(share));
      table.add(std::move(cells));
    }
    answer.text += fmt::format("\n{} over time\n{}", one.path.string(), table.text());
  }
}

void reportSizes(const ClassLegend& legend, const std::vector<SizeDistribution>& distributions, Answer& answer) {
  answer.json["sizes"] = sizesJson(legend, distributions);
  TextTable table({"Class", "Whole objects", "At the border", "D10", "D50", "D90", "Unit"});
  const bool anyFlat = !std::ranges::all_of(distributions, &SizeDistribution::solid);
  for (const SizeDistribution& sizes : distributions) {
    const auto diameter = [&](double share) {
      return sizes.diameters.empty() ? "-" : significantText(sizes.byNumber(share));
    };
    table.add({legend.classes[sizes.label].name + (sizes.solid && anyFlat ? " (in volumes)" : ""),
               std::to_string(sizes.diameters.size()), std::to_string(sizes.atBorder), diameter(0.1), diameter(0.5),
               diameter(0.9), lengthUnitText(sizes.unit)});
  }
  answer.text += distributions.empty() ? "\nThere are no objects.\n" : "\n" + table.text();
}

Answer validationAnswer(const Model& model) {
  const Validation& validation = model.validation();
  Answer answer{Json(), wrapped(validationSentence(model), 0)};
  if (validation.answers.empty()) return answer;
  const std::vector<std::optional<double>> recalls = validation.recalls(int(model.trainingData().classes.size()));
  answer.json = {{"samples", validation.answers.size()},
                 {"accuracy", valueOrNull(validation.accuracy())},
                 {"majority_baseline", valueOrNull(validation.majorityBaseline())},
                 {"calibration_error", valueOrNull(validation.calibrationError())}};
  for (const std::optional<double>& recall : recalls) answer.json["recall"].push_back(valueOrNull(recall));
  answer.text += "\n" + recallText(model, recalls);
  return answer;
}

}  // namespace lbpw::cli
