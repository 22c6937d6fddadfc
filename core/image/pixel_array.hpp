#pragma once

#include <opencv2/core.hpp>
#include <vector>

namespace lbpw {

/// A sample in memory, as a file would hold it. Nothing is assumed of it: it is checked and prepared as a file is.
struct PixelArray {
  std::vector<cv::Mat> frames;  ///< One for an image. Of any depth, with one channel for each band.
  cv::Mat mask;                 ///< Not 0 where a pixel counts, in every frame. Empty if all count.
  /// Three channels are blue, green and red, and so are the first three of four in an 8-bit array, whose fourth is
  /// alpha if it is mostly 0 or 255. Otherwise all are plain bands, in order.
  bool colour = true;
};

}  // namespace lbpw
