#pragma once

#include "core/evaluation/result.hpp"
#include "core/tasks/curves.hpp"

namespace lbpw {

/// One class against the rest, over the outcomes of all trials. Without a `label`, every class's score of every outcome
/// is a case (the micro-average). It has no points where scores are unknown.
DetectionCurve classCurve(const Dataset& dataset, const MethodResult& method, std::optional<int> label);

/// The class whose curve sums a result up: the rarer of two. Of more there is none.
std::optional<int> positiveClass(const Dataset& dataset);

}  // namespace lbpw
