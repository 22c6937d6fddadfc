#include "core/image/picture.hpp"

#include "core/image/sums_kernel.hpp"

namespace lbpw {

Picture shrink(const Picture& picture, int factor) {
  const double gain = factor * factor;
  Picture small{picture.frames, {}, picture.black * gain, picture.step * gain};
  for (cv::Mat& frame : small.frames) {
    // 256 bytes still sum within 16 bits, and 256 16-bit values within a float's 24.
    const int depth = frame.depth() == CV_8U ? CV_16U : CV_32F;
    for (int left = factor; left > 1; left /= 2) frame = blockSums(frame, depth);
  }
  small.mask = picture.mask;
  small.sectionMasks = picture.sectionMasks;
  for (int left = factor; left > 1; left /= 2) {
    small.changeMasks([](const cv::Mat& mask) {
      const cv::Mat sums = mask.empty() ? mask : blockSums(mask, CV_16U);
      return sums.empty() ? cv::Mat() : cv::Mat(sums == 4 * 255);
    });
  }
  return small;
}

Picture cropOf(const Picture& picture, const cv::Rect& area) {
  Picture crop = picture;
  for (cv::Mat& frame : crop.frames) frame = frame(area).clone();
  if (!crop.bands.empty()) crop.bands = crop.bands(area).clone();
  crop.changeMasks([&](const cv::Mat& mask) { return mask(area).clone(); });
  return crop;
}

PixelRange rangeOf(const cv::Mat& values, const cv::Mat& mask) {
  PixelRange range;
  cv::minMaxLoc(values, &range.black, &range.white, nullptr, nullptr, mask);
  return range;
}

cv::Mat toLevels(const Picture& picture, const cv::Mat& pixels) {
  cv::Mat levels;
  pixels.convertTo(levels, CV_32F, 1 / picture.step, -picture.black / picture.step);
  return levels;
}

}  // namespace lbpw
