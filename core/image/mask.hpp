#pragma once

#include <opencv2/core.hpp>
#include <optional>

namespace lbpw {

// A mask is CV_8UC1, 255 where a pixel counts and 0 elsewhere. An empty one counts every pixel.

/// Where any channel of `marks` is not 0.
cv::Mat maskOfNonZero(const cv::Mat& marks);

/// The pixels that count in both.
cv::Mat intersectMasks(const cv::Mat& a, const cv::Mat& b);

inline bool countsNoPixel(const cv::Mat& mask) { return !mask.empty() && cv::countNonZero(mask) == 0; }

/// `mask`, or an empty one if it counts every pixel.
cv::Mat unlessFull(const cv::Mat& mask);

/// The pixels that hold a measurement: finite in every band, and not `noData`. With `findFill`, also not what a
/// program has filled gaps with and never declared: 1e30 and beyond, or a marker such as −9999 far from all else.
cv::Mat measuredPixels(const cv::Mat& pixels, std::optional<double> noData, bool findFill = true);

/// A copy in which each pixel outside the mask has the value of the nearest inside, so that no filter can see it.
cv::Mat filledOutside(const cv::Mat& pixels, const cv::Mat& mask);

}  // namespace lbpw
