#pragma once

#include <filesystem>
#include <memory>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

#include "core/image/geometry.hpp"

namespace lbpw {

namespace fs = std::filesystem;

/// A sample in memory, as a file would hold it. Nothing is assumed of it: it is checked and prepared as a file is.
struct PixelArray {
  std::vector<cv::Mat> frames;  ///< One for an image. Of any depth, with one channel for each band.
  cv::Mat mask;                 ///< Not 0 where a pixel counts, in every frame. Empty if all count.
  /// Three channels are blue, green and red, and so are the first three of four in an 8-bit array, whose fourth is
  /// alpha if it is mostly 0 or 255. Otherwise all are plain bands, in order.
  bool colour = true;
  std::vector<cv::Mat> masks;  ///< One for each section of a volume, or none.
};

/// How a sample of several frames is read.
struct StackOptions {
  /// Whether its frames are the sections of a volume. Without this the file says. If false, it is a clip in the file's
  /// order, and each file of a DICOM series is a sample.
  std::optional<bool> volumes;
  std::optional<Spacing> spacing;  ///< In place of the file's. It makes a volume of frames that name no axis.
  std::optional<Spacing> grid;     ///< A volume with another spacing is resampled to this one.
  /// The files of a DICOM series that has no folder to itself. The sample is named after the first.
  std::vector<std::filesystem::path> series;
  bool operator==(const StackOptions&) const = default;
};

/// The part of a file or array that is the sample. It is measured in the upright picture, before any resizing.
struct SampleRegion {
  cv::Rect box;                ///< Empty for all of it. What overhangs the picture is cut off.
  std::filesystem::path mask;  ///< An image of the whole picture's size, not 0 where a pixel counts; or empty.
  StackOptions stack;          ///< A volume's mask may be a volume, which also cuts it to the box around its region.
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
