#pragma once

#include <opencv2/core.hpp>
#include <optional>
#include <vector>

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
  /// The greatest value that the pixels can have, if the file says so. Fewer than 8 bits show spread up to 255.
  double white = 0;
  std::optional<double> negative;  ///< If set, a value v shows as this minus v.
  bool isSection = false;          ///< Of a volume: its mask holds for it alone, and may count no pixel.
};

/// Grey or BGR pixels, whose second or fourth channel, if they have one, is alpha.
StoredFrame frameWithAlpha(const cv::Mat& pixels);

/// A copy of an array from NumPy or from memory; see PixelArray::colour.
StoredFrame frameOfArray(const cv::Mat& pixels, bool colour);

/// A frame of bands in the file's order, of which three are red, green and blue if `rgb`. Programs call a last band
/// alpha whatever it holds, and some never say that it is. So it is alpha if it is `opaque` or 0 in half of its pixels
/// where that is declared, and in nearly all where it follows colours; or if it is flat, or all that varies.
StoredFrame frameOfBands(std::vector<cv::Mat> bands, bool rgb, bool declaresAlpha, double opaque);

/// The colours of Cr, Cb and Y as JPEG defines them, over a range from 0 to `greatest`.
cv::Mat bgrOfYcc(const cv::Mat& reversed, double greatest);

/// Applies an EXIF or TIFF orientation, 1 to 8.
StoredFrame turnUpright(StoredFrame stored, int orientation);

/// What the frame shows, as a positive without palette and alpha. A palette is applied unless it only tints measured
/// values, as a microscope's display table does. Transparency becomes the mask, unless the picture is drawn with it, as
/// ink is.
StoredFrame flattened(StoredFrame stored);

}  // namespace lbpw
