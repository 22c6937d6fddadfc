#include "core/tasks/inspect/threshold.hpp"

#include <algorithm>
#include <cmath>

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

double thresholdFor(std::span<const float> goodScores, double rate) {
  const std::size_t count = goodScores.size();
  const auto gaps = double(count + 1);
  if (gaps * rate >= 1 - 1e-9) return goodScores[count - 1 - toleratedAbove(count, rate)];
  // Beyond the highest, the scores are taken to thin out exponentially, as those above the median do.
  constexpr double kLeastTail = 0.5;
  const std::span upper = goodScores.subspan((count - 1) / 2);
  double tail = 0;
  for (const float score : upper) tail += (score - upper.front()) / double(upper.size() - 1);
  return goodScores.back() - std::max(tail, kLeastTail) * std::log(gaps * rate);
}

}  // namespace lbpw
