#pragma once

#include "core/evaluation/result.hpp"

// Intervals and tests count independent units: groups, clusters of duplicates, or single samples. `units` gives each
// sample's, as in `ExperimentResult::units`. docs/statistics.md has the formulas.
namespace lbpw {

/// The share of right outcomes over all trials.
double pooledAccuracy(std::span<const TrialResult> trials);

/// Wilson's interval for as many independent samples as the units are worth (Korn and Graubard).
Interval accuracyInterval(const std::vector<TrialResult>& trials, std::span<const int> units);

/// The bootstrap, for a metric that is no share of samples. Methods that share their splits get the same draws.
Resampling resample(const TaskMetric& metric, const std::vector<TrialResult>& trials, const ExperimentResult& result);

/// The middle 95% of the draws. None under three units.
std::optional<Interval> middleOf(const Resampling& draws);

/// Whether both were tested on the same samples in every trial.
bool shareSplits(const MethodResult& first, const MethodResult& second);

/// Every pair of methods, or each method against a `reference`, with Holm's correction over those tests. Methods that
/// share their splits are paired.
std::vector<Comparison> compareMethods(const std::vector<MethodResult>& methods, std::span<const int> units,
                                       std::optional<int> reference = std::nullopt);

/// How many independent units the result's first method was tested on.
std::size_t testedUnits(const ExperimentResult& result);
/// The same in words, such as "20 groups" or "400 samples".
std::string describeUnits(const ExperimentResult& result);

}  // namespace lbpw
