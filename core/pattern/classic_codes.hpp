#pragma once

#include <opencv2/core.hpp>
#include <vector>

#include "core/base/job.hpp"

namespace lbpw {

/// scikit-image's methods "default", "ror", "uniform", "nri_uniform" and "var".
enum class ClassicMethod { Plain, LeastRotation, Uniform, UniformWithPosition, Variance };

/// Fills `codes`, continuous doubles of the grey image's size, with what scikit-image's `local_binary_pattern` gives
/// for a ring through `points`. Pixels past the edges are 0. A `Probe` has exact weights, so that ties fall alike in
/// every direction; here they must fall as the rounding of doubles has it, and that depends on the pixel's coordinates.
void classicCodes(const cv::Mat& image, const std::vector<cv::Point2d>& points, ClassicMethod method, cv::Mat codes,
                  const Job& job = {});

}  // namespace lbpw
