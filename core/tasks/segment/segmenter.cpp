#include "core/tasks/segment/segmenter.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/base/json_arrays.hpp"
#include "core/base/parallel.hpp"
#include "core/features/dense/filter_bank.hpp"
#include "core/features/dense/tiles.hpp"
#include "core/learners/gaussians.hpp"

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

FeatureMaps Segmenter::probabilitiesIn(const Picture& picture, cv::Rect core, const Job& job) const {
  const ImageTile tile = tileAround(core, plan_.reach(), sizeOf(picture));
  const Picture cut = cutOut(picture, tile.outer, bandCount_);
  FeatureMaps found;
  if (plan_.texture) found = textureProbabilities(codes_.count(cut), discriminants_, plan_.windows());
  job.throwIfCancelled();
  if (!trees_.empty()) found = throughTrees(trees_, treeFeatures(shapeFilters(cut), found));
  job.throwIfCancelled();
  found = resampled(smoothedBy(found, plan_.smoothing, tile.outer.size()), tile.outer.size());
  for (cv::Mat& plane : found) plane = plane(tile.coreInOuter());
  return found;
}

Segmentation Segmenter::segment(const Picture& picture, cv::Rect area, const Job& job) const {
  if (area.empty()) area = {{}, sizeOf(picture)};
  Segmentation result{cv::Mat(area.size(), CV_8U), cv::Mat(area.size(), CV_8U)};
  const std::vector<cv::Rect> cores = cutInto(area, segmentTileSide(legend_.size(), bandCount_));
  for (std::size_t index = 0; index < cores.size(); ++index) {
    job.report(double(index) / double(cores.size()));
    const cv::Rect place = cores[index] - area.tl();
    decide(probabilitiesIn(picture, cores[index], job), result.labels(place), result.certainty(place));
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
  const auto jsonOf = [](const SegmentPlan& plan) -> nlohmann::json {
    return {{"texture", plan.texture},
            {"tree_stages", plan.treeStages},
            {"smoothing", plan.smoothing},
            {"text", plan.text()}};
  };
  nlohmann::json json = summaryWith(codes_);
  json.update({{"classes", legend_.names()}, {"plan", jsonOf(plan_)}});
  for (const auto& [plan, meanIou] : validation_)
    json["validation"].push_back({{"plan", jsonOf(plan)}, {"mean_iou", meanIou}});
  return json;
}

nlohmann::json Segmenter::save() const {
  nlohmann::json saved = saveRecord();
  saved.update({{"legend", legend_},
                {"bands", bandCount_},
                {"window", plan_.window},
                {"smoothing", plan_.smoothing},
                {"trees", nlohmann::json::array()}});
  if (codes_.bins() > 0) saved["codes"] = codes_.save();
  if (plan_.texture) saved["discriminants"] = packAffine(discriminants_);
  for (const BoostedTrees& stage : trees_) saved["trees"].push_back(stage.save());
  return saved;
}

Segmenter Segmenter::restore(const nlohmann::json& saved) {
  Segmenter model;
  model.legend_ = saved.at("legend");
  model.bandCount_ = saved.at("bands");
  model.plan_ = {saved.contains("discriminants"), int(saved.at("trees").size()), saved.at("window"),
                 saved.at("smoothing")};
  const int classCount = model.legend_.size();
  requireConsistent(classCount >= 2 && model.bandCount_ >= 0 && model.bandCount_ <= CV_CN_MAX && model.plan_.isValid());

  model.restoreRecord(saved, TaskKind::Segment, model.bandCount_);
  const int textureCount = classCount * int(model.plan_.windows().size());
  if (model.plan_.texture || saved.contains("codes"))
    model.codes_ = TextureCodes::restore(saved.at("codes"), model.bandCount_);
  if (model.plan_.texture) {
    model.discriminants_ = unpackAffine(saved.at("discriminants"), textureCount, model.codes_.bins());
  }
  int featureCount = shapeFilterCount(model.bandCount_) + textureCount;
  for (const nlohmann::json& stage : saved.at("trees")) {
    model.trees_.push_back(BoostedTrees::restore(stage, featureCount, classCount));
    featureCount += kContextPlanes * classCount;
  }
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
