#include "core/image/watershed.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/base/disjoint_sets.hpp"

namespace lbpw {
namespace {

/// Gives each pixel that is not 0 the number of the peak that it reaches by steepest ascent. Returns their heights.
std::vector<float> climbToPeaks(const cv::Mat1f& height, std::span<const NeighbourStep> steps, cv::Mat1i& numbers,
                                const Job& job) {
  std::vector<float> peaks{0};
  // Until a pixel knows its peak, it holds the complement of the index of the next pixel uphill.
  forEachNonZero(numbers, job, [&](cv::Point place, int) {
    float steepest = 0;
    std::optional<cv::Point> uphill;
    for (std::size_t way = 0; way < steps.size(); ++way) {
      const cv::Point next = place + steps[way].offset;
      if (numberAt(numbers, next) == 0) continue;
      const float slope = (height(next) - height(place)) * steps[way].nearness;
      if (slope > steepest || (slope == steepest && 2 * way >= steps.size()))
        std::tie(steepest, uphill) = std::pair(slope, next);
    }
    numbers(place) = uphill ? ~(uphill->y * numbers.cols + uphill->x) : int(peaks.size());
    if (!uphill) peaks.push_back(height(place));
  });
  int* const all = numbers[0];
  forEachNonZero(numbers, job, [&](cv::Point place, int peak) {
    while (peak < 0) peak = all[~peak];
    for (int* at = &numbers(place); *at < 0;) at = all + ~std::exchange(*at, peak);
  });
  return peaks;
}

}  // namespace

int splitAtNecks(const cv::Mat1f& distance, std::span<const NeighbourStep> steps, float margin, cv::Mat1i& numbers,
                 const Job& job) {
  constexpr float kWidestNeck = 0.85F;
  std::vector<float> peaks = climbToPeaks(distance, steps, numbers, job);

  struct Neck {
    float radius;
    int first, second;
  };
  std::vector<Neck> necks;
  forEachNonZero(numbers, job, [&](cv::Point place, int own) {
    for (const auto& [step, nearness] : steps.first(steps.size() / 2)) {
      const int other = numberAt(numbers, place + step);
      if (other == 0 || other == own) continue;
      if (necks.empty() || necks.back().first != own || necks.back().second != other) necks.push_back({0, own, other});
      necks.back().radius = std::max(necks.back().radius, std::min(distance(place), distance(place + step)));
    }
  });
  std::ranges::stable_sort(necks, std::greater(), &Neck::radius);
  DisjointSets parts(peaks.size());
  for (const auto& [radius, first, second] : necks) {
    const auto [lesser, greater] = std::minmax({peaks[parts.find(first)], peaks[parts.find(second)]});
    if (radius < std::min(kWidestNeck * lesser, lesser - margin)) continue;
    parts.join(first, second);
    peaks[parts.find(first)] = greater;
  }
  forEachNonZero(numbers, job, [&](cv::Point place, int peak) { numbers(place) = parts.find(peak); });
  return int(peaks.size());
}

}  // namespace lbpw
