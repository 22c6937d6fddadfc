#pragma once

#include <optional>

#include "core/image/picture.hpp"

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

/// Turns signed and double pixels to floats, and gives NaN and infinite pixels the frame's least or greatest finite
/// value. Returns whether there were any.
bool makeFinite(cv::Mat& frame);

/// A finite frame at the depth of `coding`, unless that would lose something. An 8-bit frame fits every 8-bit coding.
std::optional<cv::Mat> recode(const cv::Mat& frame, PixelCoding coding);

/// Moves `coding` on to the first that fits the frame.
cv::Mat recodeWithFirstFit(const cv::Mat& frame, PixelCoding& coding);

/// One frame in BT.601 grey. Its colour is there only if the channels differ.
Picture greyPicture(const cv::Mat& frame);

/// The least 2^k − 1, k ≥ 8, that is no less than `brightest`.
double whiteCovering(double brightest);

/// Sets `black` and `step` of a picture as it was decoded or resized. `brightest` is the sample's greatest value.
void setScale(Picture& picture, const WhiteLevel& white, double brightest);

}  // namespace lbpw
