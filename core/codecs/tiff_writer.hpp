#pragma once

#include "core/codecs/image_writer.hpp"
#include "core/codecs/tiff_file.hpp"
#include "core/image/geometry.hpp"

namespace lbpw {

/// Writes the pages of a TIFF, a band of rows at a time. Failures are system errors.
class TiffWriter {
 public:
  /// `pixelBytes` is about the size of all pages.
  TiffWriter(std::streambuf& buffer, double pixelBytes, ImageExtras extras);

  /// Makes it ImageJ's stack of this geometry, with a page for each channel of each frame. Call it before any rows.
  void describeStack(const Geometry& geometry, int channels);
  /// The next rows of a page of `height` rows. Three channels are BGR.
  void addRows(const cv::Mat& rows, int height);

 private:
  void startPage(const cv::Mat& rows, int height);

  TiffFile tiff_;
  ImageExtras extras_;
  std::optional<Geometry> stack_;
  std::string description_;
  int row_ = 0;
};

}  // namespace lbpw
