#include "core/analysis/correlation.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "core/select/entropy.hpp"

namespace lbpw {
namespace {

/// The variance of the transformed value is `spread` / (n − 3).
Correlation correlate(const std::vector<double>& x, const std::vector<double>& y, double spread) {
  if (x.empty()) return {};
  const auto count = double(x.size());
  const cv::Mat centredX = cv::Mat(x) - cv::mean(x);
  const cv::Mat centredY = cv::Mat(y) - cv::mean(y);
  if (std::min(cv::norm(centredX), cv::norm(centredY)) <= std::sqrt(count) * kScoreTolerance) return {};
  const double r = std::clamp(centredX.dot(centredY) / (cv::norm(centredX) * cv::norm(centredY)), -1.0, 1.0);
  if (count <= 3) return {r};
  const double half = 1.96 * std::sqrt(spread / (count - 3));
  return {r, {std::tanh(std::atanh(r) - half), std::tanh(std::atanh(r) + half)}};
}

std::vector<double> meanRanks(std::vector<double> values) {
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  for (double& value : values) {
    const auto [first, end] = std::equal_range(sorted.begin(), sorted.end(), value);
    value = double(first - sorted.begin()) + double(end - first - 1) / 2;
  }
  return values;
}

}  // namespace

Correlation linearCorrelation(const std::vector<double>& x, const std::vector<double>& y) { return correlate(x, y, 1); }

Correlation rankCorrelation(const std::vector<double>& x, const std::vector<double>& y) {
  constexpr double kSpreadOfRanks = 1.06;
  return correlate(meanRanks(x), meanRanks(y), kSpreadOfRanks);
}

}  // namespace lbpw
