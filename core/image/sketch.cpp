#include "core/image/sketch.hpp"

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/image/picture.hpp"

namespace lbpw {

Sketch sketchOf(const cv::Mat& grey, const cv::Mat& mask) {
  constexpr int kSide = Sketch::kSide;
  cv::Mat small = grey;
  if (!mask.empty()) {
    small = cv::Mat(grey.size(), grey.type(), cv::mean(grey, mask));
    grey.copyTo(small, mask);
  }
  // Halving is many times faster than averaging over areas of any size.
  while (std::min(small.cols, small.rows) >= 2 * kSide) {
    const cv::Size half = small.size() / 2;
    cv::resize(small(cv::Rect({}, half * 2)), small, half, 0, 0, cv::INTER_AREA);
  }
  cv::Mat square;
  small.convertTo(square, CV_32F);
  const bool shrinks = std::min(small.cols, small.rows) >= kSide;
  cv::resize(square, square, {kSide, kSide}, 0, 0, shrinks ? cv::INTER_AREA : cv::INTER_LINEAR);
  cv::GaussianBlur(square, square, {5, 5}, 1);

  const auto [darkest, brightest] = rangeOf(square);
  constexpr double kRounding = 1e-5;
  if (!(brightest - darkest > kRounding * std::abs(brightest)) || !std::isfinite(brightest - darkest)) return {};
  Sketch sketch{.black = darkest, .step = (brightest - darkest) / 255};
  square.convertTo(sketch.levels, CV_8U, 1 / sketch.step, -darkest / sketch.step);
  return sketch;
}

Sketch sketchOfClip(const cv::Mat& first, const cv::Mat& last, const cv::Mat& mask) {
  cv::Mat change;
  cv::subtract(last, first, change, cv::noArray(), CV_32F);
  return sketchOf(change, mask);
}

}  // namespace lbpw
