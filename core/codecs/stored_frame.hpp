#pragma once

#include <opencv2/core.hpp>
#include <optional>

namespace lbpw {

/// One frame as its file holds it, turned upright.
struct StoredFrame {
  cv::Mat pixels;              ///< At the depth in the file, with one channel for each band.
  bool colourLeftOut = false;  ///< `pixels` is the luma of a video in colour.
  bool colour = true;          ///< Three channels are blue, green and red, and not plain bands in the file's order.
  cv::Mat palette;             ///< If there is one, `pixels` are indices of its rows, which are CV_8UC3.
  cv::Mat alpha;               ///< Of any depth, 0 where a pixel is transparent; or empty.
  cv::Mat mask;                ///< The pixels that count, or empty.
  std::optional<double> noData;
  double white = 0;  ///< The greatest value that 16-bit pixels can have, if the file says so.
};

/// Grey or BGR pixels, whose second or fourth channel, if they have one, is alpha.
StoredFrame frameWithAlpha(const cv::Mat& pixels);

/// A copy of an array from NumPy or from memory; see PixelArray::colour.
StoredFrame frameOfArray(const cv::Mat& pixels, bool colour);

/// Whether the last of these bands is alpha and not a measurement: at least `share` of it is 0 or `opaque`, or it is
/// all that varies.
bool endsInAlpha(const std::vector<cv::Mat>& bands, double opaque, double share);

/// Turns a negative into a positive: each value v becomes `sum` − v.
void invert(StoredFrame& frame, double sum);

/// Applies an EXIF or TIFF orientation, 1 to 8.
StoredFrame turnUpright(StoredFrame stored, int orientation);

/// What the frame shows, without palette and alpha. A palette is applied unless it only tints measured values, as a
/// microscope's display table does. Transparency becomes the mask, unless the picture is drawn with it, as ink is.
StoredFrame flattened(StoredFrame stored);

}  // namespace lbpw
