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

/// The bands are in the order of the classes.
void writeProbabilities(const Prediction& prediction, FeatureMaps planes) {
  if (planes.size() == 3) std::ranges::reverse(planes);  // As colour is held.
  cv::Mat bands;
  cv::merge(std::exchange(planes, {}), bands);
  writeScoreImage(prediction.probabilities, bands, prediction.path);
}

Predictions segmentFiles(const AnyModel& any, const Dataset& files, const PixelRequest& request, const Job& job) {
  const auto& model = std::get<Segmenter>(any);
  const auto predict = [&](const Media& media, Prediction& prediction, const Job& own) {
    const Picture& picture = media.still();
    const double share = prediction.probabilities.empty() ? 1 : 0.5;
    const cv::Mat labels = model.segment(picture, {}, own.part(0, share)).labels;
    prediction.areas = classAreas(labels, model.legend().size());
    for (int label = 0; request.objects && label < model.legend().size(); ++label) {
      if (!request.objectClasses.empty() && std::ranges::count(request.objectClasses, label) == 0) continue;
      std::ranges::copy(measureObjects(labels, label, picture, prediction.pixelSize, *request.objects, own).objects,
                        std::back_inserter(prediction.objects));
    }
    return [&, picture, labels, rest = own.part(share, 1)] {
      if (!prediction.map.empty()) writeLabelImage(prediction.map, labels, model.legend(), prediction.path);
      if (!prediction.probabilities.empty()) writeProbabilities(prediction, model.probabilities(picture, rest));
    };
  };
  return predictPixels(any, files, request, predict, job.part(0, 1, "Segmenting"));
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
