#pragma once

#include <opencv2/core.hpp>
#include <optional>
#include <span>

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

/// The value in the file of one unit in the Picture.
double unitOf(PixelCoding coding);

/// A finite frame at the depth of `coding`, unless that would lose something. An 8-bit frame fits every 8-bit coding.
std::optional<cv::Mat> recode(const cv::Mat& frame, PixelCoding coding);

/// Moves `coding` on to the first that fits the frame.
cv::Mat recodeWithFirstFit(const cv::Mat& frame, PixelCoding& coding);

/// Where a sample's values lie. A few stray pixels change none of this.
struct SampleLevels {
  PixelCoding coding = PixelCoding::Fractions;
  bool storedAsBytes = true;  ///< Otherwise `coding` says how a deeper file held its values.
  PixelRange bulk;            ///< Without the darkest and the brightest 2%.
  PixelRange range;           ///< Without the values that lie far from the bulk.
  int unusedBits = 0;         ///< The low bits that are 0 throughout a 16-bit sample, as in a left-aligned file.
  double declaredWhite = 0;   ///< What its file says of the depth, or 0.

  /// Takes in one frame, and the bands that it was made from.
  void add(const Picture& picture, const cv::Mat& bands, bool first);
};

/// The scale that training samples with these levels share.
WhiteLevel whiteLevelOf(std::span<const SampleLevels> training);

/// A picture's `black` and `step`.
struct PixelScale {
  double black = 0;
  double step = 1;
  /// The sample is stored unlike the training samples, in a way that does not tell how the two relate.
  bool uncertain = false;
};

/// The scale of a sample as it was decoded or resized. `stated` is the user's word on where black and white lie.
PixelScale scaleOf(const SampleLevels& sample, const WhiteLevel& white, const std::optional<PixelRange>& stated);

}  // namespace lbpw
