#pragma once

#include <filesystem>
#include <memory>

#include "core/image/pixel_array.hpp"

namespace lbpw {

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

}  // namespace lbpw
