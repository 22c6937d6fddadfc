#include "core/tasks/tally.hpp"

#include <limits>

#include "core/base/lists.hpp"
#include "core/dataset/labels/pixel_labels.hpp"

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

Tally tallyOfPixels(const cv::Mat& truth, const cv::Mat& found) {
  cv::Mat_<double> counts(kMostPixelClasses, kMostPixelClasses, 0.0);
  for (int y = 0; y < truth.rows; ++y) {
    const std::uint8_t* rows = truth.ptr(y);
    const std::uint8_t* columns = found.ptr(y);
    for (int x = 0; x < truth.cols; ++x) {
      if (std::max(rows[x], columns[x]) < kMostPixelClasses) ++counts(rows[x], columns[x]);
    }
  }
  Tally tally;
  for (auto count = counts.begin(); count != counts.end(); ++count) {
    if (*count > 0) tally.push_back({count.pos().y, float(count.pos().x), *count});
  }
  return tally;
}

std::optional<double> accuracyOf(const Tally& tally) {
  double right = 0, all = 0;
  for (const auto& [truth, answer, count] : tally) {
    right += truth == int(answer) ? count : 0;
    all += count;
  }
  return all > 0 ? std::optional(right / all) : std::nullopt;
}

std::optional<double> shareOf(const Tally& tally, int truth, int answer) {
  Tally own;
  for (const Cases& cases : tally) {
    if (cases.truth == truth) own.push_back({answer, cases.answer, cases.count});
  }
  return accuracyOf(own);
}

std::vector<std::optional<double>> iousOf(const Tally& tally, int classCount) {
  std::vector<double> both(classCount), inTruth(classCount), onlyFound(classCount);
  for (const auto& [truth, answer, count] : tally) {
    inTruth[truth] += count;
    (truth == int(answer) ? both : onlyFound)[int(answer)] += count;
  }
  std::vector<std::optional<double>> ious(classCount);
  for (int label = 0; label < classCount; ++label) {
    if (inTruth[label] > 0) ious[label] = both[label] / (inTruth[label] + onlyFound[label]);
  }
  return ious;
}

std::optional<double> meanIouOf(const Tally& tally) { return meanOfPresent(iousOf(tally, kMostPixelClasses)); }

DetectionCurve curveOf(const Tally& tally) {
  return detectionCurve(mapped(tally, [](const Cases& some) {
    return ScoredCases{some.answer, some.truth != 0 ? some.count : 0, some.truth == 0 ? some.count : 0};
  }));
}

std::optional<double> aurocOf(const Tally& tally) {
  const DetectionCurve curve = curveOf(tally);
  return curve.points.empty() ? std::nullopt : std::optional(curve.areaUnderRoc);
}

std::optional<double> meanOfPresent(const std::vector<std::optional<double>>& values) {
  double sum = 0;
  int count = 0;
  for (const std::optional<double>& value : values) {
    sum += value.value_or(0);
    count += value ? 1 : 0;
  }
  return count > 0 ? std::optional(sum / count) : std::nullopt;
}

}  // namespace lbpw
