#include "core/tasks/inspect/threshold.hpp"

#include <algorithm>
#include <cmath>

namespace lbpw {
namespace {

/// How many of `count` good scores may lie above a threshold that exceeds `rate` with a chance of `mostRisk`: a
/// one-sided tolerance limit, which assumes nothing of their distribution. 0 where there are too few for that.
std::size_t toleratedAbove(std::size_t count, double rate, double mostRisk) {
  double logChance = double(count) * std::log1p(-rate);
  double risk = std::exp(logChance);
  std::size_t above = 0;
  for (; above + 1 < count; ++above) {
    logChance += std::log(double(count - above) / double(above + 1) * rate / (1 - rate));
    if ((risk += std::exp(logChance)) > mostRisk) break;
  }
  return above;
}

double rankedThreshold(std::span<const float> scores, double rate, double risk) {
  constexpr double kLeastTail = 0.5;
  const std::size_t count = scores.size();
  const auto gaps = double(count + 1);
  if (gaps * rate >= 1 - 1e-9) return scores[count - 1 - toleratedAbove(count, rate, risk)];
  const std::span upper = scores.subspan((count - 1) / 2);
  double tail = 0;
  for (const float score : upper) tail += (score - upper.front()) / double(upper.size() - 1);
  return scores.back() - std::max(tail, kLeastTail) * std::log(gaps * rate);
}

double logNormalThreshold(std::span<const float> scores, double rate) {
  constexpr double kUsualWeight = 6;  // As of so many images.
  const auto logOf = [](float score) { return std::log(std::max(score, 0.1F)); };
  const auto count = double(scores.size());
  const double centre = (logOf(scores[scores.size() / 2]) + logOf(scores[(scores.size() - 1) / 2])) / 2;
  // Good scores usually spread by 18%, and low ones by no less than 1.2.
  const double usualSpread = std::clamp(1.2 / std::exp(centre), 0.18, 0.6);
  double squares = kUsualWeight * usualSpread * usualSpread;
  for (const float score : scores) squares += std::pow(logOf(score) - centre, 2);
  // The logistic distribution is near the normal one, with the slightly heavier tail that few images call for.
  const double deviations = std::log((1 - rate) / rate) / 1.7;
  return std::exp(centre + deviations * std::sqrt(squares / (kUsualWeight + count - 1)));
}

}  // namespace

double thresholdFor(std::span<const float> goodScores, double rate) {
  constexpr std::size_t kFewestToRank = 19;
  return goodScores.size() < kFewestToRank ? logNormalThreshold(goodScores, rate)
                                           : rankedThreshold(goodScores, rate, 0.3);
}

double earlyThresholdFor(std::span<const float> goodScores, double rate) {
  return rankedThreshold(goodScores, rate, 0.1);
}

}  // namespace lbpw
