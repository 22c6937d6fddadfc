#include <fmt/format.h>

#include <chrono>

#include "app/lbpw/commands/pixel_tasks.hpp"
#include "app/lbpw/flags/data_flags.hpp"
#include "app/lbpw/output/figure_output.hpp"
#include "app/lbpw/output/text.hpp"
#include "core/base/number_text.hpp"
#include "core/codecs/names.hpp"
#include "core/tasks/inspect/inspect_evaluation.hpp"
#include "core/tasks/segment/segment_evaluation.hpp"
#include "ui/figures/plots/inspect_figures.hpp"
#include "ui/figures/plots/segment_figures.hpp"

namespace lbpw::cli {
namespace {

Json numberOrNull(std::optional<double> value) { return value ? Json(*value) : Json(); }
Json rangeOrNull(const std::optional<Interval>& interval) {
  return interval ? Json{interval->low, interval->high} : Json();
}
std::string rangeOrBlank(const std::optional<Interval>& interval) { return interval ? percentRange(*interval) : ""; }

std::optional<double> areaUnder(const DetectionCurve& curve) {
  return curve.points.empty() ? std::nullopt : std::optional(curve.areaUnderRoc);
}

Json segmentResultJson(const SegmentResult& result, bool timings) {
  const PixelConfusion& confusion = result.confusion;
  Json json = {{"method", result.codes.text()},
               {"accuracy", confusion.accuracy()},
               {"accuracy_interval", rangeOrNull(result.accuracyInterval)},
               {"mean_iou", confusion.meanIou()},
               {"mean_iou_interval", rangeOrNull(result.meanIouInterval)}};
  for (int label = 0; label < int(confusion.counts().size()); ++label) {
    json["iou"].push_back(numberOrNull(confusion.iou(label)));
    json["confusion"].push_back(
        std::vector<std::int64_t>(confusion.counts()[label].begin(), confusion.counts()[label].end()));
  }
  for (const SegmentPlan& plan : result.plans) json["plans"].push_back(planJson(plan));
  for (const auto& [name, own] : result.images) {
    json["images"].push_back({{"path", name}, {"accuracy", own.accuracy()}, {"mean_iou", own.meanIou()}});
  }
  if (timings) json.update({{"train_seconds", result.trainingSeconds}, {"test_seconds", result.testingSeconds}});
  return json;
}

std::string pixelConfusionText(const SegmentResult& result, const ClassLegend& legend) {
  std::vector<std::string> headings{"Class", "IoU"};
  for (const std::string& name : legend.names()) headings.push_back("as " + name);
  TextTable table(headings);
  for (int label = 0; label < legend.size(); ++label) {
    std::vector<std::string> row{legend.classes[label].name, percentText(result.confusion.iou(label))};
    const double all = result.confusion.pixelsOf(label);
    for (const double pixels : result.confusion.counts()[label])
      row.push_back(all > 0 ? percentText(pixels / all) : "");
    table.add(row);
  }
  return fmt::format("\n{}: {}\n{}", result.codes.title(), result.plans.front().text(), table.text());
}

Answer segmentingAnswer(const PixelCorpus& data, const ParsedArguments& given, std::vector<std::string>& warnings,
                        std::vector<figures::Figure>& drawn, const Job& job) {
  const ClassLegend& legend = data.dataset().legend;
  const std::vector<CodeSettings> methods = codeSettingsFrom(given);
  if (given.has("--folds") && !data.tests().empty())
    throw UsageError("--folds does not apply: the dataset has test images.");
  for (int label = data.dataset().trainingClassCount; label < legend.size(); ++label) {
    warnings.push_back(fmt::format("The class '{}' is only in test images, so all its pixels count as errors.",
                                   legend.classes[label].name));
  }
  Answer answer{{{"classes", legend.names()}}};
  TextTable table({"Method", "Accuracy", "95% interval", "Mean IoU", "95% interval"});
  std::string details;
  std::vector<SegmentResult> results(methods.size());
  for (std::size_t index = 0; index < methods.size(); ++index) {
    const SegmentResult& result = results[index] =
        evaluateSegmenter(data, {methods[index], {}, seedFrom(given)}, given.count("--folds", 2).value_or(5),
                          job.step(index, methods.size()));
    answer.json["methods"].push_back(segmentResultJson(result, given.has("--timings")));
    table.add({result.codes.title(), percentText(result.confusion.accuracy()), rangeOrBlank(result.accuracyInterval),
               percentText(result.confusion.meanIou()), rangeOrBlank(result.meanIouInterval)});
    if (index == 0 || given.has("--per-class")) details += pixelConfusionText(result, legend);
    answer.text = fmt::format("Segmented {}{}.\n\n", countOf(result.images.size(), "test image"),
                              data.tests().empty() ? " in " + countOf(result.plans.size(), "fold") : "");
  }
  answer.text += table.text() + details;
  drawn = figures::figuresOf(results, legend);
  return answer;
}

Json inspectResultJson(const Inspector& model, const InspectResult& result) {
  Json json = {{"image_auroc", numberOrNull(areaUnder(result.imageCurve))},
               {"image_auroc_interval", rangeOrNull(result.imageAurocInterval)},
               {"pixel_auroc", numberOrNull(areaUnder(result.pixelCurve))},
               {"false_alarm_rate", numberOrNull(result.falseAlarmRate(model.threshold()))},
               {"detection_rate", numberOrNull(result.detectionRate(model.threshold()))},
               {"threshold", model.threshold()},
               {"good_scores", model.goodScores()}};
  for (const auto& [kind, images, flagged] : result.byKind(model.threshold())) {
    json["kinds"].push_back({{"kind", kind}, {"images", images}, {"flagged", flagged}});
  }
  for (const InspectedImage& one : result.images) {
    json["images"].push_back({{"path", one.path.native()}, {"kind", one.kind}, {"score", one.score}});
  }
  return json;
}

Answer inspectingAnswer(const PixelCorpus& data, const ParsedArguments& given, std::vector<std::string>& warnings,
                        std::vector<figures::Figure>& drawn, const Job& job) {
  const std::vector<CodeSettings> methods = codeSettingsFrom(given);
  const InspectSplit split = splitForInspection(data);
  if (split.tests.empty()) throw Error("There are too few images to keep any for testing.");
  const LabelledPictures training = data.forTraining(usableForInspection(data, split.training, warnings));
  Answer answer{.text = fmt::format("Learned from {} and inspected {}.\n\n", countOf(training.size(), "image"),
                                    split.tests.size())};
  TextTable table({"Method", "Image AUROC", "95% interval", "Pixel AUROC", "False alarms", "Detected"});
  std::string details;
  std::vector<std::pair<std::string, InspectResult>> results(methods.size());
  for (std::size_t index = 0; index < methods.size(); ++index) {
    const Job own = job.step(index, methods.size());
    const auto start = std::chrono::steady_clock::now();
    const Inspector model = Inspector::train(training, inspectSettingsFrom(given, methods[index]), own.part(0, 0.8));
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    const InspectResult result = testInspector(model, data, split.tests, own.part(0.8, 1));
    results[index] = {methods[index].title(), result};
    if (index == 0) drawn.push_back(figures::inspectionScoresFigure(model, result));
    Json json = inspectResultJson(model, result);
    json["method"] = methods[index].text();
    if (given.has("--timings"))
      json.update({{"train_seconds", taken.count()}, {"seconds_per_image", result.secondsPerImage}});
    answer.json["methods"].push_back(json);
    table.add({methods[index].title(), percentText(areaUnder(result.imageCurve)),
               rangeOrBlank(result.imageAurocInterval), percentText(areaUnder(result.pixelCurve)),
               percentText(result.falseAlarmRate(model.threshold())),
               percentText(result.detectionRate(model.threshold()))});
    if (index == 0) std::ranges::copy(model.warnings(), std::back_inserter(warnings));
    if (index > 0 && !given.has("--per-class")) continue;
    TextTable kinds({"Kind", "Images", "Called defective"});
    for (const auto& [kind, images, flagged] : result.byKind(model.threshold())) {
      kinds.add({kind, std::to_string(images), std::to_string(flagged)});
    }
    details += fmt::format("\n{}, with the threshold for {} false alarms:\n{}", methods[index].title(),
                           percentText(model.falseAlarmRate()), kinds.text());
  }
  answer.text += table.text() + details;
  std::ranges::copy(figures::inspectionCurveFigures(results), std::back_inserter(drawn));
  return answer;
}

}  // namespace

Answer evaluatePixels(TaskKind task, const ParsedArguments& given, const Job& job) {
  DataSource source = sourceFrom(given);
  source.testPath = given.text("--test");
  const PixelCorpus data = PixelCorpus::load(listPixels(task, source, job), preprocessingFrom(given),
                                             pixelBudgetFrom(given), job.part(0, 0.05, "Reading"));
  const FigureOutput output(given, WithReport::No,
                            [&](const std::filesystem::path& file) { data.dataset().refuseToOverwrite(file); });
  std::vector<figures::Figure> drawn;
  std::vector<std::string> warnings = data.dataset().images.warnings;
  Answer answer = (task == TaskKind::Segment ? segmentingAnswer : inspectingAnswer)(data, given, warnings, drawn,
                                                                                    job.part(0.05, 0.97, "Evaluating"));
  output.save(drawn, answer, job.part(0.97, 1, "Drawing"));
  answer.json["task"] = nameOf(task);
  reportProblems(data.dataset().images.skipped, warnings, answer);
  return answer;
}

}  // namespace lbpw::cli
