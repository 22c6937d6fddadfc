#pragma once

#include <cstdint>
#include <opencv2/core.hpp>
#include <vector>

namespace lbpw {

// docs/your-data.md states these.
constexpr int kLeastSide = 3;
constexpr std::int64_t kMostPixels = std::int64_t{1} << 28;  ///< In an image or a frame.
constexpr int kLongestSide = 1 << 20;
constexpr int kMostFrames = 1'000'000;
constexpr std::int64_t kMostVolumeBytes = std::int64_t{1} << 31;  ///< A MATLAB array is read whole.
constexpr int kDeepestNesting = 32;
constexpr std::uintmax_t kMostListBytes = std::uintmax_t{1} << 28;  ///< In a manifest, label map or Outex list.

struct Shape {
  int width = 0;
  int height = 0;
  int frames = 1;
  bool operator==(const Shape&) const = default;
};

/// Pixels at their stored depth: one frame for an image, consecutive frames for a stretch of a clip.
/// Copies share their pixels, which nobody changes once they are decoded.
struct Picture {
  std::vector<cv::Mat> frames;  ///< In grey: all CV_8UC1, all CV_16UC1 or all CV_32FC1 (finite), of one size.
  /// An image's bands as channels, at the same depth, size and scale; three are blue, green and red, or the last
  /// band first. Empty unless they were asked for and differ.
  cv::Mat bands;
  double black = 0;  ///< The stored value of level 0 on the 0–255 scale.
  double step = 1;   ///< Stored units per level of that scale.
  cv::Mat mask;      ///< CV_8UC1: 255 where a pixel counts, in every frame, and 0 elsewhere. Empty if all count.
  double unit = 1;   ///< The value in the file of one stored unit.
  /// A masked volume has a mask for each of `frames`. `mask` is then where a voxel counts in any section.
  std::vector<cv::Mat> sectionMasks;

  Shape shape() const { return {frames.front().cols, frames.front().rows, int(frames.size())}; }
  const cv::Mat& maskOf(std::size_t frame) const { return sectionMasks.empty() ? mask : sectionMasks[frame]; }
  /// Replaces each mask that it has with what `change` makes of it.
  void changeMasks(const auto& change) {
    if (!mask.empty()) mask = change(mask);
    for (cv::Mat& own : sectionMasks) own = change(own);
  }
};

/// Stored values that stand for 0 and 255.
struct PixelRange {
  double black = 0;
  double white = 0;
  bool operator==(const PixelRange&) const = default;
};

/// Where 0 and 255 lie for pixels deeper than 8 bits. It is learned from the training samples and kept in the model.
/// An 8-bit picture is its own scale.
struct WhiteLevel {
  double integerWhite = 65535;  ///< The least 2^k − 1 (k ≥ 8) that covers the 16-bit training pixels.
  double floatBlack = 0;        ///< The range of the float training pixels.
  double floatWhite = 1;
  int unusedBits = 0;  ///< The low bits that are 0 throughout the 16-bit training pixels.
  bool operator==(const WhiteLevel&) const = default;
};

/// Averages blocks of `factor` × `factor` pixels (1, 2, 4, 8 or 16) without rounding: the result is deeper and its
/// `step` says so. Columns and rows left over at the right and bottom are dropped, and so are the bands. A block
/// counts only if all of its pixels do.
Picture shrink(const Picture& picture, int factor);

/// A copy of part of the picture, so that no filter can reach beyond it.
Picture cropOf(const Picture& picture, const cv::Rect& area);

/// The least and the greatest value of one channel, inside any `mask`.
PixelRange rangeOf(const cv::Mat& values, const cv::Mat& mask = {});

/// Value number `index` of row `y`, at any of a picture's depths.
inline double storedValue(const cv::Mat& pixels, int y, int index) {
  if (pixels.depth() == CV_8U) return pixels.ptr(y)[index];
  return pixels.depth() == CV_16U ? double(pixels.ptr<std::uint16_t>(y)[index]) : pixels.ptr<float>(y)[index];
}

/// One frame, or the bands, as floats on the 0–255 scale.
cv::Mat toLevels(const Picture& picture, const cv::Mat& pixels);

}  // namespace lbpw
