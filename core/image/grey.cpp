#include "core/image/grey.hpp"

#include <cfloat>
#include <opencv2/imgproc.hpp>

#include "core/base/error.hpp"

namespace lbpw {
namespace {

/// Whether `holds` is true of every band of rows. Most frames that fail do so in the first, and cost next to nothing.
template <class Predicate>
bool everyBand(const cv::Mat& frame, const Predicate& holds) {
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
  const bool exact = everyBand(frame, [&](const cv::Range& rows) {
    frame.rowRange(rows).convertTo(bytes.rowRange(rows), CV_8U, 1 / unit);
    bytes.rowRange(rows).convertTo(restored, frame.depth(), unit);
    return cv::norm(restored, frame.rowRange(rows), cv::NORM_INF) <= tolerance;
  });
  return exact ? std::optional(bytes) : std::nullopt;
}

}  // namespace

bool makeFinite(cv::Mat& frame) {
  if (frame.depth() == CV_8U || frame.depth() == CV_16U) return false;
  if (frame.depth() != CV_32F) frame.convertTo(frame, CV_32F);
  cv::Mat values = frame.reshape(1);
  const cv::Mat finite = cv::abs(values) <= FLT_MAX;
  const std::size_t count = cv::countNonZero(finite);
  if (count == values.total()) return false;
  if (count == 0) throw Error("None of its pixels is a finite number.");
  const cv::Mat tooBright = values > FLT_MAX;
  values.setTo(0, ~finite);
  double least = 0;
  double greatest = 0;
  cv::minMaxLoc(values, &least, &greatest, nullptr, nullptr, finite);
  values.setTo(least, ~finite);
  values.setTo(greatest, tooBright);
  return true;
}

std::optional<cv::Mat> recode(const cv::Mat& frame, PixelCoding coding) {
  const bool words = frame.depth() == CV_16U;
  switch (coding) {
    // Low 16-bit values may be a dark shot from a deep camera, so the white level decides what they mean.
    case PixelCoding::Bytes:
      return words ? std::nullopt : asBytes(frame, 1);
    case PixelCoding::Times257:
      return asBytes(frame, 257);
    case PixelCoding::Times256:
      return asBytes(frame, 256);
    case PixelCoding::Fractions:
      return words ? std::nullopt : asBytes(frame, 1.0 / 255);
    case PixelCoding::Words:
      return words ? std::optional(frame) : std::nullopt;
    case PixelCoding::Floats:
      return frame.depth() == CV_32F ? std::optional(frame) : std::nullopt;
  }
  return std::nullopt;
}

cv::Mat recodeWithFirstFit(const cv::Mat& frame, PixelCoding& coding) {
  for (;; coding = PixelCoding(int(coding) + 1)) {
    if (const std::optional<cv::Mat> recoded = recode(frame, coding)) return *recoded;
    if (coding == PixelCoding::Floats) throw Error("Its frames differ in depth.");
  }
}

Picture greyPicture(const cv::Mat& frame) {
  if (frame.channels() == 1) return {{frame}};
  std::vector<cv::Mat> channels;
  const bool neutral = everyBand(frame, [&](const cv::Range& rows) {
    cv::split(frame.rowRange(rows), channels);
    return cv::norm(channels[0], channels[1], cv::NORM_INF) == 0 &&
           cv::norm(channels[0], channels[2], cv::NORM_INF) == 0;
  });
  cv::Mat grey;
  neutral ? cv::extractChannel(frame, grey, 0) : cv::cvtColor(frame, grey, cv::COLOR_BGR2GRAY);
  return {{grey}, neutral ? cv::Mat() : frame};
}

double whiteCovering(double brightest) {
  double white = 255;
  while (white < brightest) white = 2 * white + 1;
  return white;
}

void setScale(Picture& picture, const WhiteLevel& white, double brightest) {
  const int depth = picture.frames.front().depth();
  if (depth == CV_16U) {
    // Training on 8-bit pictures says nothing about a deeper one, which then is its own guide.
    picture.step = (white.integerWhite > 255 ? white.integerWhite : whiteCovering(brightest)) / 255;
  } else if (depth == CV_32F) {
    picture.black = white.floatBlack;
    picture.step = (white.floatWhite - white.floatBlack) / 255;
  }
}

}  // namespace lbpw
