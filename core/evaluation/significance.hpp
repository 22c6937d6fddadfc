#pragma once

#include <span>

#include "core/evaluation/result.hpp"

// Intervals and tests count independent units: groups, clusters of copies, or single samples. `units` gives each
// sample's, as in `ExperimentResult::units`. docs/statistics.md has the formulas.
namespace lbpw {

/// The share of right outcomes over all trials.
double pooledAccuracy(std::span<const TrialResult> trials);

/// Wilson's interval for as many independent samples as the units are worth (Korn and Graubard).
Interval accuracyInterval(const std::vector<TrialResult>& trials, std::span<const int> units);

/// Whether both were tested on the same samples in every trial.
bool shareSplits(const MethodResult& first, const MethodResult& second);

/// Every pair of methods, with Holm's correction over the pairs. Those that share their splits are paired.
std::vector<Comparison> compareMethods(const std::vector<MethodResult>& methods, std::span<const int> units);

/// How many independent units the result's first method was tested on.
std::size_t testedUnits(const ExperimentResult& result);
/// The same in words, such as "20 groups" or "400 samples".
std::string describeUnits(const ExperimentResult& result);

}  // namespace lbpw
