#include "core/codecs/stored_frame.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "core/image/bands.hpp"
#include "core/image/mask.hpp"

namespace lbpw {
namespace {

cv::Mat uprightPixels(const cv::Mat& stored, int orientation) {
  if (stored.empty()) return stored;
  // OpenCV transposes pixels of up to 32 bytes, and only of some sizes.
  std::vector<cv::Mat> bands;
  cv::split(stored, bands);
  for (cv::Mat& band : bands) {
    if (orientation >= 5) band = cv::Mat(band.t());
    constexpr int kFlipCodes[] = {1, -1, 0};  // Left to right, both ways, top to bottom.
    if (const int flip = (orientation - 1) % 4; flip > 0) cv::flip(band, band, kFlipCodes[flip - 1]);
  }
  cv::Mat upright;
  cv::merge(bands, upright);
  return upright;
}

/// A display table is a long, smooth path through colours. The palette of a quantised photograph jumps about, and one
/// of greys says itself how bright each value is.
bool isDisplayTable(const cv::Mat3b& palette) {
  constexpr int kLeastSteps = 96;
  constexpr int kLongestSmoothStep = 24;
  constexpr int kMostJumps = 3;  // Such as the marks for under- and overexposure.
  int steps = 0;
  int jumps = 0;
  bool tinted = false;
  for (int entry = 1; entry < palette.rows; ++entry) {
    const cv::Vec3i colour = palette(entry);
    const double step = cv::norm(colour - cv::Vec3i(palette(entry - 1)), cv::NORM_INF);
    steps += step > 0 ? 1 : 0;
    jumps += step > kLongestSmoothStep ? 1 : 0;
    tinted |= colour[0] != colour[1] || colour[1] != colour[2];
  }
  return tinted && steps >= kLeastSteps && jumps <= kMostJumps;
}

cv::Mat throughPalette(const cv::Mat& indices, const cv::Mat& palette) {
  cv::Mat table = cv::Mat::zeros(256, 1, CV_8UC3);
  palette.copyTo(table.rowRange(0, palette.rows));
  const Picture greys = greyPicture(table);
  cv::Mat shown = indices;
  if (!greys.bands.empty()) cv::cvtColor(indices, shown, cv::COLOR_GRAY2BGR);
  cv::Mat result;
  cv::LUT(shown, greys.bands.empty() ? greys.frames.front() : table, result);
  return result;
}

bool isFlat(const cv::Mat& band) {
  const auto [least, greatest] = rangeOf(band);
  return least == greatest;
}

bool endsInAlpha(const std::vector<cv::Mat>& bands, double opaque, double share) {
  const cv::Mat& last = bands.back();
  if (cv::countNonZero((last == 0) | (last == opaque)) >= share * double(last.total())) return true;
  return isFlat(last) || std::all_of(bands.begin(), bands.end() - 1, isFlat);
}

void rescale(StoredFrame& frame, double gain, double offset) {
  std::exchange(frame.pixels, cv::Mat()).convertTo(frame.pixels, -1, gain, offset);
  if (frame.noData) frame.noData = gain * *frame.noData + offset;
}

double fullValueOf(int depth) { return depth == CV_8U ? 255 : depth == CV_16U ? 65535 : 1; }

/// Whether the picture lies in its transparency: what is visible has one colour, or is strokes and not areas.
bool isDrawnWithAlpha(const cv::Mat& pixels, const cv::Mat& visible) {
  cv::Scalar mean, deviation;
  cv::meanStdDev(pixels, mean, deviation, visible);
  if (cv::norm(deviation) < fullValueOf(pixels.depth()) * 1e-5) return true;
  // Pinholes in an area do not make strokes of it.
  cv::Mat areas;
  cv::medianBlur(visible, areas, 3);
  cv::erode(areas, areas, cv::Mat::ones(7, 7, CV_8U));
  return 4 * cv::countNonZero(areas) < cv::countNonZero(visible);
}

/// On white, or on black if the ink is nearly white itself.
cv::Mat onPaper(const cv::Mat& pixels, const cv::Mat& alpha, const cv::Mat& visible) {
  const double full = fullValueOf(pixels.depth());
  const double ink = cv::sum(cv::mean(pixels, visible))[0] / pixels.channels();
  const cv::Scalar paper = cv::Scalar::all(ink > 0.9 * full ? 0 : full);
  cv::Mat opacity, shown;
  cv::merge(std::vector(pixels.channels(), alpha), opacity);
  pixels.convertTo(shown, CV_32F);
  cv::multiply(shown - paper, opacity, shown, 1 / fullValueOf(alpha.depth()), CV_32F);
  shown.convertTo(shown, pixels.depth(), 1, paper[0]);
  return shown;
}

}  // namespace

StoredFrame frameWithAlpha(const cv::Mat& pixels) {
  if (pixels.channels() != 2 && pixels.channels() != 4) return {pixels};
  std::vector<cv::Mat> channels;
  cv::split(pixels, channels);
  StoredFrame frame{.alpha = channels.back()};
  cv::merge(channels.data(), channels.size() - 1, frame.pixels);
  return frame;
}

StoredFrame frameOfArray(const cv::Mat& pixels, bool colour) {
  // A copy: the caller may use its memory again, and filters would reach beyond a view into a larger array.
  if (!colour || pixels.type() != CV_8UC4) return {.pixels = pixels.clone(), .colour = colour};
  std::vector<cv::Mat> bands;
  cv::split(pixels, bands);
  if (endsInAlpha(bands, 255, 0.5)) return frameWithAlpha(pixels);
  StoredFrame frame;
  cv::cvtColor(pixels, frame.pixels, cv::COLOR_BGRA2RGBA);
  return frame;
}

StoredFrame frameOfBands(std::vector<cv::Mat> bands, bool rgb, bool declaresAlpha, double opaque) {
  StoredFrame frame;
  if (bands.size() == (rgb ? 4 : 2) && (declaresAlpha || rgb) &&
      (bands.back().depth() == CV_16F ? declaresAlpha : endsInAlpha(bands, opaque, declaresAlpha ? 0.5 : 0.95))) {
    bands.back().convertTo(frame.alpha, CV_8U, 255 / opaque);
    bands.pop_back();
  }
  frame.colour = bands.size() == 1 || (rgb && bands.size() == 3);
  if (frame.colour) std::ranges::reverse(bands);
  frame.pixels = bands.front();
  if (bands.size() > 1) cv::merge(bands, frame.pixels);
  return frame;
}

cv::Mat bgrOfYcc(const cv::Mat& reversed, double greatest) {
  cv::Mat pixels(reversed.size(), reversed.type());
  cv::mixChannels(reversed, pixels, {2, 0, 0, 1, 1, 2});
  const double recentred = (fullValueOf(pixels.depth()) - greatest) / 2;
  cv::cvtColor(pixels + cv::Scalar(0, recentred, recentred), pixels, cv::COLOR_YCrCb2BGR);
  return cv::min(pixels, greatest);
}

StoredFrame turnUpright(StoredFrame stored, int orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  for (cv::Mat* plane : {&stored.pixels, &stored.alpha, &stored.mask}) *plane = uprightPixels(*plane, orientation);
  return stored;
}

StoredFrame flattened(StoredFrame stored) {
  if (const std::optional<double> sum = std::exchange(stored.negative, {})) rescale(stored, -1, *sum);
  if (stored.pixels.depth() == CV_8U && stored.white > 0) {
    rescale(stored, 255 / std::exchange(stored.white, 0), 0);
    if (stored.noData) stored.noData = std::round(*stored.noData);
  }
  if (!stored.palette.empty() && !isDisplayTable(stored.palette)) {
    if (stored.noData) stored.mask = intersectMasks(stored.mask, stored.pixels != *stored.noData);
    stored.noData.reset();
    stored.pixels = throughPalette(stored.pixels, stored.palette);
  }
  stored.palette.release();
  const cv::Mat alpha = std::exchange(stored.alpha, {});
  if (alpha.empty() || isFlat(alpha)) return stored;  // Also where a program has left the channel at 0.
  const cv::Mat visible = alpha > 0;
  if (stored.pixels.channels() <= 3 && isDrawnWithAlpha(stored.pixels, visible)) {
    stored.pixels = onPaper(stored.pixels, alpha, visible);
  } else {
    stored.mask = intersectMasks(stored.mask, visible);
  }
  return stored;
}

}  // namespace lbpw
