#pragma once

#include <filesystem>
#include <memory>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

namespace lbpw {

namespace fs = std::filesystem;

/// A sample in memory, as a file would hold it. Nothing is assumed of it: it is checked and prepared as a file is.
struct PixelArray {
  std::vector<cv::Mat> frames;  ///< One for an image. Of any depth, with one channel for each band.
  cv::Mat mask;                 ///< Not 0 where a pixel counts, in every frame. Empty if all count.
  /// Three channels are blue, green and red, and so are the first three of four in an 8-bit array, whose fourth is
  /// alpha if it is mostly 0 or 255. Otherwise all are plain bands, in order.
  bool colour = true;
};

/// The part of a file or array that is the sample. It is measured in the upright picture, before any resizing.
struct SampleRegion {
  cv::Rect box;                ///< Empty for all of it. What overhangs the picture is cut off.
  std::filesystem::path mask;  ///< An image of the whole picture's size, not 0 where a pixel counts; or empty.
  bool operator==(const SampleRegion&) const = default;
};

/// Where a sample's pixels come from: a file, a folder of frames or an array in memory, whole or in part.
struct SampleSource {
  SampleSource(std::filesystem::path file) : path(std::move(file)) {}
  SampleSource(PixelArray array) : pixels(std::make_shared<PixelArray>(std::move(array))) {}
  SampleSource(std::filesystem::path name, std::shared_ptr<const PixelArray> array, SampleRegion part)
      : path(std::move(name)), pixels(std::move(array)), region(std::move(part)) {}

  std::filesystem::path path;  ///< Only a name if there are `pixels`.
  std::shared_ptr<const PixelArray> pixels;
  SampleRegion region;
  bool operator==(const SampleSource&) const = default;
};

struct SkippedFile {
  std::filesystem::path path;
  std::string reason;
  bool operator==(const SkippedFile&) const = default;
};

}  // namespace lbpw
