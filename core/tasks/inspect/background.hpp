#pragma once

#include "core/image/picture.hpp"

namespace lbpw {

/// The part that a frame shows, and where it lies there.
struct FramedPart {
  Picture picture;
  cv::Rect area;
};

/// Crops a frame to the pixels that count, without any background along its sides, which also aligns the part.
/// Background is an even strip or wedge with a straight rim, at most a quarter of the frame deep, that is either much
/// darker or brighter than the part or has no texture at all. The cut is made where it is deepest, and a chip that
/// reaches further stays.
FramedPart withoutBackground(const Picture& frame);

}  // namespace lbpw
