#include "core/store/prediction_file.hpp"

#include <fmt/format.h>

#include "core/base/csv_writer.hpp"
#include "core/dataset/labels/label_export.hpp"

namespace lbpw {
namespace {

/// The columns between `path` and `skipped`.
struct PredictionColumns {
  std::vector<std::string> headings;
  std::function<std::string(const Prediction&)> cellsOf;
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

PredictionColumns columnsOf(const Segmenter& model, const Predictions& /*all*/,
                            const std::optional<ReviewRule>& /*review*/) {
  return {model.legend().names(),
          [](const Prediction& one) { return fmt::format("{:.6f}", fmt::join(areaShares(one.areas), ",")); }};
}

PredictionColumns columnsOf(const Inspector& /*model*/, const Predictions& /*all*/,
                            const std::optional<ReviewRule>& /*review*/) {
  return {{"label", "score", "defects", "defect_area"}, [](const Prediction& one) {
            return fmt::format("{},{:.4f},{},{}", verdictText(one.label == 1), one.score, one.defects.size(),
                               defectArea(one.defects));
          }};
}

}  // namespace

std::string predictionsCsv(const AnyModel& model, const Predictions& predictions,
                           const std::optional<ReviewRule>& review) {
  const auto [headings, cellsOf] =
      std::visit([&](const auto& one) { return columnsOf(one, predictions, review); }, model);
  std::string table = "path";
  std::string unanswered;
  for (const std::string& heading : headings) {
    table += ',' + csvText(heading);
    unanswered += review && heading == "review" ? ",true" : ",";
  }
  table += ",skipped\n";
  for (const Prediction& one : predictions.predictions)
    table += fmt::format("{},{},\n", csvText(one.path.native()), cellsOf(one));
  for (const auto& [path, reason] : predictions.skipped)
    table += fmt::format("{}{},{}\n", csvText(path.native()), unanswered, csvText(reason));
  return table;
}

std::string objectsCsv(const ClassLegend& legend, std::span<const Prediction> predictions) {
  std::string table = "path,class,object,x,y,pixels";
  for (const ObjectMeasure& measure : kObjectMeasures) table += fmt::format(",{}", measure.key);
  table += ",touches_border,unit\n";
  for (const Prediction& one : predictions) {
    const std::string path = csvText(one.path.native());
    for (const MeasuredObject& object : one.objects) {
      table += fmt::format("{},{},{},{:.2f},{:.2f},{}", path, csvText(legend.classes[object.label].name), object.number,
                           object.centre.x, object.centre.y, object.pixels);
      for (const ObjectMeasure& measure : kObjectMeasures) table += fmt::format(",{:.7g}", object.*measure.value);
      table += fmt::format(",{},{}\n", object.touchesBorder, one.pixelSize.unit);
    }
  }
  return table;
}

std::string suspectsCsv(const LabelAudit& audit) {
  const std::vector<std::string>& classes = audit.dataset.classes;
  std::string table = "path,label,suggested,score\n";
  for (const Suspect& suspect : audit.suspects) {
    table += fmt::format("{},{},{},{:.4f}\n", csvText(suspect.sample.path.native()),
                         csvText(classes[suspect.sample.label]), csvText(classes[suspect.suggested]), suspect.score);
  }
  return table;
}

}  // namespace lbpw
