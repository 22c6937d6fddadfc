#pragma once

#include "core/tasks/curves.hpp"
#include "ui/figures/draw/figure.hpp"

namespace lbpw {
struct ExperimentResult;
}

namespace lbpw::figures {

/// `name` is a method's title, and chooses its style.
struct NamedCurve {
  std::string name;
  DetectionCurve curve;
};

/// Both are empty if no curve has points. Parts: Point.
Figure rocFigure(const std::vector<NamedCurve>& curves, const std::string& id, const QString& title);
Figure precisionRecallFigure(const std::vector<NamedCurve>& curves, const std::string& id, const QString& title);

/// Both figures for every method that has scores: of one class against the rest, or else of the result as a whole.
std::vector<Figure> curveFigures(const ExperimentResult& result, std::optional<int> label = std::nullopt);

}  // namespace lbpw::figures
