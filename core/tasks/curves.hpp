#pragma once

#include <cstddef>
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

}  // namespace lbpw
