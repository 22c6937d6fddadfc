#include "core/image/preprocess.hpp"

#include <algorithm>
#include <cfloat>
#include <opencv2/imgproc.hpp>
#include <span>

#include "core/base/error.hpp"
#include "core/image/bands.hpp"

namespace lbpw {
namespace {

constexpr double kTanTriggsTau = 10;

void checkResizedSize(double width, double height) {
  if (std::min(width, height) < kLeastSide || std::max(width, height) > kLongestSide || width * height > kMostPixels) {
    throw Error("Cannot resize to {0}×{1} pixels: the limits are {2}×{2} and {3} megapixels.", width, height,
                kLeastSide, kMostPixels / 1'000'000);
  }
}

cv::Size resizedSize(cv::Size size, const Preprocessing& preprocessing) {
  if (!preprocessing.shortestSide) return preprocessing.size.value_or(size);
  const double scale = double(*preprocessing.shortestSide) / std::min(size.width, size.height);
  const double width = std::round(size.width * scale);
  const double height = std::round(size.height * scale);
  checkResizedSize(width, height);
  return {int(width), int(height)};
}

/// Tan and Triggs (2010): gamma, a difference of Gaussians, two rounds of contrast equalisation, then τ tanh(x / τ).
/// The result lies within ±τ, and does not depend on the scale of the input.
cv::Mat tanTriggs(const cv::Mat& frame, const cv::Mat& mask) {
  constexpr double kGamma = 0.2;
  constexpr double kAlpha = 0.1;
  const auto [least, greatest] = rangeOf(frame);
  if (least == greatest) return cv::Mat::zeros(frame.size(), CV_32F);

  cv::Mat image, narrow, wide, powered;
  frame.convertTo(image, CV_32F, 1, -std::min(least, 0.0));
  // A true division, so that a picture and its multiples round alike from here on.
  const auto brightest = float(greatest - std::min(least, 0.0));
  for (float& value : std::span(image.ptr<float>(), image.total())) value /= brightest;
  cv::pow(image, kGamma, image);
  cv::GaussianBlur(image, narrow, {}, 1);
  cv::GaussianBlur(image, wide, {}, 2);
  image = narrow - wide;
  // Where the picture is flat only rounding is left, which the small power below would make as large as a texture.
  image.setTo(0, cv::abs(image) < 4 * FLT_EPSILON * narrow);
  for (const double cap : {double{FLT_MAX}, kTanTriggsTau}) {
    cv::pow(cv::min(cv::abs(image), cap), kAlpha, powered);
    image /= std::max(std::pow(cv::mean(powered, mask)[0], 1 / kAlpha), 1e-20);
  }
  constexpr double kSaturated = 40;
  cv::exp(cv::min(image * (2 / kTanTriggsTau), kSaturated), powered);
  return kTanTriggsTau - 2 * kTanTriggsTau / (powered + 1);
}

}  // namespace

cv::Mat resizedPixels(cv::Mat pixels, cv::Size size) {
  const cv::Size shrunk(std::min(size.width, pixels.cols), std::min(size.height, pixels.rows));
  if (shrunk != pixels.size()) cv::resize(pixels, pixels, shrunk, 0, 0, cv::INTER_AREA);
  if (shrunk == size) return pixels;
  // In floats, because OpenCV interpolates bytes more coarsely than other depths.
  cv::Mat grown;
  pixels.convertTo(grown, CV_32F);
  cv::resize(grown, grown, size, 0, 0, cv::INTER_LINEAR);
  grown.convertTo(grown, pixels.depth());
  return grown;
}

void validate(const Preprocessing& preprocessing) {
  if (preprocessing.shortestSide && preprocessing.size)
    throw Error("Resize to a shortest side or to a fixed size, not both.");
  if (preprocessing.shortestSide) checkResizedSize(*preprocessing.shortestSide, *preprocessing.shortestSide);
  if (preprocessing.size) checkResizedSize(preprocessing.size->width, preprocessing.size->height);
  for (const int band : preprocessing.bands) {
    if (band < 1) throw Error("Bands are counted from 1, so there is no band {}.", band);
    if (std::ranges::count(preprocessing.bands, band) > 1) throw Error("Band {} is given twice.", band);
  }
  if (const auto& range = preprocessing.range; range && !(range->black < range->white))
    throw Error("The pixel range must rise, and {} is not below {}.", range->black, range->white);
}

Picture preprocess(const Picture& picture, const Preprocessing& preprocessing) {
  Picture result = picture;
  const cv::Size size = resizedSize(picture.frames.front().size(), preprocessing);
  result.changeMasks([&](const cv::Mat& mask) { return cv::Mat(resizedPixels(mask, size) > 127); });
  for (std::size_t index = 0; index < result.frames.size(); ++index) {
    cv::Mat& frame = result.frames[index];
    frame = resizedPixels(frame, size);
    if (preprocessing.tanTriggs) frame = tanTriggs(frame, result.maskOf(index));
  }
  if (preprocessing.tanTriggs)
    return {result.frames, {}, -kTanTriggsTau, 2 * kTanTriggsTau / 255, result.mask, 1, result.sectionMasks};
  if (!result.bands.empty() && result.bands.size() != size)
    result.bands = filterBands(result.bands, [&](const cv::Mat& bands) { return resizedPixels(bands, size); });
  return result;
}

}  // namespace lbpw
