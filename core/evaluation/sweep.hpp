#pragma once

#include "core/evaluation/result.hpp"
#include "core/select/training_set.hpp"

namespace lbpw {

/// The curve of the method with this index, if it has been measured before.
using KnownCurve = std::function<std::optional<SweepCurve>(const Sweep& sweep, std::size_t method)>;

/// The sweep's curves for those methods of `result` that it applies to, on its splits. Warnings go to `result`.
SweepResult runSweep(const Sweep& sweep, const Corpus& corpus, const std::shared_ptr<Memo>& memo,
                     const KnownCurve& known, ExperimentResult& result, const Job& job);

/// Throws if the sweep cannot be run on any dataset.
void validate(const Sweep& sweep, const Experiment& experiment, MediaKind kind);
/// Throws if the sweep would leave a test sample smaller than `least`.
void requireRoomToTurn(const Sweep& sweep, const Corpus& corpus, const std::vector<Split>& splits, const Shape& least);
/// How many trainings of one method the sweep costs, roughly.
double effortOf(const Sweep& sweep);

}  // namespace lbpw
