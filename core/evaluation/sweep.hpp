#pragma once

#include "core/evaluation/result.hpp"
#include "core/learn/training_set.hpp"

namespace lbpw {

/// The sweep's curves for those methods that it applies to. Warnings go to `result`.
SweepResult runSweep(const Sweep& sweep, const Corpus& corpus, const SplitPlan& plan, const std::shared_ptr<Memo>& memo,
                     ExperimentResult& result, const Job& job);

/// Throws, before any work is done, if the sweep cannot be run.
void validate(const Sweep& sweep, const Experiment& experiment, MediaKind kind);
/// How many trainings of one method the sweep costs, roughly.
double effortOf(const Sweep& sweep);

}  // namespace lbpw
