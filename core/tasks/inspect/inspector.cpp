#include "core/tasks/inspect/inspector.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/json_arrays.hpp"
#include "core/base/number_text.hpp"
#include "core/base/parallel.hpp"
#include "core/features/dense/filter_bank.hpp"
#include "core/image/picture.hpp"
#include "core/tasks/inspect/defect_outlines.hpp"
#include "core/tasks/inspect/frame_limits.hpp"
#include "core/tasks/inspect/surface_scorer.hpp"
#include "core/tasks/inspect/threshold.hpp"

namespace lbpw {

void validateFalseAlarmRate(double rate) {
  if (!(rate > 0 && rate <= 0.5)) throw Error("A false-alarm rate lies above 0% and is at most 50%.");
}

std::string verdictText(Verdict verdict) { return std::array{"good", "defective", "invalid"}.at(int(verdict)); }

int defectArea(const std::vector<Defect>& defects) {
  int area = 0;
  for (const Defect& defect : defects) area += defect.area;
  return area;
}

std::string areaText(int pixels, const PixelSize& size) {
  return (size.known() ? significantText(pixels * size.area()) : std::to_string(pixels)) + ' ' +
         areaUnitText(size.unit);
}

const TextureCodes& Inspector::codes() const { return scorer_->features.codes(); }

std::array<int, 4> Inspector::goodSizes() const { return limits_->goodSizes(); }

Inspection Inspector::inspect(const Picture& picture, const Job& job) const {
  const SerialBlas serial;
  Inspection found{.map = cv::Mat(sizeOf(picture), CV_32F, cv::Scalar(kUninspectedScore)), .picture = picture};
  try {
    found.picture = withinRegion(picture, region_);
  } catch (const Error& misfit) {
    found.reason = misfit.what();
    return found;
  }
  const auto [part, area] = scorer_->partIn(found.picture);
  const SurfaceScorer::Evidence evidence = scorer_->evidenceIn(levelled(part), {}, job);
  mapOfCells(scorer_->cellScores(evidence), part).copyTo(found.map(area));
  cv::minMaxLoc(found.map, nullptr, &found.score);
  found.reason = limits_->faultOf(lookOf(part, sizeOf(picture), evidence.overall.front()));
  return found;
}

Inspection Inspector::inspectFrame(const Media& frame, const Job& job) const {
  Inspection found = inspect(frame.still(), job);
  if (frame.scaleIsUncertain && found.reason.empty())
    found.reason = "Its depth or its range of values is not that of the good images.";
  return found;
}

Judgement Inspector::judge(const Inspection& inspection, const PixelSize& size) const {
  const double leastPixels = leastArea().pixels(size);
  if (!inspection.reason.empty()) return {Verdict::Invalid};
  if (inspection.score <= threshold_) return {Verdict::Good};
  std::vector<Defect> defects = outlineDefects(inspection.picture, inspection.map, threshold_, size);
  std::erase_if(defects, [&](const Defect& defect) { return defect.area < leastPixels; });
  return {defects.empty() ? Verdict::Good : Verdict::Defective, std::move(defects)};
}

Inspector Inspector::withFalseAlarmRate(double rate) const {
  validateFalseAlarmRate(rate);
  Inspector changed = *this;
  changed.falseAlarmRate_ = rate;
  changed.threshold_ = (scorer_->early ? earlyThresholdFor : thresholdFor)(goodScores_, rate);
  return changed;
}

Inspector Inspector::withThreshold(double threshold) const {
  if (!std::isfinite(threshold)) throw Error("A threshold must be a finite number.");
  Inspector changed = *this;
  changed.threshold_ = threshold;
  const auto above = goodScores_.end() - std::ranges::upper_bound(goodScores_, threshold);
  changed.falseAlarmRate_ = double(above + 1) / double(goodScores_.size() + 1);
  return changed;
}

Inspector Inspector::withSizes(const Area& leastArea, const std::optional<PixelSize>& pixelSize) const {
  Inspector changed = *this;
  auto& own = std::get<InspectTask>(changed.experiment_.task);
  own.leastArea = leastArea;
  own.pixelSize = pixelSize;
  return changed;
}

std::vector<std::string> Inspector::warnings() const {
  std::vector<std::string> all = trainingWarnings_;
  if (!limits_->checksExposure()) {
    all.emplace_back(
        "This inspector is from an earlier version, and does not know the exposure or the size of its good images. "
        "Train it again, so that a dark, saturated or wrongly sized frame is invalid.");
  }
  const auto needed = std::size_t(std::ceil(1 / falseAlarmRate_ - 1 - 1e-9));
  if (goodScores_.size() >= needed) return all;
  all.push_back(
      fmt::format("A false-alarm rate of {} takes {} distinct good images to measure, and there are {}. The threshold "
                  "is extrapolated.",
                  percentText(falseAlarmRate_), needed, goodScores_.size()));
  return all;
}

Inspector Inspector::withInput(const InputSpec& input) const {
  Inspector changed = *this;
  changed.setInput(input);
  // Who states another range of values expects another depth.
  if (input.preprocessing.range != input_.preprocessing.range) changed.input_.bits = 0;
  return changed;
}

nlohmann::json Inspector::summary() const {
  nlohmann::json json = summaryWith(codes());
  json.update({{"threshold", threshold_},
               {"false_alarm_rate", falseAlarmRate_},
               {"min_area", leastArea().text()},
               {"good_sizes", goodSizes()},
               {"good_scores", goodScores_}});
  return json;
}

nlohmann::json Inspector::save() const {
  nlohmann::json saved = saveRecord();
  scorer_->save(saved);
  saved.update({{"limits", limits_->save()},
                {"good_scores", packArray(goodScores_)},
                {"false_alarm_rate", falseAlarmRate_},
                {"threshold", threshold_}});
  if (!region_.empty()) {
    saved["region"] = {{"rows", region_.rows}, {"pixels", packArray(std::span(region_.data, region_.total()))}};
  }
  return saved;
}

Inspector Inspector::restore(const nlohmann::json& saved) {
  Inspector model;
  model.scorer_ = std::make_shared<const SurfaceScorer>(SurfaceScorer::restore(saved));
  model.restoreRecord(saved, TaskKind::Inspect, model.scorer_->features.bandCount());
  // Formats 2 and 3 do not name their method, and their default was MCMI.
  if (!saved.contains("experiment") && model.codes().bins() > 0) model.experiment_.methods = {{CodeSettings().text()}};
  if (saved.contains("limits")) {
    model.limits_ = std::make_shared<const FrameLimits>(FrameLimits::restore(saved.at("limits")));
  } else {
    model.limits_ = std::make_shared<const FrameLimits>(FrameLimits::ofDetail(model.scorer_->leastOverall.front()));
    model.input_.bits = model.input_.white.integerWhite > 255 && !model.input_.preprocessing.range ? 16 : 0;
  }
  model.goodScores_ = unpackArray<float>(saved.at("good_scores"));
  model.falseAlarmRate_ = saved.at("false_alarm_rate");
  model.threshold_ = saved.at("threshold");
  requireConsistent(model.goodScores_.size() >= 2 && std::ranges::is_sorted(model.goodScores_) &&
                    model.falseAlarmRate_ > 0);
  if (!saved.contains("region")) return model;
  const int rows = saved["region"].at("rows");
  const auto pixels = unpackArray<std::uint8_t>(saved["region"].at("pixels"));
  requireConsistent(rows > 0 && !pixels.empty() && std::ssize(pixels) <= kMostPixels && pixels.size() % rows == 0);
  model.region_ = cv::Mat(pixels).reshape(1, rows) != 0;
  return model;
}

}  // namespace lbpw
