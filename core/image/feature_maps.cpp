#include "core/image/feature_maps.hpp"

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/base/parallel.hpp"

namespace lbpw {

int gaussianReach(double sigma) { return int(std::ceil(2.5 * sigma)); }

cv::Mat blurred(const cv::Mat& plane, double sigma) {
  if (sigma <= 0) return plane;
  const int side = 2 * gaussianReach(sigma) + 1;
  cv::Mat result;
  cv::GaussianBlur(plane, result, {side, side}, sigma, sigma, cv::BORDER_REFLECT | cv::BORDER_ISOLATED);
  return result;
}

FeatureMaps blurred(const FeatureMaps& planes, double sigma) {
  FeatureMaps result(planes.size());
  parallelFor(planes.size(), {}, [&](std::size_t index) { result[index] = blurred(planes[index], sigma); });
  return result;
}

cv::Mat resampled(const cv::Mat& plane, cv::Size size) {
  if (plane.size() == size) return plane;
  // Halving has a vector path in OpenCV, and other factors have none.
  if (plane.cols > 2 * size.width && plane.size() == size * 4) return resampled(resampled(plane, size * 2), size);
  cv::Mat result;
  cv::resize(plane, result, size, 0, 0, size.width < plane.cols ? cv::INTER_AREA : cv::INTER_LINEAR);
  return result;
}

FeatureMaps resampled(const FeatureMaps& planes, cv::Size size) {
  FeatureMaps result(planes.size());
  parallelFor(planes.size(), {}, [&](std::size_t index) { result[index] = resampled(planes[index], size); });
  return result;
}

void softmax(FeatureMaps& scores) {
  constexpr float kLeastExponent = -40;  // Denormal numbers would slow every later filter down.
  cv::Mat highest = scores.front().clone();
  for (const cv::Mat& score : scores) cv::max(highest, score, highest);
  cv::Mat total = cv::Mat::zeros(highest.size(), CV_32F);
  for (cv::Mat& score : scores) {
    cv::exp(cv::max(score - highest, kLeastExponent), score);
    total += score;
  }
  for (cv::Mat& score : scores) score /= total;
}

cv::Mat rowsAt(const FeatureMaps& planes, std::span<const cv::Point> cells) {
  cv::Mat_<float> rows(int(cells.size()), int(planes.size()));
  for (int column = 0; column < rows.cols; ++column) {
    for (int row = 0; row < rows.rows; ++row) rows(row, column) = planes[column].at<float>(cells[row]);
  }
  return rows;
}

}  // namespace lbpw
