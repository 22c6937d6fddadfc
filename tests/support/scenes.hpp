#pragma once

#include <opencv2/imgproc.hpp>

#include "core/dataset/labelled_arrays.hpp"
#include "core/evaluation/preset.hpp"
#include "core/evaluation/runner.hpp"

namespace lbpw::testing {

/// Noise that is drawn out along one axis, or along neither: textures of one mean and nearly one variance.
inline cv::Mat streaks(cv::Size size, cv::Size streak, int seed) {
  cv::Mat noise(size, CV_32F);
  cv::RNG(seed + 1).fill(noise, cv::RNG::NORMAL, 0, 1);
  cv::blur(noise, noise, streak);
  noise.convertTo(noise, CV_8U, 20 * std::sqrt(streak.area()), 120);
  return noise;
}

/// A mask of values: 7 in a disc, and 0 around it.
inline cv::Mat discMask(cv::Size size) {
  cv::Mat mask = cv::Mat::zeros(size, CV_8U);
  cv::circle(mask, {size.width / 2, size.height / 2}, std::min(size.width, size.height) / 3, 7, cv::FILLED);
  return mask;
}

/// Sets to 1 the pixels whose middles lie in an ellipse with these whole `axes`, turned anticlockwise. Lengths are in
/// the unit of `pixel`.
inline void drawEllipse(cv::Mat1b& labels, cv::Point2d centre, cv::Size2d axes, double degrees,
                        cv::Size2d pixel = {1, 1}) {
  const cv::Point2d along(std::cos(degrees * CV_PI / 180), -std::sin(degrees * CV_PI / 180));
  const double reach = std::max(axes.width, axes.height) / 2;
  for (int y = 0; y < labels.rows; ++y) {
    for (int x = std::max(0, int((centre.x - reach) / pixel.width)); x < labels.cols; ++x) {
      const cv::Point2d offset = cv::Point2d(x * pixel.width, y * pixel.height) - centre;
      if (offset.x > reach) break;
      if (std::hypot(offset.dot(along) / axes.width, offset.cross(along) / axes.height) <= 0.5) labels(y, x) = 1;
    }
  }
}

inline cv::Mat twoTextures(const cv::Mat& mask, int seed) {
  cv::Mat image = streaks(mask.size(), {4, 1}, seed);
  streaks(mask.size(), {1, 4}, seed + 100).copyTo(image, mask);
  return image;
}

inline Experiment experimentFor(TaskKind task) { return defaultExperiment(MediaKind::Image, {}, task); }

inline double agreement(const cv::Mat& a, const cv::Mat& b) {
  return double(cv::countNonZero(a == b)) / double(a.total());
}

}  // namespace lbpw::testing
