#pragma once

#include "core/pattern/pattern_space.hpp"
#include "core/select/selection.hpp"
#include "core/select/training_set.hpp"

namespace lbpw {

/// Completes a wide space from the training samples; any other comes back as it is. The pool gets tests in time for
/// clips, and colour tests where most images have colour. Each threshold is a quantile of what its test measures.
PatternSpace calibrated(PatternSpace space, const TrainingSet& training, const Job& job = {});

/// The same from pictures in memory.
PatternSpace calibrated(PatternSpace space, std::span<const Picture> pictures, std::uint64_t seed, const Job& job = {});

/// The table of each structure of `space`, from one pass over the pixels. Each sample's counts go to the training
/// set's memo while there is room, so later trials and other selectors need no pass. The wide
/// pool has too many pairs for that, and is judged from drawn centres.
std::vector<InformationTable> informationTables(const TrainingSet& training, const PatternSpace& space, const Job& job);

/// The seed from which Selector::Random draws structure number `index`.
std::uint64_t randomSelectorSeed(std::uint64_t seed, int index);

/// Throws unless `selector` can make structures of `bits` bits in `space`.
void validate(const PatternSpace& space, Selector selector, int bits);

/// A wide `space` must be `calibrated`.
std::vector<Structure> learnStructures(const TrainingSet& training, const PatternSpace& space, Selector selector,
                                       int bits, const Job& job);

}  // namespace lbpw
