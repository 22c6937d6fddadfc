#pragma once

#include "core/analysis/timeline.hpp"
#include "ui/figures/draw/figure.hpp"

namespace lbpw::figures {

/// How often answers of each confidence are right. Parts: Point.
Figure reliabilityFigure(const Validation& validation);
/// The error among the surest answers, against their share. A `toleratedError` marks where it draws the line.
Figure coverageFigure(const Validation& validation, std::optional<double> toleratedError = {});
/// Each class's recall on validation, the hardest first. Parts: Bar, whose `index` is the class.
Figure validationRecallFigure(const Validation& validation, const std::vector<std::string>& classes);
/// The three above, or a regressor's held-out values; none if nothing was validated.
std::vector<Figure> validationFigures(const Model& model, std::optional<double> toleratedError = {});

/// A lane for each class that occurs, over the frames. Parts: Bar, whose `index` is the segment.
Figure timelineFigure(const Timeline& timeline);

}  // namespace lbpw::figures
