#pragma once

#include "core/features/dense/column.hpp"

// What the sections above and below say of a place, on the grid of `shapeFilters` and within its reach. Lengths in
// depth are those in the plane, by the column's scale. Turning the volume upside down changes none of them.
namespace lbpw {

/// At three scales: the level's slope and curvature in depth, and of the structure tensor in space, pooled in two
/// windows, the share that lies in depth and how far it is from that of a rod and of a plate.
FeatureMaps depthFilters(Column& column, int section);
/// As `shapeFilterScales`.
std::vector<int> depthFilterScales();

/// The 26 sign bits of the 3×3×3 neighbourhood at two scales, as counts that no turn about the depth axis changes:
/// the bits that change from section to section, those that change around the ring, and whether the centre is a peak
/// or a pit in depth. Each is pooled in two windows.
FeatureMaps depthCodes(Column& column, int section);
std::vector<int> depthCodeScales();

/// How many sections away a voxel can change either.
int depthFeatureReach(const DepthScale& scale);

}  // namespace lbpw
