#pragma once

#include "core/image/geometry.hpp"

// Two generated solids. Any one section of either is the same random texture; only the third axis tells them apart.
namespace lbpw {

enum class Solid { Rods, Grains };

/// As the files of the built-in samples give it.
inline const Spacing kSolidSpacing{2, 2, 3, "um"};

/// The 8-bit sections of one solid.
std::vector<cv::Mat> syntheticSolid(Solid solid, const Shape& shape, std::uint64_t seed);

struct LabelledSolids {
  std::vector<cv::Mat> frames;
  std::vector<cv::Mat> labels;  ///< CV_8UC1: each voxel's Solid.
};

/// Both solids in one volume, about half each, on either side of a wavy surface.
LabelledSolids syntheticSolids(const Shape& shape, std::uint64_t seed);

}  // namespace lbpw
