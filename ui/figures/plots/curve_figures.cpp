#include <cmath>

#include "core/evaluation/result.hpp"
#include "ui/figures/draw/chart.hpp"
#include "ui/figures/draw/colours.hpp"
#include "ui/figures/draw/wording.hpp"
#include "ui/figures/plots/result_figures.hpp"

namespace lbpw::figures {
namespace {

/// Which rates of a detection curve are drawn, and which area sums it up.
struct CurveKind {
  std::string across, up, area;
  double OperatingPoint::*key;
  double OperatingPoint::*value;
  double DetectionCurve::*summary;
  bool diagonal = false;
};

Figure curvesFigure(const CurveKind& kind, const std::vector<NamedCurve>& curves, const std::string& id,
                    const QString& title) {
  const auto axis = [](const std::string& name) {
    return Axis{.label = textOf(name) + " (%)", .fromZero = true, .ceiling = 100};
  };
  Chart chart{.keys = axis(kind.across), .values = axis(kind.up)};
  Table table{{"Method", "Threshold", kind.across, kind.up}};
  for (const auto& [name, curve] : curves) {
    if (curve.points.empty()) continue;
    Series series{.name = textOf(name),
                  .mark = Series::Mark::Line,
                  .style = methodStyle(name),
                  .panel = int(chart.series.size()),
                  .detail = ", " + textOf(kind.area) + ' ' + fixed(curve.*kind.summary, 3)};
    for (const OperatingPoint& point : curve.points) {
      const bool reachable = std::isfinite(point.threshold);
      const QString tip = series.name + " from a score of " + significant(point.threshold) + '\n' +
                          textOf(kind.across) + ": " + percent(point.*kind.key) + '\n' + textOf(kind.up) + ": " +
                          percent(point.*kind.value);
      series.data.push_back(
          {100 * point.*kind.key, 100 * point.*kind.value, reachable ? tip : QString(), int(series.data.size())});
      table.rows.push_back({name, reachable ? Cell(point.threshold) : Cell(), point.*kind.key, point.*kind.value});
    }
    chart.series.push_back(std::move(series));
  }
  if (chart.series.empty()) return {};
  if (kind.diagonal)
    chart.series.push_back({.mark = Series::Mark::Line, .style = Series::kFaint, .data = {{0, 0}, {100, 100}}});
  return chartFigure(id, title, std::move(chart), std::move(table), 1.15);
}

}  // namespace

Figure rocFigure(const std::vector<NamedCurve>& curves, const std::string& id, const QString& title) {
  return curvesFigure({"False positive rate", "True positive rate", "AUC", &OperatingPoint::falsePositiveRate,
                       &OperatingPoint::recall, &DetectionCurve::areaUnderRoc, true},
                      curves, id, title);
}

Figure precisionRecallFigure(const std::vector<NamedCurve>& curves, const std::string& id, const QString& title) {
  return curvesFigure({"Recall", "Precision", "AP", &OperatingPoint::recall, &OperatingPoint::precision,
                       &DetectionCurve::averagePrecision},
                      curves, id, title);
}

std::vector<Figure> curveFigures(const ExperimentResult& result, std::optional<int> label) {
  if (!label) label = positiveClass(result.dataset);
  const auto curves = mapped(result.methods, [&](const MethodResult& method) {
    return NamedCurve{method.title, classCurve(result.dataset, method, label)};
  });
  const QString of = label ? textOf(result.dataset.classes[*label]) : "all classes pooled";
  const Figure roc = rocFigure(curves, "roc", "ROC: " + of);
  if (roc.empty()) return {};
  return {roc, precisionRecallFigure(curves, "precision-recall", "Precision and recall: " + of)};
}

}  // namespace lbpw::figures
