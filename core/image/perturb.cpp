
#include <opencv2/imgproc.hpp>

#include "core/base/error.hpp"
#include "core/base/random.hpp"
#include "core/image/bands.hpp"
#include "core/image/preprocess.hpp"

namespace lbpw {
namespace {

/// Turns anticlockwise. What is left over after whole quarter turns keeps the largest centred crop of the same aspect.
cv::Mat rotatedPixels(const cv::Mat& pixels, double degrees) {
  int quarters = 0;
  const double rest = std::remquo(degrees, 90.0, &quarters);
  constexpr cv::RotateFlags kTurns[] = {cv::ROTATE_90_COUNTERCLOCKWISE, cv::ROTATE_180, cv::ROTATE_90_CLOCKWISE};
  cv::Mat turned;
  (quarters & 3) == 0 ? pixels.copyTo(turned) : cv::rotate(pixels, turned, kTurns[(quarters & 3) - 1]);
  if (rest == 0) return turned;

  const double cosine = std::cos(rest * std::numbers::pi / 180);
  const double sine = std::abs(std::sin(rest * std::numbers::pi / 180));
  const double width = turned.cols - 1;
  const double height = turned.rows - 1;
  const double scale = std::min(width / (width * cosine + height * sine), height / (width * sine + height * cosine));
  const cv::Size crop(int(width * scale) + 1, int(height * scale) + 1);
  cv::Matx23d map = cv::getRotationMatrix2D_(cv::Point2d(width / 2, height / 2), rest, 1);
  map(0, 2) -= (turned.cols - crop.width) / 2.0;
  map(1, 2) -= (turned.rows - crop.height) / 2.0;
  cv::Mat cropped;
  cv::warpAffine(turned, cropped, map, crop, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  return cropped;
}

/// Every channel gets the same noise, so that the colour stays in step with the grey.
cv::Mat noisyPixels(const cv::Mat& pixels, double deviation, std::uint64_t seed) {
  cv::Mat noise(pixels.size(), CV_32F);
  cv::RNG(seed).fill(noise, cv::RNG::NORMAL, 0, deviation);
  if (pixels.channels() > 1) cv::merge(std::vector(pixels.channels(), noise), noise);
  cv::Mat noisy;
  cv::add(pixels, noise, noisy, cv::noArray(), pixels.depth());
  return noisy;
}

cv::Mat perturbedPixels(const Picture& picture, const cv::Mat& pixels, const Perturbation& perturbation,
                        std::uint64_t seed) {
  cv::Mat result;
  switch (perturbation.kind) {
    case Perturbation::Kind::Rotation:
      return rotatedPixels(pixels, perturbation.amount);
    case Perturbation::Kind::Noise:
      return noisyPixels(pixels, perturbation.amount * picture.step, seed);
    case Perturbation::Kind::Blur:
      if (perturbation.amount == 0) return pixels;
      cv::GaussianBlur(pixels, result, {}, perturbation.amount);
      break;
    case Perturbation::Kind::Gamma:
      if (perturbation.amount == 1) return pixels;
      cv::pow(cv::max(toLevels(picture, pixels).reshape(1) / 255, 0), perturbation.amount, result);
      result.reshape(pixels.channels()).convertTo(result, pixels.depth(), 255 * picture.step, picture.black);
      break;
  }
  return result;
}

}  // namespace

void validate(const Perturbation& perturbation) {
  struct Range {
    const char* name;
    double least, most;
  };
  constexpr Range kRanges[] = {{"Rotation", -3600, 3600}, {"Noise", 0, 1000}, {"Blur", 0, 100}, {"Gamma", 0.01, 100}};
  const Range& range = kRanges[int(perturbation.kind)];
  if (perturbation.amount >= range.least && perturbation.amount <= range.most) return;
  throw Error("{} must be between {} and {}, not {}.", range.name, range.least, range.most, perturbation.amount);
}

Picture perturb(const Picture& picture, const Perturbation& perturbation, std::uint64_t seed) {
  validate(perturbation);
  Picture result = picture;
  for (std::size_t index = 0; index < result.frames.size(); ++index) {
    result.frames[index] =
        perturbedPixels(picture, picture.frames[index], perturbation, deriveSeed(seed, "noise", index));
  }
  if (!picture.bands.empty()) {
    result.bands = filterBands(picture.bands, [&](const cv::Mat& bands) {
      return perturbedPixels(picture, bands, perturbation, deriveSeed(seed, "noise"));
    });
  }
  if (perturbation.kind == Perturbation::Kind::Rotation)
    result.changeMasks([&](const cv::Mat& mask) { return cv::Mat(rotatedPixels(mask, perturbation.amount) > 127); });
  return result;
}

}  // namespace lbpw
