#pragma once

#include "core/evaluation/result.hpp"

namespace lbpw {

double meanAccuracy(const std::vector<TrialResult>& trials);

/// Wilson's interval on the samples tested. Where trials differ by more than sampling explains (repeats, groups), it
/// widens to the corrected t interval of Nadeau and Bengio.
Interval accuracyInterval(const std::vector<TrialResult>& trials, const Protocol& protocol);

/// Every pair of methods: McNemar's exact test where each sample is tested once, else the corrected resampled t-test.
std::vector<Comparison> compareMethods(const std::vector<MethodResult>& methods, const Protocol& protocol);

}  // namespace lbpw
