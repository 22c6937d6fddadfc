#include "core/image/mask.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <opencv2/imgproc.hpp>

#include "core/image/picture.hpp"

namespace lbpw {
namespace {

/// Folds a mask with one column for each value into one with a column for each pixel.
cv::Mat acrossBands(const cv::Mat& ofValues, const cv::Mat& pixels, cv::ReduceTypes fold) {
  if (pixels.channels() == 1) return ofValues;
  cv::Mat ofPixels;
  cv::reduce(ofValues.reshape(1, int(pixels.total())), ofPixels, 1, fold);
  return ofPixels.reshape(1, pixels.rows);
}

/// Takes a marker for gaps out of `sound`, which is a mask of the values.
void dropUndeclaredFill(const cv::Mat& values, cv::Mat& sound) {
  constexpr std::array kMarkers{-999.0, -9999.0, -32767.0, -32768.0, -99999.0, -999999.0};
  const PixelRange ends = rangeOf(values, unlessFull(sound));
  for (const double end : {ends.black, ends.white}) {
    if (std::abs(end) < 1e9 && std::ranges::count(kMarkers, end) == 0) continue;
    const cv::Mat others = sound & (values != end);
    const auto [least, greatest] = rangeOf(values, others);
    if (greatest > least && std::max(least - end, end - greatest) > 3 * (greatest - least)) sound = others;
  }
}

}  // namespace

cv::Mat maskOfNonZero(const cv::Mat& marks) { return acrossBands(marks.reshape(1) != 0, marks, cv::REDUCE_MAX); }

cv::Mat intersectMasks(const cv::Mat& a, const cv::Mat& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  return a & b;
}

cv::Mat unlessFull(const cv::Mat& mask) {
  return mask.empty() || std::size_t(cv::countNonZero(mask)) == mask.total() ? cv::Mat() : mask;
}

cv::Mat measuredPixels(const cv::Mat& pixels, std::optional<double> noData, bool findFill) {
  const cv::Mat values = pixels.reshape(1);
  cv::Mat mask;
  if (pixels.depth() > CV_16U) {
    const double greatest = findFill ? 0.99e30 : FLT_MAX;
    cv::Mat sound = cv::abs(values) <= greatest;
    if (findFill && !noData) dropUndeclaredFill(values, sound);
    if (!unlessFull(sound).empty()) mask = acrossBands(sound, pixels, cv::REDUCE_MIN);
  }
  if (noData && std::isfinite(*noData)) {
    // Black and white are also what one band of a sound pixel may be, so they must fill all bands to be no data.
    const bool couldBeData = *noData == 0 || pixels.depth() == CV_8U;
    mask = intersectMasks(mask, acrossBands(values != *noData, pixels, couldBeData ? cv::REDUCE_MAX : cv::REDUCE_MIN));
  }
  return unlessFull(mask);
}

cv::Mat filledOutside(const cv::Mat& pixels, const cv::Mat& mask) {
  if (mask.empty()) return pixels;
  // The labels number the pixels inside from 1, row by row.
  cv::Mat distances;
  cv::Mat1i nearest;
  cv::distanceTransform(~mask, distances, nearest, cv::DIST_L2, cv::DIST_MASK_5, cv::DIST_LABEL_PIXEL);
  distances.release();
  std::vector<cv::Point> inside;
  cv::findNonZero(mask, inside);
  cv::Mat filled = pixels.clone();
  for (int y = 0; y < pixels.rows; ++y) {
    for (int x = 0; x < pixels.cols; ++x) {
      if (mask.ptr(y)[x] != 0) continue;
      // OpenCV leaves 0 where the distance is beyond its range of some thousands of pixels.
      const cv::Point from = inside[std::max(nearest(y, x), 1) - 1];
      std::memcpy(filled.ptr(y, x), pixels.ptr(from.y, from.x), pixels.elemSize());
    }
  }
  return filled;
}

}  // namespace lbpw
