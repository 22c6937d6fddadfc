#include "core/image/coding.hpp"

#include <cfloat>

#include "core/base/error.hpp"

namespace lbpw {
namespace {

/// Whether `holds` is true of every strip of rows. Most frames that fail do so in the first, and cost next to nothing.
template <class Predicate>
bool everyStrip(const cv::Mat& frame, const Predicate& holds) {
  const int height = std::max(1, 8192 / frame.cols);
  for (int y = 0; y < frame.rows; y += height) {
    if (!holds(cv::Range(y, std::min(y + height, frame.rows)))) return false;
  }
  return true;
}

std::optional<cv::Mat> asBytes(const cv::Mat& frame, double unit) {
  if (frame.depth() == CV_8U) return frame;
  // Two ways of dividing by 255 differ in the last place of a float.
  const double tolerance = unit < 1 ? 2 * FLT_EPSILON : 0;
  cv::Mat bytes(frame.size(), CV_8UC(frame.channels()));
  cv::Mat restored;
  const bool exact = everyStrip(frame, [&](const cv::Range& rows) {
    frame.rowRange(rows).convertTo(bytes.rowRange(rows), CV_8U, 1 / unit);
    bytes.rowRange(rows).convertTo(restored, frame.depth(), unit);
    return cv::norm(restored, frame.rowRange(rows), cv::NORM_INF) <= tolerance;
  });
  return exact ? std::optional(bytes) : std::nullopt;
}

}  // namespace

double unitOf(PixelCoding coding) {
  constexpr double kUnits[] = {1.0 / 255, 1, 257, 256, 1, 1};
  return kUnits[int(coding)];
}

std::optional<cv::Mat> recode(const cv::Mat& frame, PixelCoding coding) {
  if (coding == PixelCoding::Words) return frame.depth() == CV_16U ? std::optional(frame) : std::nullopt;
  if (coding == PixelCoding::Floats) return frame.depth() == CV_32F ? std::optional(frame) : std::nullopt;
  // Low 16-bit values may be a dark shot from a deep camera, so the white level decides what they mean.
  if (frame.depth() == CV_16U && unitOf(coding) <= 1) return std::nullopt;
  return asBytes(frame, unitOf(coding));
}

cv::Mat recodeWithFirstFit(const cv::Mat& frame, PixelCoding& coding) {
  for (;; coding = PixelCoding(int(coding) + 1)) {
    if (const std::optional<cv::Mat> recoded = recode(frame, coding)) return *recoded;
    if (coding == PixelCoding::Floats) throw Error("Its frames differ in depth.");
  }
}

}  // namespace lbpw
