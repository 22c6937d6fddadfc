#pragma once

#include <vector>

#include "core/image/picture.hpp"

namespace lbpw {

/// The coarsest features lie on a grid of this many pixels. Every cut starts on it, so a pixel has the same features
/// in a tile as in the whole picture.
constexpr int kTileGrid = 16;

/// A part of a picture, and the surroundings that its features depend on.
struct ImageTile {
  cv::Rect core;
  cv::Rect outer;  ///< Starts on the grid. At the picture's right and bottom it may run over by less than a step.

  cv::Rect coreInOuter() const { return core - outer.tl(); }
};

/// `core` with `reach` pixels around it, as far as the picture goes.
ImageTile tileAround(cv::Rect core, int reach, cv::Size picture);

/// Rectangles of about equal size, with sides of at most `side`, that cover `area` once.
std::vector<cv::Rect> cutInto(cv::Rect area, int side);

/// A copy of that part of the picture, mirrored where it runs over. It has `bandCount` bands (0 for grey alone): a
/// grey picture's are its grey.
Picture cutOut(const Picture& picture, cv::Rect outer, int bandCount);

/// How many bands the picture has besides its grey.
inline int bandCountOf(const Picture& picture) { return picture.bands.empty() ? 0 : picture.bands.channels(); }

inline cv::Size sizeOf(const Picture& picture) { return picture.frames.front().size(); }

}  // namespace lbpw
