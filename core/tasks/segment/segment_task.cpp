#include "core/tasks/pixel_task.hpp"

#include <nlohmann/json.hpp>

#include "core/base/error.hpp"
#include "core/dataset/labels/label_export.hpp"

namespace lbpw {
namespace {

TrialResult testSegmenter(const AnyModel& any, const Corpus& corpus, const std::vector<int>& samples, const Job& job) {
  const auto& model = std::get<Segmenter>(any);
  const auto judge = [&](const Picture& picture, const cv::Mat& labels, Outcome& outcome, const Job& own) {
    if (!labels.empty()) outcome.pixels = tallyOfPixels(labels, model.segment(picture, {}, own).labels);
  };
  TrialResult trial = testPixels(model, corpus, samples, judge, job);
  std::erase_if(trial.outcomes, [](const Outcome& outcome) { return outcome.pixels.empty(); });
  if (trial.outcomes.empty()) throw Error("No test image has a labelled pixel.");
  trial.model = std::make_shared<nlohmann::json>(model.summary());
  trial.warnings = model.warnings();
  return trial;
}

Predictions segmentFiles(const AnyModel& any, const Dataset& files, const std::vector<std::filesystem::path>& maps,
                         const Job& job) {
  const auto& model = std::get<Segmenter>(any);
  const auto predict = [&](const Picture& picture, Prediction& prediction, const Job& own) {
    const cv::Mat labels = model.segment(picture, {}, own).labels;
    prediction.areas = classAreas(labels, model.legend().size());
    return [&, labels] { writeLabelImage(prediction.map, labels, model.legend(), prediction.path); };
  };
  return predictPixels(model.input(), files, maps, predict, job.part(0, 1, "Segmenting"));
}

}  // namespace

Task segmentingTask() {
  const auto pixels = [](const Dataset&, const Outcome& outcome) { return outcome.pixels; };
  return {.kind = TaskKind::Segment,
          .modelNoun = "a segmenter",
          .map = Task::Map::Labels,
          .metrics = {{"mean_iou", "Mean IoU", pixels, meanIouOf, TaskMetric::Uncertainty::Resampled},
                      {"accuracy", "Accuracy", pixels, accuracyOf, TaskMetric::Uncertainty::Resampled}},
          .methods = pixelMethods,
          .train = [](const Experiment& experiment, const Corpus& corpus,
                      const Job& job) { return Segmenter::train(experiment, corpus, job); },
          .test = testSegmenter,
          .predict = segmentFiles,
          .restore = Segmenter::restore};
}

}  // namespace lbpw
