#pragma once

#include <opencv2/core.hpp>
#include <span>
#include <vector>

namespace lbpw {

/// One number for each cell of a grid, several times over: continuous CV_32FC1 images of one size.
using FeatureMaps = std::vector<cv::Mat>;

/// A Gaussian blur that reaches `gaussianReach(sigma)` cells; none for σ = 0.
cv::Mat blurred(const cv::Mat& plane, double sigma);
FeatureMaps blurred(const FeatureMaps& planes, double sigma);
int gaussianReach(double sigma);

/// Averages blocks to shrink, and interpolates to grow.
cv::Mat resampled(const cv::Mat& plane, cv::Size size);
FeatureMaps resampled(const FeatureMaps& planes, cv::Size size);

/// Turns scores into probabilities, in place.
void softmax(FeatureMaps& scores);

/// CV_32F: a row for each of `cells` and a column for each plane.
cv::Mat rowsAt(const FeatureMaps& planes, std::span<const cv::Point> cells);

inline void append(FeatureMaps& planes, const FeatureMaps& more) {
  planes.insert(planes.end(), more.begin(), more.end());
}

}  // namespace lbpw
