#include "core/image/picture.hpp"

#include <cstdint>

namespace lbpw {

namespace {

/// The sums of 2×2 blocks. Twice as quick as converting and resizing, and the pyramid does it for every sample.
template <class Pixel, class Sum>
cv::Mat blockSums(const cv::Mat& frame) {
  cv::Mat_<Sum> sums(frame.size() / 2);
  for (int y = 0; y < sums.rows; ++y) {
    const Pixel* __restrict upper = frame.ptr<Pixel>(2 * y);
    const Pixel* __restrict lower = frame.ptr<Pixel>(2 * y + 1);
    Sum* __restrict row = sums[y];
    for (std::size_t x = 0, width = sums.cols; x < width; ++x) {
      row[x] = Sum(Sum(upper[2 * x]) + Sum(upper[2 * x + 1]) + (Sum(lower[2 * x]) + Sum(lower[2 * x + 1])));
    }
  }
  return sums;
}

}  // namespace

Picture shrink(const Picture& picture, int factor) {
  const double gain = factor * factor;
  Picture small{picture.frames, {}, picture.black * gain, picture.step * gain};
  for (cv::Mat& frame : small.frames) {
    // 256 bytes still sum within 16 bits, and 256 16-bit values within a float's 24.
    const bool bytes = frame.depth() == CV_8U;
    for (int left = factor; left > 1; left /= 2) {
      if (frame.depth() == CV_16U) {
        frame = bytes ? blockSums<std::uint16_t, std::uint16_t>(frame) : blockSums<std::uint16_t, float>(frame);
      } else {
        frame = bytes ? blockSums<std::uint8_t, std::uint16_t>(frame) : blockSums<float, float>(frame);
      }
    }
  }
  small.mask = picture.mask;
  for (int left = factor; left > 1 && !small.mask.empty(); left /= 2) {
    const cv::Mat sums = blockSums<std::uint8_t, std::uint16_t>(small.mask);
    small.mask = sums.empty() ? cv::Mat() : cv::Mat(sums == 4 * 255);
  }
  return small;
}

Picture cropOf(const Picture& picture, const cv::Rect& area) {
  Picture crop = picture;
  for (cv::Mat& frame : crop.frames) frame = frame(area).clone();
  if (!crop.bands.empty()) crop.bands = crop.bands(area).clone();
  if (!crop.mask.empty()) crop.mask = crop.mask(area).clone();
  return crop;
}

cv::Mat toLevels(const Picture& picture, const cv::Mat& pixels) {
  cv::Mat levels;
  pixels.convertTo(levels, CV_32F, 1 / picture.step, -picture.black / picture.step);
  return levels;
}

}  // namespace lbpw
