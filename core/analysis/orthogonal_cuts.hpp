#pragma once

#include <array>

#include "core/codecs/volume.hpp"

// Views across the frames of a stack, for the screen.
namespace lbpw {

/// The frames that belong with `frame`: the sections at its time, or all of a time-lapse series of images.
cv::Range framesAround(const Geometry& geometry, int frame);

/// Rows from all over the volume in one picture, whose contrast then suits every frame.
Picture rowsFromEverywhere(const Volume& volume);

struct OrthogonalCut {
  Picture picture;
  cv::Mat labels;  ///< Of the same size; empty without labels.
};

/// The cuts along the row and along the column of `place`. In both the frames run downwards, stretched to their true
/// distance; times are stretched until they can be seen. `labels` may be empty.
std::array<OrthogonalCut, 2> orthogonalCuts(const Volume& volume, const SectionStore& labels, cv::Range frames,
                                            cv::Point place, const Job& job);

}  // namespace lbpw
