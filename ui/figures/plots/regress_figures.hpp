#pragma once

#include "core/evaluation/result.hpp"
#include "ui/figures/draw/figure.hpp"

namespace lbpw::figures {

/// Parts: Point, whose `index` is the sample.
Figure predictedFigure(const ExperimentResult& result, int method);
/// The samples in the order of their predicted values, each with its interval and its true value.
Figure predictionIntervalsFigure(const ExperimentResult& result, int method);
/// A regressor's held-out answers against the truth.
Figure heldOutValuesFigure(const std::vector<HeldOutValue>& answers, const std::string& target);
/// A histogram of a dataset's values.
Figure valuesFigure(const Dataset& dataset);

}  // namespace lbpw::figures
