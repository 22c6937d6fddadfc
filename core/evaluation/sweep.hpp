#pragma once

#include "core/evaluation/result.hpp"

namespace lbpw {

/// Throws if the experiment's sweeps or tunings cannot be run on any dataset. Returns a sentence for the combinations
/// of values that are left out.
std::vector<std::string> validateSweeps(const Experiment& experiment, MediaKind kind);

/// The sweeps of a planned result, with a curve for each method that they apply to and nothing measured yet. Throws if
/// one would leave a test sample smaller than `least`. Warnings go to `planned`.
std::vector<SweepResult> planSweeps(ExperimentResult& planned, const Corpus& corpus, const Shape& least);

/// The sweeps that a result varies: one, or two crossed ones.
std::vector<Sweep> axesOf(const SweepResult& swept);

/// The split with at most `perClass` training samples of each class; a smaller set lies within a larger one.
Split thinned(Split split, const Corpus& corpus, int perClass, std::uint64_t seed);

}  // namespace lbpw
