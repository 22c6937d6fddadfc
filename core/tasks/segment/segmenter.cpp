#include "core/tasks/segment/segmenter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/base/json_arrays.hpp"
#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/features/dense/depth_features.hpp"
#include "core/features/dense/tiles.hpp"
#include "core/tasks/segment/network_vote.hpp"
#include "core/tasks/segment/segment_steps.hpp"
#include "core/tasks/task.hpp"

namespace lbpw {
namespace {

/// Many classes and bands get smaller tiles, so that memory stays bounded.
int segmentTileSide(int classCount, int bandCount) { return classCount + bandCount > 16 ? 768 : 1536; }

DepthScale depthScaleFor(const SegmentSteps& steps, const Geometry& geometry) {
  return DepthScale(steps.depth.sectionDistance, sectionDistanceOf(geometry));
}

/// A column's tile must also leave room for what it keeps of other sections.
int columnTileSide(const SegmentSteps& steps, const Geometry& geometry, int classCount, int bandCount) {
  constexpr double kColumnBytes = 1 << 30;
  constexpr int kLeastTile = 256;
  const DepthScale scale = depthScaleFor(steps, geometry);
  const int beside = steps.sectionsBeside(scale);
  const int bytesPerPixel =
      300 + 20 * bandCount + (40 + 2 * beside) * classCount + 3 * (beside + depthFeatureReach(scale));
  const double pixels = kColumnBytes / bytesPerPixel;
  if (double(geometry.width) * geometry.height <= pixels) return std::max(geometry.width, geometry.height);
  return std::max(kLeastTile, int(std::sqrt(pixels)) - 2 * steps.plan().reach);
}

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
  std::optional<FrozenNetwork> network;
  if (!settings.network.empty()) network.emplace(settings.network, settings.normalise);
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
  const double learned = network ? 0.6 : 1;
  const bool textureFirst = live.earlier != nullptr && live.earlier->steps_->plan().textured;
  model.steps_ = labelled.sparse ? learnFromStrokes(training, textureFirst, draft, job.part(0.05, learned))
                                 : learnFromMasks(training, job.part(0.05, learned));
  if (!network) return model;
  model.vote_ = std::make_shared<const NetworkVote>(*network, samples, labelled.classCount(),
                                                    job.part(learned, 1, "Asking the network"));
  return model;
}

std::string Segmenter::description() const {
  const std::string network = vote_ ? ", with the vote of " + vote_->network().path().filename().string() : "";
  return steps_->plan().text + steps_->depth.text() + network;
}
int Segmenter::reach() const { return steps_->plan().reach; }
const TextureCodes& Segmenter::codes() const { return steps_->codes; }

bool Segmenter::usesDepth() const { return steps_->depth.usesAny(); }

void Segmenter::requireSuitable(const Geometry& geometry) const {
  if (!usesDepth() || geometry.isVolume()) return;
  throw Error(geometry.times > 1 ? "Its frames are times, and the model looks through the sections of a volume. If "
                                   "they are sections, add --volumes."
                                 : "It is an image, and the model looks through the sections of a volume. If the "
                                   "images of a folder are the sections of one, add --volumes.");
}

void Segmenter::segmentSlab(const Volume& volume, const SegmentPass& slab, std::span<const cv::Rect> cores,
                            const Job& job) const {
  const Geometry& geometry = volume.geometry();
  const bool inRows = volume.frames() == 1;
  std::vector<Segmentation> maps(slab.frames.size());
  std::vector<cv::Mat> probabilities(maps.size());
  FeatureCache none(0);
  for (std::size_t done = 0; const cv::Rect& core : cores) {
    const ImageTile tile = tileAround(core, reach(), {geometry.width, geometry.height});
    const cv::Rect place = core - slab.area.tl();
    const bool endsRow = core.br().x == slab.area.br().x;
    const bool last = core.br() == slab.area.br();
    Column column(volume, slab.frames.start / geometry.sections, tile.outer, bandCount_,
                  depthScaleFor(*steps_, geometry));
    for (int frame = slab.frames.start; frame < slab.frames.end; ++frame) {
      job.report(double(done++) / double(cores.size() * maps.size()));
      const int section = frame % geometry.sections;
      column.moveTo(section);
      FeatureMaps found = steps_->probabilities(column, section, slab.cache != nullptr ? *slab.cache : none, job);
      for (cv::Mat& plane : found) plane = plane(tile.coreInOuter());
      if (vote_) vote_->tilt(found, volume.frame(frame), core, job.quiet());
      const cv::Mat mask = column.part(section).mask;
      const cv::Mat outside = mask.empty() ? mask : cv::Mat(~mask(tile.coreInOuter()));
      if (Segmentation& map = maps[frame - slab.frames.start]; slab.takeLabels) {
        for (cv::Mat* plane : {&map.labels, &map.certainty}) plane->create(slab.area.size(), CV_8U);
        decide(found, map.labels(place), map.certainty(place));
        if (!outside.empty()) map.labels(place).setTo(kUnlabelled, outside);
        if (last) slab.takeLabels(frame, std::exchange(map, {}));
      }
      if (cv::Mat& rows = probabilities[frame - slab.frames.start]; slab.takeProbabilities) {
        rows.create(inRows ? core.height : slab.area.height, slab.area.width, CV_32FC(legend_.size()));
        for (std::size_t label = 0; !outside.empty() && label < found.size(); ++label) found[label].setTo(0, outside);
        cv::merge(found, rows(inRows ? place - cv::Point(0, place.y) : place));
        if (inRows ? endsRow : last) slab.takeProbabilities(std::exchange(rows, {}));
      }
    }
  }
}

void Segmenter::segmentFrames(const Volume& volume, const SegmentPass& pass, const Job& job) const {
  constexpr double kSlabBytes = 384 << 20;
  const Geometry& geometry = volume.geometry();
  requireSuitable(geometry);
  const cv::Range frames = pass.frames & cv::Range(0, volume.frames());
  SegmentPass slab = pass;
  if (slab.area.empty()) slab.area = {0, 0, geometry.width, geometry.height};
  const std::vector<cv::Rect> cores =
      cutInto(slab.area, usesDepth() ? columnTileSide(*steps_, geometry, legend_.size(), bandCount_)
                                     : segmentTileSide(legend_.size(), bandCount_));
  // One tile goes through all sections. Of several, each starts afresh in every slab, whose answers wait for the last.
  const double frameBytes = double(slab.area.area()) * (pass.takeProbabilities ? 2 + 4 * legend_.size() : 2);
  const int deepest = cores.size() == 1 ? geometry.sections : std::max(1, int(kSlabBytes / frameBytes));
  for (int first = frames.start; first < frames.end; first = slab.frames.end) {
    const int nextTime = (first / geometry.sections + 1) * geometry.sections;
    slab.frames = {first, std::min({frames.end, nextTime, first + (usesDepth() ? deepest : 1)})};
    const auto share = [&](int frame) { return double(frame - frames.start) / frames.size(); };
    segmentSlab(volume, slab, cores, job.part(share(first), share(slab.frames.end)));
  }
}

Segmentation Segmenter::segment(const Picture& picture, cv::Rect area, const Job& job) const {
  if (picture.frames.size() != 1) throw Error("It has several frames. Use segmentFrames.");
  Segmentation result;
  segmentFrames(picture, {.area = area, .takeLabels = [&](int, const Segmentation& found) { result = found; }}, job);
  return result;
}

FeatureMaps Segmenter::probabilities(const Picture& picture, const Job& job) const {
  if (picture.frames.size() != 1) throw Error("It has several frames. Use segmentFrames.");
  FeatureMaps whole = mapped(legend_.classes, [&](const PixelClass&) { return cv::Mat(sizeOf(picture), CV_32F); });
  int top = 0;
  const auto take = [&](const cv::Mat& rows) {
    for (int label = 0; label < legend_.size(); ++label)
      cv::extractChannel(rows, whole[label].rowRange(top, top + rows.rows), label);
    top += rows.rows;
  };
  segmentFrames(picture, {.takeProbabilities = take}, job);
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
                  {"text", description()}};
  json["depth"] = steps_->depth.ofVolumes() ? nlohmann::json(steps_->depth) : nlohmann::json();
  return json;
}

nlohmann::json Segmenter::save() const {
  nlohmann::json saved = saveRecord();
  saved.update(steps_->save());
  saved.update({{"legend", legend_}, {"bands", bandCount_}});
  if (vote_) vote_->save(saved);
  if (codes().bins() > 0) saved["codes"] = codes().save();
  if (steps_->depth.ofVolumes()) saved["depth"] = steps_->depth;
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
  if (saved.contains("network")) model.vote_ = std::make_shared<const NetworkVote>(saved, model.legend_.size());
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
