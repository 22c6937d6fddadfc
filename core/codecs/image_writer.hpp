#pragma once

#include <filesystem>
#include <opencv2/core.hpp>
#include <optional>
#include <string>
#include <vector>

namespace lbpw {

/// What a map says of its maker.
constexpr const char* kMapSoftware = "LBP Workbench map";

struct ImageExtras {
  cv::Mat palette;                      ///< Up to 256 rows of CV_8UC3 (BGR) for a CV_8UC1 image, or empty.
  std::filesystem::path georeferenced;  ///< A GeoTIFF of the same size, whose place on Earth a TIFF takes over.
  bool isMap = false;                   ///< A model made it. The file says so, and is then not taken for labels.
  std::optional<double> noData;         ///< The value of pixels that hold nothing. In a PNG it is transparent.
};

/// Whether the file is a TIFF that knows its place on Earth.
bool isGeoreferenced(const std::filesystem::path& file);

/// Whether the file was written with `ImageExtras::isMap`. It decodes no pixel.
bool isOurMap(const std::filesystem::path& file);

/// The bytes of a PNG or a TIFF, as the extension of `name` says. Both hold grey or BGR pixels of 8 or 16 bits; a TIFF
/// also holds floats, any number of bands and several frames.
std::string encodeImage(const std::filesystem::path& name, const std::vector<cv::Mat>& frames,
                        const ImageExtras& extras = {});

/// Replaces `file` with that, or leaves it as it was.
void writeImage(const std::filesystem::path& file, const cv::Mat& pixels, const ImageExtras& extras = {});

}  // namespace lbpw
