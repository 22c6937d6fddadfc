#include "core/tasks/pixel_task.hpp"

#include <map>
#include <nlohmann/json.hpp>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/dataset/labels/label_export.hpp"
#include "core/image/solid_objects.hpp"

namespace lbpw {
namespace {

/// Only the frames that have labels are segmented.
Tally tallyOfSample(const Segmenter& model, const Corpus& corpus, int sample, const Job& job) {
  const SectionStore labels = corpus.sectionLabels(sample);
  if (labels.empty()) return {};
  const Volume volume = corpus.volume(sample, model.input().white, job.quiet());
  std::map<std::pair<int, float>, double> counts;
  const auto count = [&](int frame, const Segmentation& found) {
    for (const Cases& cases : tallyOfPixels(labels.at(frame), found.labels))
      counts[{cases.truth, cases.answer}] += cases.count;
  };
  for (int first = 0, end = 0; first < labels.count(); first = end + 1) {
    for (end = first; end < labels.count() && labels.has(end);) ++end;
    model.segmentFrames(volume, {.frames = {first, end}, .takeLabels = count},
                        job.part(double(first) / labels.count(), double(end) / labels.count()));
  }
  return mapped(counts, [](const auto& one) { return Cases{one.first.first, one.first.second, one.second}; });
}

TrialResult testSegmenter(const AnyModel& any, const Corpus& corpus, const std::vector<int>& samples, const Job& job) {
  const auto& model = std::get<Segmenter>(any);
  const auto judge = [&](Outcome& outcome, const Job& own) {
    outcome.pixels = tallyOfSample(model, corpus, outcome.sample, own);
  };
  TrialResult trial = testPixels(model, corpus, samples, judge, job);
  std::erase_if(trial.outcomes, [](const Outcome& outcome) { return outcome.pixels.empty(); });
  if (trial.outcomes.empty()) throw Error("No test image has a labelled pixel.");
  trial.model = std::make_shared<nlohmann::json>(model.summary());
  std::ranges::copy(model.warnings(), std::back_inserter(trial.warnings));
  return trial;
}

/// One sample on its way through a segmenter: every pixel is classified once, whatever is asked for.
class SampleSegmentation {
 public:
  /// Throws what is wrong with the sample, before any work.
  SampleSegmentation(const Segmenter& model, Volume volume, const PixelRequest& request, Prediction& prediction)
      : model_(model), volume_(std::move(volume)), request_(request), prediction_(prediction) {
    const Geometry& geometry = prediction.geometry = volume_.geometry();
    model.requireSuitable(geometry);
    if (geometry.isVolume() && request.pixelSize)
      throw Error("It is a volume, whose voxels have three sides. Give --spacing in place of --pixel-size.");
    if (geometry.frames() > 1 && !request.pixelSize && (geometry.isVolume() || geometry.spacing.known()))
      prediction.pixelSize = geometry.spacing.inPlane();
    if (!request.objects) return;
    geometry.isVolume() ? requireMeasurable(geometry, *request.objects)
                        : void(request.objects->leastArea.pixels(prediction.pixelSize));
  }

  void run(const Job& job) {
    const Geometry& geometry = volume_.geometry();
    prediction_.areas.resize(model_.legend().size());
    if (geometry.times > 1) prediction_.areasOverTime.assign(geometry.times, prediction_.areas);
    if (request_.objects && geometry.isVolume())
      sections_ = SectionStore({geometry.width, geometry.height}, CV_8U, geometry.sections);
    if (prediction_.probabilities.empty()) return writeMap({}, job);
    writeScoreVolume(prediction_.probabilities, geometry, [&](const SectionSink& sink) { writeMap(sink, job); });
  }

 private:
  void writeMap(const SectionSink& probabilities, const Job& job) {
    const SectionSupply labels = [&](const SectionSink& sink) {
      const auto take = [&](int frame, const Segmentation& found) {
        sink(found.labels);
        measure(frame, found.labels, job.quiet());
      };
      model_.segmentFrames(volume_, {.takeLabels = take, .takeProbabilities = probabilities}, job);
    };
    if (!prediction_.map.empty() && volume_.frames() > 1) {
      const auto isMasked = [&](int frame) { return !volume_.frame(frame, {0, 1}).mask.empty(); };
      return writeLabelVolume(prediction_.map, volume_.geometry(), model_.legend(), labels, MadeBy::Model,
                              std::ranges::any_of(indicesBelow(volume_.frames()), isMasked));
    }
    labels([&](const cv::Mat& map) {
      if (!prediction_.map.empty()) writeLabelImage(prediction_.map, map, model_.legend(), prediction_.path);
    });
  }

  void measure(int frame, const cv::Mat& labels, const Job& job) {
    const Geometry& geometry = volume_.geometry();
    const auto [time, section] = std::div(frame, geometry.sections);
    const std::vector<std::int64_t> areas = classAreas(labels, model_.legend().size());
    for (std::size_t label = 0; label < areas.size(); ++label) {
      prediction_.areas[label] += areas[label];
      if (geometry.times > 1) prediction_.areasOverTime[time][label] += areas[label];
    }
    if (!request_.objects) return;
    if (geometry.isVolume()) sections_.put(section, labels);
    if (section + 1 < geometry.sections) return;
    const auto labelsAt = [&](int at) { return sections_.at(at); };
    const auto pictureAt = [&, first = frame - section](int at) { return volume_.frame(first + at); };
    for (int label = 0; label < model_.legend().size(); ++label) {
      if (!request_.objectClasses.empty() && std::ranges::count(request_.objectClasses, label) == 0) continue;
      const ObjectSettings& settings = request_.objects.value();
      std::vector<MeasuredObject> found =
          geometry.isVolume()
              ? measureSolids(geometry, labelsAt, label, pictureAt, settings, job)
              : measureObjects(labels, label, pictureAt(0), prediction_.pixelSize, settings, job).objects;
      for (MeasuredObject& object : found) object.time = time;
      prediction_.objects.insert(prediction_.objects.end(), found.begin(), found.end());
    }
  }

  const Segmenter& model_;
  Volume volume_;
  const PixelRequest& request_;
  Prediction& prediction_;
  SectionStore sections_;  ///< The labels of the present time, while a volume's objects are wanted.
};

Predictions segmentFiles(const AnyModel& any, const Dataset& files, const PixelRequest& request, const Job& job) {
  const auto predict = [&](const Volume& volume, Prediction& prediction, const Job& own) {
    return [work = SampleSegmentation(std::get<Segmenter>(any), volume, request, prediction), own]() mutable {
      work.run(own);
    };
  };
  return predictVoxels(any, files, request, predict, job.part(0, 1, "Segmenting"));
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
