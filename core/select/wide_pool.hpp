#pragma once

#include "core/pattern/pattern_space.hpp"
#include "core/select/training_set.hpp"

namespace lbpw {

/// Completes a wide space from the training samples; any other comes back as it is. The pool gets tests in time for
/// clips, and colour tests where most images have colour. Each threshold is a quantile of what its test measures.
PatternSpace calibrated(PatternSpace space, const TrainingSet& training, const Job& job = {});

/// The same from pictures in memory.
PatternSpace calibrated(PatternSpace space, std::span<const Picture> pictures, std::uint64_t seed, const Job& job = {});

}  // namespace lbpw
