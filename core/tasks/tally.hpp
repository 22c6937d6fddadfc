#pragma once

#include <opencv2/core.hpp>
#include <optional>
#include <vector>

namespace lbpw {

/// A detector's score, higher for more likely positive, with the number of cases of each kind that got it.
struct ScoredCases {
  float score = 0;
  double positives = 0;
  double negatives = 0;
};

/// What calling every case positive that scores at least `threshold` gives.
struct OperatingPoint {
  double threshold = 0;
  double recall = 0;  ///< The true positive rate.
  double falsePositiveRate = 0;
  double precision = 1;
};

/// The ROC and precision–recall curves of one detector.
struct DetectionCurve {
  std::vector<OperatingPoint> points;  ///< From the strictest to the laxest. Empty unless both kinds of case occur.
  double areaUnderRoc = 0;             ///< Ties count half.
  double averagePrecision = 0;         ///< The sum of each step in recall times the precision there.
};

/// The areas are exact. Points are kept where either rate has moved by `resolution`, so there are about 2 / that many.
DetectionCurve detectionCurve(std::vector<ScoredCases> cases, double resolution = 0.002);

/// So many samples or pixels of one true class got one answer: a class, or a detector's score.
struct Cases {
  int truth = 0;
  float answer = 0;
  double count = 1;
  bool operator==(const Cases&) const = default;
};

/// Tallies add by being joined, and every metric is a function of one. A metric is absent where it has no cases.
using Tally = std::vector<Cases>;

/// Of the pixels that have a class in both CV_8UC1 images.
Tally tallyOfPixels(const cv::Mat& truth, const cv::Mat& found);

std::optional<double> accuracyOf(const Tally& tally);
/// The share of a class's cases that were given the class `answer`.
std::optional<double> shareOf(const Tally& tally, int truth, int answer);
/// Intersection over union for each class below `classCount`; none for a class without true cases.
std::vector<std::optional<double>> iousOf(const Tally& tally, int classCount);
/// Over the classes that have true cases.
std::optional<double> meanIouOf(const Tally& tally);
/// Of scores, where the true class 0 is negative.
DetectionCurve curveOf(const Tally& tally);
std::optional<double> aurocOf(const Tally& tally);

std::optional<double> meanOfPresent(const std::vector<std::optional<double>>& values);

}  // namespace lbpw
