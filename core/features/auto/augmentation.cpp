#include "core/features/auto/augmentation.hpp"

#include <array>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>
#include "core/base/random.hpp"
#include "core/features/auto/layers.hpp"
#include "core/image/bands.hpp"

namespace lbpw {
namespace {

struct OtherCamera {
  double blur = 0;   ///< σ in pixels.
  double noise = 0;  ///< σ in levels.
  double gamma = 1;
  double gain = 1;
  std::uint64_t seed = 0;

  /// One band, at its own depth, so that bright pixels clip and dark ones lose levels as they would.
  cv::Mat take(const Picture& picture, const cv::Mat& band, double tint, std::uint64_t number) const {
    cv::Mat levels = toLevels(picture, band);
    if (blur > 0) cv::GaussianBlur(levels, levels, {}, blur);
    cv::pow(cv::max(levels / 255, 1e-6), gamma, levels);
    levels *= 255 * gain * tint;
    if (noise > 0) {
      // Noise stronger than a faint texture would leave nothing of it.
      cv::Scalar mean;
      cv::Scalar deviation;
      cv::meanStdDev(levels, mean, deviation, picture.mask);
      cv::Mat grain(levels.size(), CV_32F);
      cv::RNG(deriveSeed(seed, "noise", number)).fill(grain, cv::RNG::NORMAL, 0, std::min(noise, 1.5 * deviation[0]));
      levels += grain;
    }
    levels.convertTo(levels, band.depth(), picture.step, picture.black);
    return levels;
  }

  Picture take(Picture picture, int firstFrame) const {
    if (picture.bands.empty()) {
      for (cv::Mat& frame : picture.frames) frame = take(picture, frame, 1, firstFrame++);
      return picture;
    }
    const auto greyError = [&](bool colour) {
      return cv::norm(greyPicture(picture.bands, colour).frames.front(), picture.frames.front(), cv::NORM_L1);
    };
    const bool colour = picture.bands.channels() == 3 && greyError(true) <= greyError(false);
    std::vector<cv::Mat> bands;
    cv::split(picture.bands, bands);
    Random random(seed);
    for (std::size_t band = 0; band < bands.size(); ++band)
      bands[band] = take(picture, bands[band], std::exp(0.18 * (2 * random.uniform() - 1)), band);
    cv::Mat merged;
    cv::merge(bands, merged);
    picture.frames = greyPicture(merged, colour).frames;
    picture.bands = merged;
    return picture;
  }
};

}  // namespace

Media throughAnotherCamera(const Media& media, int number, std::uint64_t seed) {
  Random random(seed);
  const auto between = [&](double least, double most) { return least + (most - least) * random.uniform(); };
  OtherCamera camera{
      .gamma = std::exp(between(-0.3, 0.3)), .gain = std::exp(between(-0.36, 0.36)), .seed = random.next()};
  if (number % 2 == 0) {
    camera.blur = between(0.6, 1.3);
  } else {
    camera.noise = between(2, 7);
  }
  if (!media.still().frames.empty()) return Media(camera.take(media.still(), 0));
  return {media.shape(), [media, camera](int overlap, const Media::RunVisitor& visit) {
            media.forEachRun(overlap, [&](const Picture& run, int first) { visit(camera.take(run, first), first); });
          }};
}

Picture augmented(const Picture& image, int number, std::uint64_t seed) {
  constexpr std::array<std::pair<double, double>, 3> kScales{{{1, 1}, {0.7, 0.9}, {1.1, 1.4}}};
  constexpr int kLongestWarpedSide = 32000;  // OpenCV warps with 16-bit coordinates.
  Random random(seed);
  const auto [least, most] = kScales[number % kScales.size()];
  const double scale = least + (most - least) * random.uniform();
  const double degrees = 90 * random.uniform();
  const auto warp = [&](const cv::Mat& pixels) {
    cv::Mat source =
        pixels(cv::Rect(0, 0, std::min(pixels.cols, kLongestWarpedSide), std::min(pixels.rows, kLongestWarpedSide)));
    const cv::Size size(std::max(kLeastLayerSide, int(source.cols * std::min(scale, 1.0))),
                        std::max(kLeastLayerSide, int(source.rows * std::min(scale, 1.0))));
    if (size != source.size()) cv::resize(source, source, size, 0, 0, cv::INTER_AREA);
    cv::Mat turned;
    cv::warpAffine(source, turned, cv::getRotationMatrix2D(cv::Point2f(size / 2), degrees, std::max(scale, 1.0)), size,
                   cv::INTER_LINEAR, cv::BORDER_REFLECT);
    return turned;
  };
  Picture view{{warp(image.frames.front())}, {}, image.black, image.step};
  if (!image.bands.empty()) view.bands = filterBands(image.bands, warp);
  if (!image.mask.empty()) view.mask = warp(image.mask) == 255;
  return view;
}

}  // namespace lbpw
