#include "core/tasks/segment/segmenter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/base/json_arrays.hpp"
#include "core/base/parallel.hpp"
#include "core/features/dense/tiles.hpp"
#include "core/tasks/segment/segment_steps.hpp"
#include "core/tasks/task.hpp"

namespace lbpw {
namespace {

/// Many classes and bands get smaller tiles, so that memory stays bounded.
int segmentTileSide(int classCount, int bandCount) { return classCount + bandCount > 16 ? 768 : 1536; }

/// Writes the best class of each pixel, and its lead.
void decide(const FeatureMaps& probabilities, cv::Mat labels, cv::Mat certainty) {
  constexpr int kRowsPerTask = 32;
  parallelFor((labels.rows + kRowsPerTask - 1) / kRowsPerTask, {}, [&](std::size_t task) {
    const cv::Range rows(int(task) * kRowsPerTask, std::min(labels.rows, int(task + 1) * kRowsPerTask));
    cv::Mat best = probabilities.front().rowRange(rows).clone();
    cv::Mat second = cv::Mat::zeros(best.size(), CV_32F);
    labels.rowRange(rows) = 0;
    for (std::size_t label = 1; label < probabilities.size(); ++label) {
      const cv::Mat probability = probabilities[label].rowRange(rows);
      labels.rowRange(rows).setTo(double(label), probability > best);
      cv::max(second, cv::Mat(cv::min(best, probability)), second);
      cv::max(best, probability, best);
    }
    cv::Mat(best - second).convertTo(certainty.rowRange(rows), CV_8U, 255);
  });
}

}  // namespace

Segmenter Segmenter::train(const Experiment& experiment, const Corpus& corpus, const Job& job,
                           const LiveTraining& live) {
  const SerialBlas serial;
  requireTrainable(experiment, corpus, TaskKind::Segment);
  const TrainingSet samples(corpus, corpus.learnableSamples(), experiment.seed);
  Segmenter model;
  const CodeSettings settings = model.noteTraining(experiment, samples);
  const LabelledPatches labelled = gatherPatches(samples, job.part(0, 0.05));
  model.legend_ = samples.legend();
  model.bandCount_ = labelled.bandCount;
  for (int label = 0; label < labelled.classCount(); ++label) {
    if (labelled.areas[label] > 0) continue;
    model.warnings_.push_back(fmt::format("The class '{}' has no labelled pixel to learn from, so it is never found.",
                                          model.legend_.classes[label].name));
  }

  FeatureCache own;
  const SegmentTraining training{labelled, settings, samples.seed(), live.cache != nullptr ? *live.cache : own};
  training.cache.startRound();
  const auto draft = [&](SharedSteps steps) {
    model.steps_ = std::move(steps);
    if (live.draft) live.draft(model);
  };
  const bool textureFirst = live.earlier != nullptr && live.earlier->steps_->plan().textured;
  model.steps_ = labelled.sparse ? learnFromStrokes(training, textureFirst, draft, job.part(0.05, 1))
                                 : learnFromMasks(training, job.part(0.05, 1));
  return model;
}

std::string Segmenter::description() const { return steps_->plan().text; }
int Segmenter::reach() const { return steps_->plan().reach; }
const TextureCodes& Segmenter::codes() const { return steps_->codes; }

FeatureMaps Segmenter::probabilitiesIn(const Picture& picture, cv::Rect core, const Job& job,
                                       FeatureCache* cache) const {
  const ImageTile tile = tileAround(core, reach(), sizeOf(picture));
  FeatureCache none(0);
  FeatureMaps found =
      steps_->probabilities(cutOut(picture, tile.outer, bandCount_), cache != nullptr ? *cache : none, job);
  for (cv::Mat& plane : found) plane = plane(tile.coreInOuter());
  return found;
}

Segmentation Segmenter::segment(const Picture& picture, cv::Rect area, const Job& job, FeatureCache* cache) const {
  if (area.empty()) area = {{}, sizeOf(picture)};
  Segmentation result{cv::Mat(area.size(), CV_8U), cv::Mat(area.size(), CV_8U)};
  const std::vector<cv::Rect> cores = cutInto(area, segmentTileSide(legend_.size(), bandCount_));
  for (std::size_t index = 0; index < cores.size(); ++index) {
    job.report(double(index) / double(cores.size()));
    const cv::Rect place = cores[index] - area.tl();
    decide(probabilitiesIn(picture, cores[index], job, cache), result.labels(place), result.certainty(place));
    if (!picture.mask.empty()) result.labels(place).setTo(kUnlabelled, ~picture.mask(cores[index]));
  }
  return result;
}

FeatureMaps Segmenter::probabilities(const Picture& picture, const Job& job) const {
  FeatureMaps whole(legend_.size());
  for (cv::Mat& plane : whole) plane = cv::Mat::zeros(sizeOf(picture), CV_32F);
  const std::vector<cv::Rect> cores = cutInto({{}, sizeOf(picture)}, segmentTileSide(legend_.size(), bandCount_));
  for (std::size_t index = 0; index < cores.size(); ++index) {
    job.report(double(index) / double(cores.size()));
    const FeatureMaps part = probabilitiesIn(picture, cores[index], job);
    const cv::Mat counted = picture.mask.empty() ? cv::Mat() : picture.mask(cores[index]);
    for (std::size_t label = 0; label < whole.size(); ++label) part[label].copyTo(whole[label](cores[index]), counted);
  }
  return whole;
}

Segmenter Segmenter::withLegend(const ClassLegend& legend) const {
  CV_Assert(legend.size() == legend_.size());
  Segmenter renamed = *this;
  renamed.legend_ = legend;
  return renamed;
}

Segmenter Segmenter::withInput(const InputSpec& input) const {
  Segmenter changed = *this;
  changed.setInput(input);
  return changed;
}

nlohmann::json Segmenter::summary() const {
  const SegmentSteps::Plan plan = steps_->plan();
  nlohmann::json json = summaryWith(codes());
  json.update({{"classes", legend_.names()}, {"validation", nlohmann::json::array()}});
  json["plan"] = {{"texture", codes().bins() > 0},
                  {"tree_stages", plan.treeStages},
                  {"smoothing", plan.smoothing},
                  {"text", plan.text}};
  return json;
}

nlohmann::json Segmenter::save() const {
  nlohmann::json saved = saveRecord();
  saved.update(steps_->save());
  saved.update({{"legend", legend_}, {"bands", bandCount_}});
  if (codes().bins() > 0) saved["codes"] = codes().save();
  return saved;
}

Segmenter Segmenter::restore(const nlohmann::json& saved) {
  Segmenter model;
  model.legend_ = saved.at("legend");
  const int bandCount = model.bandCount_ = saved.at("bands");
  requireConsistent(model.legend_.size() >= 2 && bandCount >= 0 && bandCount <= CV_CN_MAX);
  model.restoreRecord(saved, TaskKind::Segment, bandCount);
  const std::string source = saved.value("learned_from", "");
  auto* restoreSteps = source == "strokes" ? restoreStrokeSteps : restoreMaskSteps;
  if (source.empty()) restoreSteps = restoreTreeSteps;
  const TextureCodes codes =
      saved.contains("codes") ? TextureCodes::restore(saved.at("codes"), bandCount) : TextureCodes();
  model.steps_ = restoreSteps(saved, codes, model.legend_.size(), bandCount);
  return model;
}

std::optional<cv::Point> mostDoubtfulPlace(const Segmentation& segmentation, const cv::Mat& labels) {
  constexpr double kCoarseSide = 96;
  constexpr double kLeastDoubt = 40;
  cv::Mat doubt = ~segmentation.certainty;
  doubt.setTo(0, segmentation.labels == kUnlabelled);
  const double scale = std::min(1.0, kCoarseSide / std::sqrt(double(doubt.total())));
  const cv::Size coarse(cvCeil(doubt.cols * scale), cvCeil(doubt.rows * scale));
  // Every boundary is a thin line of doubt, which the blur thins out.
  cv::Mat spread = blurred(resampled(doubt, coarse), 2);
  if (!labels.empty()) spread.setTo(0, blurred(resampled(labels != kUnlabelled, coarse), 1) > 0);
  double most = 0;
  cv::Point place;
  cv::minMaxLoc(spread, nullptr, &most, nullptr, &place);
  if (most < kLeastDoubt) return std::nullopt;
  return cv::Point(int((place.x + 0.5) * doubt.cols / coarse.width), int((place.y + 0.5) * doubt.rows / coarse.height));
}

}  // namespace lbpw
