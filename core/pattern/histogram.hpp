#pragma once

#include <cstdint>
#include <vector>

#include "core/base/job.hpp"
#include "core/image/media.hpp"
#include "core/pattern/code_counts.hpp"
#include "core/pattern/pattern_space.hpp"

namespace lbpw {

/// The histograms of `media`, numbered as in `PatternSpace`. `structures` has `space.structureCount()`
/// entries; the patches of an empty one are left uncounted.
std::vector<CodeCounts> countCodes(const Media& media, const PatternSpace& space,
                                   const std::vector<Structure>& structures, const Job& job = {});

}  // namespace lbpw
