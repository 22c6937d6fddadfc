#include "ui/figures/plots/inspect_figures.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "ui/figures/draw/canvas.hpp"
#include "ui/figures/draw/decorations.hpp"
#include "ui/figures/draw/wording.hpp"
#include "ui/figures/plots/result_figures.hpp"

namespace lbpw::figures {
namespace {

struct ScoreRow {
  QString name;
  bool good = false;
  std::vector<double> scores;
};

/// It does not depend on the threshold, so the axis stands still while that is dragged. Scores far above all good ones
/// gather at its end.
std::pair<double, double> scoreRangeOf(const std::vector<ScoreRow>& rows) {
  double highest = 1;
  double highestGood = 1;
  for (const ScoreRow& row : rows) {
    highest = std::max(highest, std::ranges::max(row.scores));
    if (row.good) highestGood = std::max(highestGood, std::ranges::max(row.scores));
  }
  return {0, std::clamp(1.05 * highest, 1.4 * highestGood, 4 * highestGood)};
}

void drawScoreRows(Canvas& canvas, QRectF area, const std::vector<ScoreRow>& rows, double threshold) {
  const Colours& colours = canvas.colours();
  const auto [low, high] = scoreRangeOf(rows);
  double names = 0;
  for (const ScoreRow& row : rows) names = std::max(names, textWidth(row.name));
  names = std::min(names, area.width() / 3) + kRowGap;
  const double counts = textWidth("0000 of 0000") + kRowGap;
  const QRectF header = takeTop(area, kLine + 2);
  const QRectF footer = takeBottom(area, 2 * kLine + 4);
  const QRectF plot = area.adjusted(names, 0, -counts, 0);
  const auto placeOf = [=, low = low, high = high](double score) {
    return plot.left() + plot.width() * std::clamp((score - low) / (high - low), 0.0, 1.0);
  };

  canvas.fill(QRectF(QPointF(placeOf(threshold), plot.top()), plot.bottomRight()), withAlpha(colours.orange, 0.12));
  const double step = roundStep(low, high, std::max(2.0, plot.width() / 60));
  for (int tick = 0; tick * step <= high; ++tick) {
    const double x = placeOf(tick * step);
    canvas.line({x, plot.top()}, {x, plot.bottom()}, colours.rule);
    canvas.text({x - 30, footer.top() + 2, 60, kLine}, fixed(tick * step, decimalsOf(step)));
  }
  canvas.text({plot.left(), footer.bottom() - kLine, plot.width(), kLine}, "Score");
  canvas.text({plot.right(), header.top(), counts, kLine}, "Flagged",
              {.colour = colours.faint, .align = Qt::AlignRight | Qt::AlignVCenter});

  const double height = plot.height() / double(rows.size());
  for (int index = 0; const auto& [name, good, scores] : rows) {
    const double top = plot.top() + height * index++;
    canvas.fitText({area.left(), top, names - kRowGap, height}, name, {.align = Qt::AlignRight | Qt::AlignVCenter});
    const auto flagged = std::ranges::count_if(scores, [&](double score) { return score > threshold; });
    canvas.text({plot.right(), top, counts, height}, QString("%1 of %2").arg(flagged).arg(scores.size()),
                {.align = Qt::AlignRight | Qt::AlignVCenter});
    for (std::size_t at = 0; at < scores.size(); ++at) {
      // Steps of the golden ratio spread the dots evenly over their row.
      const double y = top + height * (0.2 + 0.6 * std::fmod(0.5 + 0.618034 * double(at), 1));
      canvas.disc({placeOf(scores[at]), y}, 2.8, withAlpha(good ? colours.blue : colours.series(3), 0.75));
    }
  }
  const double x = placeOf(threshold);
  canvas.line({x, plot.top()}, {x, plot.bottom()}, colours.text, 2);
  const QString label = "Threshold " + fixed(threshold, 2);
  const double width = textWidth(label);
  canvas.text({std::min(x - width / 2, plot.right() - width), header.top(), width, kLine}, label);
  canvas.addFinder([=, low = low, high = high](QPointF place) -> std::optional<Part> {
    if (!plot.contains(place)) return std::nullopt;
    const double score = low + (high - low) * (place.x() - plot.left()) / plot.width();
    return Part{.index = int(std::lround(100 * score)),
                .tip = "Score " + fixed(score, 2),
                .area = {place.x(), plot.top(), 0.5, plot.height()}};
  });
}

}  // namespace

Figure inspectionScoresFigure(const ExperimentResult& result, int method, std::optional<double> given) {
  const nlohmann::json& model = *result.methods.at(method).trials.front().model;
  std::vector<ScoreRow> rows{{"good, in training", true, model.value("good_scores", std::vector{0.0})}};
  for (const auto& [kind, scores, flagged] : scoresByKind(result.dataset, result.methods[method]))
    rows.push_back({textOf(kind), kind == kGoodClass, scores});
  const double threshold = given.value_or(model.value("threshold", 0.0));
  const auto table = [rows, threshold] {
    Table numbers{{"kind", "score", "label"}};
    for (const ScoreRow& row : rows) {
      for (const double score : row.scores) {
        numbers.rows.push_back({row.name.toStdString(), score, std::string(score > threshold ? "defective" : "good")});
      }
    }
    return numbers;
  };
  return Figure(
      {.id = "inspection-scores",
       .title = "Scores, and detection by kind",
       .aspect = 2,
       .leastHeight = 4 * kLine + 22 * double(rows.size()),
       .mostHeight = 4 * kLine + 60 * double(rows.size()),
       .draw = [rows, threshold](Canvas& canvas, const QRectF& area) { drawScoreRows(canvas, area, rows, threshold); },
       .table = table});
}

std::vector<Figure> inspectionCurveFigures(const ExperimentResult& result) {
  const auto curves = [&](std::size_t metric) {
    std::vector<NamedCurve> all;
    for (const MethodResult& method : result.methods) {
      const Measurement& measured = method.measurements.at(metric);
      if (measured.value)
        all.push_back({method.title, curveOf(measured.metric->tallyOver(result.dataset, method.trials))});
    }
    return all;
  };
  std::vector<Figure> all{rocFigure(curves(0), "image-roc", "ROC of images"),
                          rocFigure(curves(1), "pixel-roc", "ROC of pixels")};
  std::erase_if(all, [](const Figure& figure) { return figure.empty(); });
  return all;
}

}  // namespace lbpw::figures
