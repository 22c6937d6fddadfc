#pragma once

#include "core/base/job.hpp"
#include "core/image/media.hpp"
#include "core/pattern/code_counts.hpp"
#include "core/pattern/pattern_space.hpp"

// What one pass over a sample pools for each of its patches.
namespace lbpw {

/// The histograms of `media`, numbered as in `PatternSpace`. `structures` has `space.structureCount()`
/// entries; the patches of an empty one are left uncounted.
std::vector<CodeCounts> countCodes(const Media& media, const PatternSpace& space,
                                   const std::vector<Structure>& structures, const Job& job = {});

/// Those of the histograms that `structure` serves as structure number `index`.
std::vector<CodeCounts> countCodesAt(const Media& media, const PatternSpace& space, const Structure& structure,
                                     int index, const Job& job);

/// How often each pair of candidates' bits are both 1 in one sample: all that a pairwise selector needs.
/// The histograms are those of `PatternSpace::withOneStructure`.
struct PairCounts {
  std::vector<std::uint32_t> both;     ///< At histogram × pairCount(candidates) + pairIndex(i, j).
  std::vector<std::uint32_t> centres;  ///< Per histogram. Beyond 2^32 centres, it and `both` are scaled down alike.
};

PairCounts countPairs(const Media& media, const PatternSpace& space, const Job& job = {});

/// The mean and the standard deviation of each patch's centres in turn, on the 0–255 scale.
std::vector<float> patchStatistics(const Media& media, const Layout& layout, const Neighbourhood& margin);

}  // namespace lbpw
