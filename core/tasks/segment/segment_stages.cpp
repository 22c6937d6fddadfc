#include "core/tasks/segment/segment_stages.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/parallel.hpp"
#include "core/features/dense/filter_bank.hpp"
#include "core/features/dense/texture_codes.hpp"

namespace lbpw {

bool SegmentPlan::isValid() const {
  constexpr double kMostSmoothing = 64;
  return treeStages >= (texture ? 0 : 1) && treeStages <= 2 && std::ranges::count(kTextureWindows, window) == 1 &&
         smoothing >= 0 && smoothing <= kMostSmoothing;
}

std::vector<int> SegmentPlan::windows() const {
  if (!texture) return {};
  return treeStages == 0 ? std::vector{window} : std::vector(kTextureWindows.begin(), kTextureWindows.end());
}

int SegmentPlan::reach() const {
  constexpr int kContextReach = 64;
  constexpr int kInterpolationReach = 12;
  const int features = treeStages > 0 ? kFilterReach : kCodeReach + gaussianReach(windowSigma(window));
  return features + (treeStages > 1 ? kContextReach : 0) + gaussianReach(smoothing) + kInterpolationReach;
}

std::string SegmentPlan::text() const {
  std::string steps = fmt::format("texture in windows of {} pixels", window * CellHistograms::kCell);
  if (treeStages > 0) steps = fmt::format("trees on {}filters", texture ? "texture and " : "");
  if (treeStages > 1) steps += ", with context";
  return smoothing > 0 ? fmt::format("{}, smoothed with σ = {:.0f}", steps, smoothing) : steps;
}

double windowSigma(int window) { return 0.3 * window * CellHistograms::kCell; }

FeatureMaps textureProbabilities(const CellHistograms& cells, const cv::Mat& discriminants,
                                 std::span<const int> windows) {
  // Neighbouring bins are far from independent, so a discriminant overstates its evidence.
  constexpr double kTemperature = 4;
  const cv::Mat tempered = discriminants / kTemperature;
  FeatureMaps planes = cells.project(tempered.colRange(0, cells.bins()));
  const int classCount = discriminants.rows / int(windows.size());
  parallelFor(windows.size(), {}, [&](std::size_t index) {
    const int first = int(index) * classCount;
    FeatureMaps scores(planes.begin() + first, planes.begin() + first + classCount);
    scores = blurred(scores, windowSigma(windows[index]) / CellHistograms::kCell);
    for (int label = 0; label < classCount; ++label) scores[label] += tempered.at<float>(first + label, cells.bins());
    softmax(scores);
    std::ranges::copy(scores, planes.begin() + first);
  });
  return planes;
}

FeatureMaps treeFeatures(FeatureMaps filters, const FeatureMaps& textureProbabilities) {
  append(filters, resampled(textureProbabilities, filters.front().size()));
  return filters;
}

FeatureMaps smoothedBy(const FeatureMaps& probabilities, double smoothing, cv::Size picture) {
  return blurred(probabilities, smoothing * probabilities.front().cols / picture.width);
}

FeatureMaps contextOf(const FeatureMaps& probabilities) {
  const cv::Size grid = probabilities.front().size();
  const FeatureMaps halved = resampled(probabilities, grid / 2);
  FeatureMaps context = probabilities;
  append(context, blurred(probabilities, 1.5));
  append(context, resampled(blurred(halved, 2), grid));
  append(context, resampled(blurred(halved, 5), grid));
  return context;
}

FeatureMaps throughTrees(std::span<const BoostedTrees> stages, FeatureMaps features) {
  FeatureMaps found;
  for (const BoostedTrees& stage : stages) {
    if (!found.empty()) append(features, contextOf(found));
    found = stage.probabilities(features);
  }
  return found;
}

}  // namespace lbpw
