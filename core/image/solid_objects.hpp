#pragma once

#include "core/image/objects.hpp"
#include "core/image/section_store.hpp"

namespace lbpw {

/// Splitting holds the volume in memory, at eight bytes a voxel. docs/volumes.md states it.
constexpr std::int64_t kMostSplitVoxels = std::int64_t{1} << 27;

/// Throws the cause if the objects of such a volume cannot be found in this way.
void requireMeasurable(const Geometry& geometry, const ObjectSettings& settings);

/// `measureObjects` for the sections of a volume at one time. `labelsAt` gives CV_8UC1 labels, and `pictureAt` the grey
/// and the mask. Unless objects are split, it holds two sections at a time.
std::vector<MeasuredObject> measureSolids(const Geometry& geometry, const SectionAt& labelsAt, int label,
                                          const std::function<Picture(int)>& pictureAt,
                                          const ObjectSettings& settings = {}, const Job& job = {});

}  // namespace lbpw
