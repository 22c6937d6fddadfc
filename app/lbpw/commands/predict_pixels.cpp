#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/lbpw/commands/pixel_tasks.hpp"
#include "app/lbpw/flags/data_flags.hpp"
#include "app/lbpw/output/output_paths.hpp"
#include "app/lbpw/output/text.hpp"
#include "core/base/atomic_file.hpp"
#include "core/base/number_text.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/labels/label_export.hpp"
#include "core/dataset/run_files.hpp"
#include "core/tasks/predictions.hpp"

namespace lbpw::cli {
namespace {

Json pathAndMapJson(const PixelPrediction& prediction) {
  return {{"path", prediction.path.native()}, {"map", prediction.map.empty() ? Json() : Json(prediction.map.native())}};
}

Answer segmentedAnswer(const ClassLegend& legend, const std::vector<PixelPrediction>& predictions) {
  Answer answer{{{"task", "segment"}, {"classes", legend.names()}}};
  std::vector<std::string> headings = legend.names();
  headings.insert(headings.begin(), "File");
  TextTable table(headings);
  for (const PixelPrediction& prediction : predictions) {
    Json entry = pathAndMapJson(prediction);
    entry["shares"] = areaShares(prediction.areas);
    answer.json["predictions"].push_back(entry);
    std::vector<std::string> row{prediction.path};
    std::ranges::transform(areaShares(prediction.areas), std::back_inserter(row),
                           [](double share) { return percentText(share); });
    table.add(row);
  }
  answer.text = table.text();
  return answer;
}

Answer inspectedAnswer(const Inspector& model, const std::vector<PixelPrediction>& predictions) {
  Answer answer{{{"task", "inspect"}, {"threshold", model.threshold()}}};
  TextTable table({"File", "Label", "Score", "Defects", "Their pixels"});
  for (const PixelPrediction& prediction : predictions) {
    Json entry = pathAndMapJson(prediction);
    entry.update(
        {{"label", verdictOf(model, prediction.score)}, {"score", prediction.score}, {"defects", Json::array()}});
    for (const auto& [outline, box, area, peak] : prediction.defects) {
      Json corners = Json::array();
      for (const cv::Point corner : outline) corners.push_back({corner.x, corner.y});
      entry["defects"].push_back(
          {{"area", area}, {"score", peak}, {"box", {box.x, box.y, box.width, box.height}}, {"outline", corners}});
    }
    answer.json["predictions"].push_back(entry);
    table.add({prediction.path, verdictOf(model, prediction.score), fixedText(prediction.score, 2),
               std::to_string(prediction.defects.size()), std::to_string(defectArea(prediction.defects))});
  }
  answer.text = table.text() + fmt::format("\nA score above {} is defective.\n", fixedText(model.threshold(), 2));
  return answer;
}

}  // namespace

Answer predictPixels(const PixelModel& model, const ParsedArguments& given, const Job& job) {
  const std::filesystem::path output = given.text("--output");
  const std::filesystem::path maps = given.text("--maps");
  const std::vector<std::string>& paths = given.all("PATH");
  const Dataset files = listFiles({paths.begin(), paths.end()}, false, job.quiet());
  if (!maps.empty()) requireWritableFolder(maps);
  if (!output.empty()) {
    requireWritableFile(output);
    requireDistinct(output, given.text("MODEL"));
    refuseToOverwriteInput(output, {}, files);
  }

  const auto onGivenScale = [&](PixelInput input) {
    if (const std::optional<PixelRange> range = pixelRangeFrom(given)) input.preprocessing.range = range;
    return input;
  };
  PixelPredictions found;
  Answer answer;
  std::string table;
  if (const auto* segmenter = std::get_if<Segmenter>(&model)) {
    found =
        predictFiles(segmenter->withInput(onGivenScale(segmenter->input())), files, maps, job.part(0, 1, "Segmenting"));
    answer = segmentedAnswer(segmenter->legend(), found.predictions);
    table = predictionsCsv(segmenter->legend(), found.predictions);
  } else {
    Inspector inspector = std::get<Inspector>(model);
    inspector = inspector.withInput(onGivenScale(inspector.input()));
    if (const std::optional<double> rate = falseAlarmRateFrom(given)) inspector = inspector.withFalseAlarmRate(*rate);
    found = predictFiles(inspector, files, maps, job.part(0, 1, "Inspecting"));
    std::ranges::copy(inspector.warnings(), std::back_inserter(found.warnings));
    answer = inspectedAnswer(inspector, found.predictions);
    table = predictionsCsv(inspector, found.predictions);
  }
  reportProblems(found.skipped, found.warnings, answer);
  if (found.predictions.empty()) {
    throw Error(fmt::format("There are no images that this model can read in {}.", fmt::join(paths, ", ")));
  }
  if (!output.empty()) {
    writeAtomically(output, table);
    answer.text = fmt::format("Wrote {} to {}\n", countOf(found.predictions.size(), "prediction"), output.native());
  }
  if (!maps.empty())
    answer.text += fmt::format("Wrote {} to {}\n", countOf(found.predictions.size(), "map"), maps.native());
  return answer;
}

}  // namespace lbpw::cli
