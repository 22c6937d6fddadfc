#pragma once

#include "core/learners/rule.hpp"

// Kernel ridge regression of a number. It is a `Classifier` of one class, whose one rating is the output.
namespace lbpw {

/// Chooses the target's scale, γ (unless `settings` give it) and the ridge (at least 1 / C) by the mean absolute error
/// of held-out folds, which has a closed form. `rows` have their values and folds.
ValidatedClassifier trainRegression(const std::shared_ptr<const TrainingRows>& rows, const ClassifierSettings& settings,
                                    const Job& job);

/// Sets the reach of the prediction intervals from held-out outputs (cross-conformal prediction; Vovk, 2015).
ValidatedClassifier withIntervals(Classifier regressor, std::span<const RatedSample> heldOut);

}  // namespace lbpw
