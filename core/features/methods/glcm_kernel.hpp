#pragma once

#include <array>
#include <opencv2/core/mat.hpp>

namespace lbpw {

/// For each of two offsets, how often a pixel of `area` has level i and the pixel at that offset level j: CV_32SC1,
/// `side` × `side`. `levels` is CV_16UC1, holds values below `side`, and reaches as far beyond `area` as the offsets.
std::array<cv::Mat, 2> cooccurrences(const cv::Mat& levels, const cv::Rect& area, int side,
                                     const std::array<cv::Point, 2>& offsets);

}  // namespace lbpw
