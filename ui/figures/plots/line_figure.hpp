#pragma once

#include <span>

#include "core/tasks/prediction.hpp"
#include "ui/figures/draw/figure.hpp"

namespace lbpw::figures {

/// The scores of consecutive parts, of which the first has the number `first`, with the threshold.
Figure scoreTrendFigure(std::span<const Prediction> parts, int first, double threshold);

}  // namespace lbpw::figures
