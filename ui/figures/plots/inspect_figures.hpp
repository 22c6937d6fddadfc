#pragma once

#include "core/tasks/inspect/inspect_evaluation.hpp"
#include "ui/figures/draw/figure.hpp"

namespace lbpw::figures {

/// Every image's score in a row for its kind, under those of the held-out training images, with the threshold and how
/// many of each row exceed it. Parts: Point, whose `index` is the score under the pointer in hundredths.
Figure inspectionScoresFigure(const Inspector& model, const InspectResult& result);

/// Those of the images and of the pixels, where each has both good and defective ones.
std::vector<Figure> inspectionCurveFigures(const std::vector<std::pair<std::string, InspectResult>>& methods);

}  // namespace lbpw::figures
