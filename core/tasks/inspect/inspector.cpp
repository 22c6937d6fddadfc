#include "core/tasks/inspect/inspector.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/base/json_arrays.hpp"
#include "core/base/number_text.hpp"
#include "core/base/parallel.hpp"
#include "core/features/dense/filter_bank.hpp"
#include "core/image/picture.hpp"

namespace lbpw {

namespace {

/// How many of `count` good scores may lie above a threshold that keeps to `rate` with 90% confidence: a one-sided
/// tolerance limit, which assumes nothing of their distribution. 0 where there are too few for that.
std::size_t toleratedAbove(std::size_t count, double rate) {
  constexpr double kRisk = 0.1;
  double logChance = double(count) * std::log1p(-rate);
  double risk = std::exp(logChance);
  std::size_t above = 0;
  for (; above + 1 < count; ++above) {
    logChance += std::log(double(count - above) / double(above + 1) * rate / (1 - rate));
    if ((risk += std::exp(logChance)) > kRisk) break;
  }
  return above;
}

}  // namespace

void validateFalseAlarmRate(double rate) {
  if (!(rate > 0 && rate <= 0.5)) throw Error("A false-alarm rate lies above 0% and is at most 50%.");
}

std::vector<Defect> defectsIn(const cv::Mat& map, double threshold) {
  // A defect that only just crosses the threshold is larger than the part that does.
  const cv::Mat over = map > threshold - 0.2 * std::abs(threshold);
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(over, outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  std::vector<Defect> defects(outlines.size());
  for (int index = 0; index < int(defects.size()); ++index) {
    Defect& defect = defects[index] = {outlines[index], cv::boundingRect(outlines[index])};
    cv::Mat inside = cv::Mat::zeros(defect.box.size(), CV_8U);
    cv::fillPoly(inside, std::vector{defect.outline}, 255, cv::LINE_8, 0, -defect.box.tl());
    inside &= over(defect.box);
    defect.area = cv::countNonZero(inside);
    cv::minMaxLoc(map(defect.box), nullptr, &defect.peak, nullptr, nullptr, inside);
  }
  std::erase_if(defects, [&](const Defect& defect) { return defect.peak <= threshold; });
  std::ranges::stable_sort(defects, std::greater(), &Defect::peak);
  return defects;
}

int defectArea(const std::vector<Defect>& defects) {
  int area = 0;
  for (const Defect& defect : defects) area += defect.area;
  return area;
}

Inspector::SurfaceScores Inspector::scoreWith(std::span<const BoostedTrees> ensembles, const Picture& levelledPicture,
                                              const Job& job) const {
  // Trees cannot tell a gross defect from a plain one; the distance from good cells can.
  constexpr double kNoveltyWeight = 3;
  SurfaceScores found{cv::Mat(sizeOf(levelledPicture), CV_32F)};
  cv::Mat someScores;
  found.overall = features_.forEachTile(levelledPicture, job, [&](const SurfaceTile& part) {
    cv::Mat scores;
    cv::log(SurfaceFeatures::noveltyIn(part.features) / usualNovelty_ + 1, scores);
    scores *= kNoveltyWeight;
    for (const BoostedTrees& trees : ensembles) scores += trees.scores(part.features).back() / double(ensembles.size());
    scores = blurred(scores, 1);
    someScores.push_back(someRows({scores}, part.counted));
    resampled(scores, part.tile.outer.size())(part.tile.coreInOuter()).copyTo(found.map(part.tile.core));
  });
  // A new batch looks a little strange everywhere, and that is no defect.
  found.map = cv::max(found.map - baselineIn(someScores, 0).median, kUninspectedScore + 1);
  return found;
}

Inspection Inspector::inspect(const Picture& picture, const Job& job) const {
  constexpr double kStrangenessWeight = 40;
  const SerialBlas serial;
  const Picture prepared = levelled(picture, region_);
  auto [map, overall] = scoreWith(ensembles_, prepared, job);
  // A blank picture, or one of another material, is even throughout and has no place that stands out.
  float beyond = 0;
  for (std::size_t at = 0; at < overall.size(); ++at) {
    beyond = std::max({beyond, leastOverall_[at] - overall[at], overall[at] - mostOverall_[at]});
  }
  if (beyond > 1) map += kStrangenessWeight * (beyond - 1);
  if (!prepared.mask.empty()) map.setTo(kUninspectedScore, ~prepared.mask);
  Inspection found{0, map};
  cv::minMaxLoc(map, nullptr, &found.score);
  return found;
}

Inspector Inspector::withFalseAlarmRate(double rate) const {
  validateFalseAlarmRate(rate);
  Inspector changed = *this;
  changed.falseAlarmRate_ = rate;
  const std::size_t count = goodScores_.size();
  const auto gaps = double(count + 1);
  if (gaps * rate >= 1 - 1e-9) {
    changed.threshold_ = goodScores_[count - 1 - toleratedAbove(count, rate)];
    return changed;
  }
  // Beyond the highest, the scores are taken to thin out exponentially, as those above the median do.
  constexpr double kLeastTail = 0.5;
  const std::span upper = std::span(goodScores_).subspan((goodScores_.size() - 1) / 2);
  double tail = 0;
  for (const float score : upper) tail += (score - upper.front()) / double(upper.size() - 1);
  changed.threshold_ = goodScores_.back() - std::max(tail, kLeastTail) * std::log(gaps * rate);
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

std::vector<std::string> Inspector::warnings() const {
  const auto needed = std::size_t(std::ceil(1 / falseAlarmRate_ - 1 - 1e-9));
  std::vector<std::string> all = trainingWarnings_;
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
  return changed;
}

nlohmann::json Inspector::summary() const {
  nlohmann::json json = summaryWith(codes());
  json.update({{"threshold", threshold_}, {"false_alarm_rate", falseAlarmRate_}, {"good_scores", goodScores_}});
  return json;
}

nlohmann::json Inspector::save() const {
  nlohmann::json saved = saveRecord();
  saved.update({{"features", features_.save()},
                {"usual_novelty", usualNovelty_},
                {"least_overall", leastOverall_},
                {"most_overall", mostOverall_},
                {"good_scores", packArray(goodScores_)},
                {"false_alarm_rate", falseAlarmRate_},
                {"threshold", threshold_}});
  for (const BoostedTrees& trees : ensembles_) saved["forests"].push_back(trees.save());
  if (!region_.empty()) {
    saved["region"] = {{"rows", region_.rows}, {"pixels", packArray(std::span(region_.data, region_.total()))}};
  }
  return saved;
}

Inspector Inspector::restore(const nlohmann::json& saved) {
  Inspector model;
  model.features_ = SurfaceFeatures::restore(saved.at("features"));
  model.restoreRecord(saved, TaskKind::Inspect, model.features_.bandCount());
  for (const nlohmann::json& trees : saved.at("forests")) {
    model.ensembles_.push_back(BoostedTrees::restore(trees, model.features_.count(), 2));
  }
  model.usualNovelty_ = saved.at("usual_novelty");
  saved.at("least_overall").get_to(model.leastOverall_);
  saved.at("most_overall").get_to(model.mostOverall_);
  const std::size_t overall = kEnergyScales + model.features_.bandCount();
  requireConsistent(model.leastOverall_.size() == overall && model.mostOverall_.size() == overall);
  model.goodScores_ = unpackArray<float>(saved.at("good_scores"));
  model.falseAlarmRate_ = saved.at("false_alarm_rate");
  model.threshold_ = saved.at("threshold");
  requireConsistent(!model.ensembles_.empty() && model.usualNovelty_ > 0 && model.goodScores_.size() >= 2 &&
                    std::ranges::is_sorted(model.goodScores_) && model.falseAlarmRate_ > 0);
  if (!saved.contains("region")) return model;
  const int rows = saved["region"].at("rows");
  const auto pixels = unpackArray<std::uint8_t>(saved["region"].at("pixels"));
  requireConsistent(rows > 0 && !pixels.empty() && std::ssize(pixels) <= kMostPixels && pixels.size() % rows == 0);
  model.region_ = cv::Mat(pixels).reshape(1, rows) != 0;
  return model;
}

}  // namespace lbpw
