#pragma once

#include <utility>

#include "core/base/job.hpp"
#include "core/dataset/corpus.hpp"
#include "core/image/sketch.hpp"

namespace lbpw {

/// Per sketch, the first one of its cluster of duplicates, in time n log n. The pairs in `neighbours` are named like
/// consecutive frames. No sketch may be empty.
std::vector<int> clusterSketches(const std::vector<Sketch>& sketches,
                                 const std::vector<std::pair<int, int>>& neighbours, const Job& job);

/// What the search for duplicates needs of one sample.
struct SketchedSample {
  std::uint64_t hash = 0;
  Sketch sketch;
};

/// Per sample, a key that it shares with its duplicates: the least of their hashes. Adds what it found to the warnings.
std::vector<std::uint64_t> findDuplicates(Dataset& dataset, const std::vector<SketchedSample>& samples, const Job& job);

/// The samples that are exact or near duplicates of each other, each cluster in ascending order.
std::vector<std::vector<int>> duplicateClusters(const Corpus& corpus);

}  // namespace lbpw
