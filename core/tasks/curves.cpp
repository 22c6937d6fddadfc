#include "core/tasks/curves.hpp"

#include <algorithm>
#include <functional>
#include <limits>

namespace lbpw {

DetectionCurve detectionCurve(std::vector<ScoredCases> cases, double resolution) {
  ScoredCases all;
  for (const ScoredCases& some : cases) {
    all.positives += some.positives;
    all.negatives += some.negatives;
  }
  if (all.positives == 0 || all.negatives == 0) return {};
  std::erase_if(cases, [](const ScoredCases& some) { return some.positives + some.negatives == 0; });
  std::ranges::sort(cases, std::greater(), &ScoredCases::score);

  OperatingPoint before{.threshold = std::numeric_limits<double>::infinity()};
  DetectionCurve curve{{before}};
  ScoredCases called;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    called.positives += cases[index].positives;
    called.negatives += cases[index].negatives;
    const bool last = index + 1 == cases.size();
    if (!last && cases[index + 1].score == cases[index].score) continue;
    const OperatingPoint point{cases[index].score, called.positives / all.positives, called.negatives / all.negatives,
                               called.positives / (called.positives + called.negatives)};
    curve.areaUnderRoc += (point.falsePositiveRate - before.falsePositiveRate) * (point.recall + before.recall) / 2;
    curve.averagePrecision += (point.recall - before.recall) * point.precision;
    before = point;
    const OperatingPoint& kept = curve.points.back();
    if (last || std::max(point.recall - kept.recall, point.falsePositiveRate - kept.falsePositiveRate) >= resolution) {
      curve.points.push_back(point);
    }
  }
  curve.points.front().precision = curve.points[1].precision;
  return curve;
}

}  // namespace lbpw
