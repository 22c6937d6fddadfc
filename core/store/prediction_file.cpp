#include "core/store/prediction_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>
#include "core/base/text.hpp"

#include "core/dataset/labels/label_export.hpp"

namespace lbpw {
namespace {

/// The columns between `path` and `skipped`, and any after that, each cell of which has its comma before it.
struct PredictionColumns {
  std::vector<std::string> headings;
  std::function<std::string(const Prediction&)> cellsOf;
  std::vector<std::string> lastHeadings;
  std::function<std::string(const Prediction&)> lastCellsOf = [](const Prediction&) { return ""; };
};

PredictionColumns columnsOf(const Model& model, const Predictions& all, const std::optional<ReviewRule>& review) {
  std::vector<std::string> headings{"label", "confidence", "familiar"};
  if (review) headings.emplace_back("review");
  if (!all.predictions.empty() && all.predictions.front().frames) headings.insert(headings.end(), {"frame", "frames"});
  return {headings, [&](const Prediction& one) {
            std::string cells = fmt::format("{},{:.4f},{}", csvText(model.trainingData().classes[one.label]),
                                            one.confidence, one.familiar ? fmt::to_string(*one.familiar) : "");
            if (review) cells += fmt::format(",{}", one.needsReview(*review));
            return one.frames ? fmt::format("{},{},{}", cells, one.frames->first, one.frames->count) : cells;
          }};
}

PredictionColumns columnsOf(const Regressor& /*model*/, const Predictions& /*all*/,
                            const std::optional<ReviewRule>& /*review*/) {
  return {{"value", "low", "high", "familiar"}, [](const Prediction& one) {
            const auto& [value, interval] = one.estimate;
            return fmt::format("{:.9g},{:.9g},{:.9g},{}", value, interval.low, interval.high,
                               one.familiar.value_or(true));
          }};
}

PredictionColumns columnsOf(const Segmenter& model, const Predictions& all,
                            const std::optional<ReviewRule>& /*review*/) {
  PredictionColumns columns{model.legend().names(), [](const Prediction& one) {
                              return fmt::format("{:.6f}", fmt::join(areaShares(one.areas), ","));
                            }};
  if (std::ranges::none_of(all.predictions, [](const Prediction& one) { return one.frames.has_value(); }))
    return columns;
  columns.lastHeadings = {"frame", "seconds"};
  columns.lastCellsOf = [](const Prediction& one) {
    if (!one.frames) return std::string(",,");
    const double step = one.geometry.frameSeconds;
    return fmt::format(",{},{}", one.frames->first, step > 0 ? fmt::format("{:.10g}", step * one.frames->first) : "");
  };
  return columns;
}

PredictionColumns columnsOf(const Inspector& /*model*/, const Predictions& /*all*/,
                            const std::optional<ReviewRule>& /*review*/) {
  return {{"label", "score", "defects", "defect_area"},
          [](const Prediction& one) {
            return fmt::format("{},{},{},{}", verdictText(one.verdict()),
                               one.score ? fmt::format("{:.4f}", *one.score) : "", one.defects.size(),
                               defectArea(one.defects));
          },
          {"reason", "physical_area", "longest_defect", "unit"},
          [](const Prediction& one) {
            const double longest = one.defects.empty() ? 0 : std::ranges::max(one.defects, {}, &Defect::length).length;
            return fmt::format(",{},{:.6g},{:.6g},{}", csvText(one.reason),
                               defectArea(one.defects) * one.pixelSize.area(), longest, one.pixelSize.unit);
          }};
}

PredictionColumns anyColumnsOf(const AnyModel& model, const Predictions& all, const std::optional<ReviewRule>& review) {
  return std::visit([&](const auto& one) { return columnsOf(one, all, review); }, model);
}

}  // namespace

std::string predictionHeadings(const AnyModel& model, const Predictions& predictions,
                               const std::optional<ReviewRule>& review) {
  const PredictionColumns columns = anyColumnsOf(model, predictions, review);
  std::string line = "path";
  for (const std::string& heading : columns.headings) line += ',' + csvText(heading);
  line += ",skipped";
  for (const std::string& heading : columns.lastHeadings) line += ',' + heading;
  return line;
}

std::vector<std::string> predictionRows(const AnyModel& model, const Predictions& predictions,
                                        const std::optional<ReviewRule>& review) {
  const auto [headings, cellsOf, lastHeadings, lastCellsOf] = anyColumnsOf(model, predictions, review);
  std::set<std::filesystem::path> unreadable;
  for (const SkippedFile& file : predictions.skipped) unreadable.insert(file.path);
  std::set<std::filesystem::path> answered;
  std::vector<std::string> rows;
  for (const Prediction& one : predictions.predictions) {
    const bool skipped = unreadable.contains(one.path) && !one.reason.empty();
    if (skipped) answered.insert(one.path);
    rows.push_back(fmt::format("{},{},{}{}", csvText(one.path.string()), cellsOf(one),
                               skipped ? csvText(one.reason) : "", lastCellsOf(one)));
  }
  std::string unanswered;
  for (const std::string& heading : headings) unanswered += review && heading == "review" ? ",true" : ",";
  for (const auto& [path, reason] : predictions.skipped) {
    if (answered.contains(path)) continue;
    rows.push_back(fmt::format("{}{},{}{}", csvText(path.string()), unanswered, csvText(reason),
                               std::string(lastHeadings.size(), ',')));
  }
  return rows;
}

std::string predictionsCsv(const AnyModel& model, const Predictions& predictions,
                           const std::optional<ReviewRule>& review) {
  if (std::ranges::any_of(predictions.predictions, [](const Prediction& one) { return !one.areasOverTime.empty(); }))
    return predictionsCsv(model, {timePointsOf(predictions.predictions), predictions.skipped}, review);
  std::string table = predictionHeadings(model, predictions, review) + '\n';
  for (const std::string& row : predictionRows(model, predictions, review)) table += row + '\n';
  return table;
}

std::string objectsCsv(const ClassLegend& legend, std::span<const Prediction> predictions) {
  const auto [measures, solid, timed] = objectColumnsOf(predictions);
  std::string table = fmt::format("path,class,object,{}x,y,{}pixels", timed ? "frame," : "", solid ? "z," : "");
  for (const ObjectMeasure& measure : measures) table += fmt::format(",{}", measure.key);
  table += ",touches_border,unit\n";
  for (const Prediction& one : predictions) {
    const std::string path = csvText(one.path.string());
    for (const MeasuredObject& object : one.objects) {
      table += fmt::format("{},{},{},", path, csvText(legend.classes[object.label].name), object.number);
      if (timed) table += fmt::format("{},", object.time);
      table += fmt::format("{:.2f},{:.2f},", object.centre.x, object.centre.y);
      if (solid) table += object.isSolid() ? fmt::format("{:.2f},", object.centreSection) : ",";
      table += std::to_string(object.pixels);
      for (const ObjectMeasure& measure : measures)
        table += measure.appliesTo(object.isSolid()) ? fmt::format(",{:.7g}", object.*measure.value) : ",";
      table += fmt::format(",{},{}\n", object.touchesBorder, one.pixelSize.unit);
    }
  }
  return table;
}

nlohmann::json defectsJson(const Prediction& prediction) {
  nlohmann::json defects = nlohmann::json::array();
  for (const auto& [outline, box, area, peak, length] : prediction.defects) {
    nlohmann::json corners = nlohmann::json::array();
    for (const cv::Point corner : outline) corners.push_back({corner.x, corner.y});
    defects.push_back({{"area", area},
                       {"physical_area", area * prediction.pixelSize.area()},
                       {"length", length},
                       {"score", peak},
                       {"box", {box.x, box.y, box.width, box.height}},
                       {"outline", corners}});
  }
  return defects;
}

std::string suspectsCsv(const LabelAudit& audit) {
  const std::vector<std::string>& classes = audit.dataset.classes;
  std::string table = "path,label,suggested,score\n";
  for (const Suspect& suspect : audit.suspects) {
    table += fmt::format("{},{},{},{:.4f}\n", csvText(suspect.sample.path.string()),
                         csvText(classes[suspect.sample.label]), csvText(classes[suspect.suggested]), suspect.score);
  }
  return table;
}

}  // namespace lbpw
