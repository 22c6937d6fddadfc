#pragma once

#include "core/features/method.hpp"

namespace lbpw {

/// A few statistics of an image at each of some scales and in each of some directions.
struct DirectionalMeasures {
  int scales = 0;
  int directions = 0;
  int statistics = 0;
  int leastSide = kLeastSide;
  /// CV_64FC1: a column for each statistic, and a row for each direction of each scale in turn.
  std::function<cv::Mat(const Picture&, const Job&)> measure;
};

/// Completes the declaration of such a method with the parameters `directions` and `standardise`, `needs` and
/// `restore`.
Method directionalMethod(Method method, const std::function<DirectionalMeasures(const Arguments&)>& measuresOf);

}  // namespace lbpw
