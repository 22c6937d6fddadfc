#pragma once

#include <utility>
#include <vector>

#include "core/base/job.hpp"
#include "core/image/sketch.hpp"

namespace lbpw {

/// Per sketch, the first one of its cluster of duplicates, in time n log n. The pairs in `neighbours` are named like
/// consecutive frames. No sketch may be empty.
std::vector<int> clusterSketches(const std::vector<Sketch>& sketches,
                                 const std::vector<std::pair<int, int>>& neighbours, const Job& job);

}  // namespace lbpw
