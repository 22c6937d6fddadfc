#pragma once

#include <opencv2/core.hpp>
#include <optional>

namespace lbpw {

/// How the values in a file become a Picture's. One clip has one coding for all its frames.
enum class PixelCoding {
  Fractions,  ///< An 8-bit picture divided by 255.
  Bytes,      ///< 8-bit values, or whole numbers up to 255 in a signed or float file.
  Times257,   ///< An 8-bit picture spread over 16 bits.
  Times256,   ///< An 8-bit picture in the high byte.
  Words,      ///< 16 bits of its own.
  Floats,
};

/// The value in the file of one unit in the Picture.
double unitOf(PixelCoding coding);

/// A finite frame at the depth of `coding`, unless that would lose something. An 8-bit frame fits every 8-bit coding.
std::optional<cv::Mat> recode(const cv::Mat& frame, PixelCoding coding);

/// Moves `coding` on to the first that fits the frame.
cv::Mat recodeWithFirstFit(const cv::Mat& frame, PixelCoding& coding);

}  // namespace lbpw
