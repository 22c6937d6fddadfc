#include "core/descriptor/auto/augmentation.hpp"

#include <array>
#include <opencv2/imgproc.hpp>

#include "core/base/random.hpp"
#include "core/descriptor/auto/layers.hpp"

namespace lbpw {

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
  Picture copy{{warp(image.frames.front())}, {}, image.black, image.step};
  if (!image.bands.empty()) copy.bands = warp(image.bands);
  if (!image.mask.empty()) copy.mask = warp(image.mask) == 255;
  return copy;
}

}  // namespace lbpw
