#pragma once

#include <cstdint>
#include <vector>

#include "core/base/job.hpp"
#include "core/image/media.hpp"
#include "core/pattern/pattern_space.hpp"

namespace lbpw {

/// How often each pair of candidates' bits are both 1 in one sample: all that a pairwise selector needs.
/// The histograms are those of `PatternSpace::withOneStructure`.
struct PairCounts {
  std::vector<std::uint32_t> both;     ///< At histogram × pairCount(candidates) + pairIndex(i, j).
  std::vector<std::uint32_t> centres;  ///< Per histogram. Beyond 2^32 centres, it and `both` are scaled down alike.
};

PairCounts countPairs(const Media& media, const PatternSpace& space, const Job& job = {});

}  // namespace lbpw
