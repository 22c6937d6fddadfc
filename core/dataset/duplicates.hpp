#pragma once

#include <cstdint>
#include <vector>

#include "core/dataset/corpus.hpp"
#include "core/image/sketch.hpp"

namespace lbpw {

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
