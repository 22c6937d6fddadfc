#pragma once

#include <optional>
#include <span>

#include "core/image/coding.hpp"
#include "core/image/picture.hpp"

namespace lbpw {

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
