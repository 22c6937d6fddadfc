#pragma once

#include <algorithm>

#include "core/base/random.hpp"
#include "core/dataset/split.hpp"

namespace lbpw {

/// Samples that go to one side of a split together: a group, a cluster of duplicates, or a sample on its own.
struct SplitUnit {
  std::vector<int> samples;
  std::map<int, int> classSizes;  ///< By label.
};

/// Splits are stratified by it. Images that have only pixel labels are all of one kind.
inline int stratumOf(const Corpus& corpus, int sample) { return std::max(corpus.label(sample), 0); }

/// Equal for the samples that are kept `together`.
inline std::uint64_t keyOf(const Corpus& corpus, int sample, KeepTogether together) {
  return together == KeepTogether::AllDuplicates ? corpus.duplicateKey(sample) : corpus.hash(sample);
}

/// In an order that depends on labels and paths, not on the order of the samples. Groups that share a duplicate stay
/// separate units, since one blank frame could otherwise chain them all together.
std::vector<SplitUnit> splitUnits(const Corpus& corpus, std::span<const int> samples,
                                  KeepTogether together = KeepTogether::AllDuplicates);

/// For validation, where every sample must be in a fold: duplicates do join groups, and a class that would be a single
/// unit ignores its groups.
std::vector<SplitUnit> validationUnits(const Corpus& corpus, std::span<const int> samples);

/// Deals the units to folds so that each class is spread as evenly as they allow. Returns the samples of each fold.
std::vector<std::vector<int>> dealFolds(std::vector<SplitUnit> units, int classCount, int folds, Random random);

/// One repeat of the protocol. Throws if some class cannot give what it asks for.
Split drawRepeat(const Corpus& corpus, const std::vector<SplitUnit>& units, const Protocol& protocol, Random random);

}  // namespace lbpw
