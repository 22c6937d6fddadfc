#pragma once

#include "core/evaluation/result.hpp"
#include "ui/figures/draw/figure.hpp"

namespace lbpw::figures {

/// Every image's score in a row for its kind, under those of the held-out training images, with the threshold and how
/// many of each row exceed it. The training scores, and the threshold unless one is given, are the first trial's.
/// Parts: Point, whose `index` is the score under the pointer in hundredths.
Figure inspectionScoresFigure(const ExperimentResult& result, int method, std::optional<double> given = {});

/// Those of the images and of the pixels, where each has both good and defective ones.
std::vector<Figure> inspectionCurveFigures(const ExperimentResult& result);

}  // namespace lbpw::figures
