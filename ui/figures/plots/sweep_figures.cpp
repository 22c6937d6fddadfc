#include <algorithm>
#include <cmath>

#include "core/base/text.hpp"
#include "core/tasks/sweeps.hpp"
#include "core/tasks/task.hpp"
#include "ui/figures/draw/chart.hpp"
#include "ui/figures/draw/decorations.hpp"
#include "ui/figures/draw/small_multiples.hpp"
#include "ui/figures/draw/wording.hpp"
#include "ui/figures/plots/result_figures.hpp"
#include "ui/figures/plots/study_figures.hpp"

namespace lbpw::figures {
namespace {

const TaskMetric& metricOfSweep(const SweepResult& swept) { return taskOf(swept.task).metrics.front(); }

/// The values of the one or two sweeps at a point.
std::vector<std::string> valuesAtPoint(const SweepResult& swept, std::size_t point) {
  if (!swept.across) return {swept.sweep.values[point]};
  const std::size_t columns = swept.across->values.size();
  return {swept.sweep.values[point / columns], swept.across->values[point % columns]};
}

QString tipOfPoint(const SweepResult& swept, const SweepCurve& curve, std::size_t point) {
  const auto& [score, interval, key] = curve.points[point];
  return textOf(fmt::format("{} at {}", curve.title, fmt::join(valuesAtPoint(swept, point), " and "))) + '\n' +
         textOf(withInterval({&metricOfSweep(swept), score, interval}));
}

Table tableOfSweep(const SweepResult& swept) {
  Table table{{"Method", swept.axis, metricOfSweep(swept).title, "Interval low", "Interval high"}};
  if (swept.across) table.columns.insert(table.columns.begin() + 2, swept.acrossAxis);
  for (const SweepCurve& curve : swept.curves) {
    for (std::size_t point = 0; point < curve.points.size(); ++point) {
      const auto& [score, interval, key] = curve.points[point];
      if (!score) continue;
      std::vector<Cell>& row = table.rows.emplace_back(1, curve.title);
      for (const std::string& value : valuesAtPoint(swept, point)) {
        const std::optional<double> number = numberIn<double>(value);
        row.push_back(number ? Cell(*number) : Cell(value));
      }
      row.insert(row.end(),
                 {*score, interval ? Cell(interval->low) : Cell(), interval ? Cell(interval->high) : Cell()});
    }
  }
  return table;
}

/// Numbers lie along an axis, and names have a row each.
Chart chartOfSweep(const SweepResult& swept) {
  const TaskMetric& metric = metricOfSweep(swept);
  Chart chart{.keys = {textOf(swept.axis)}, .values = axisOf(metric)};
  std::vector<double> keys = numbersOf(swept.sweep);
  constexpr double kLeastLogarithmicSpan = 50;
  if (keys.empty()) {
    chart.rows =
        mapped(swept.sweep.values, [&](const std::string& value) { return textOf(swept.axis + ": " + value); });
    chart.lanes = true;
    keys = mapped(indicesBelow(chart.rows.size()), [](int row) { return double(row); });
  } else if (keys.front() > 0 && keys.back() >= kLeastLogarithmicSpan * keys.front()) {
    keys = mapped(keys, [](double key) { return std::log10(key); });
    chart.keys.powersOfTen = true;
  }
  chart.keys.wholeNumbers =
      chart.keys.powersOfTen || std::ranges::all_of(keys, [](double key) { return key == std::floor(key); });
  for (const SweepCurve& curve : swept.curves) {
    Series series{.name = textOf(curve.title),
                  .mark = chart.lanes ? Series::Mark::Markers : Series::Mark::LineAndMarkers,
                  .style = methodStyle(curve.title),
                  .panel = int(chart.series.size())};
    for (int point = 0; point < int(curve.points.size()); ++point) {
      const auto& [score, interval, key] = curve.points[point];
      if (score)
        series.data.push_back(datumOf({&metric, score, interval}, keys[point], tipOfPoint(swept, curve, point), point));
    }
    chart.series.push_back(std::move(series));
  }
  return chart;
}

/// A matrix for each method, on one colour scale. The best cell of each is in bold.
struct HeatMaps {
  SweepResult swept;
  std::vector<QString> rows = mapped(swept.sweep.values, textOf);
  std::vector<QString> columns = mapped(swept.across.value_or(Sweep()).values, textOf);

  static constexpr double kCellHeight = 26;
  static constexpr double kFoot = 2 * kLine + 4;

  double side() const { return kLine + 10 + std::min(widestText(rows, kSmallTextSize), 110.0); }

  SmallMultiples panels() const {
    const double cellWidth = std::clamp(widestText(columns, kSmallTextSize) + 8, 40.0, 90.0);
    const double room = std::max(kCellHeight * double(rows.size()), textWidth(textOf(swept.axis)) - kFoot);
    return {mapped(swept.curves, [](const SweepCurve& curve) { return textOf(curve.title); }),
            std::max(side() + cellWidth * double(columns.size()) + 12, 240.0), room + kFoot};
  }

  HeatScale scale() const {
    HeatScale range{HUGE_VAL, -HUGE_VAL};
    for (const SweepCurve& curve : swept.curves) {
      for (const SweepPoint& point : curve.points) {
        if (!point.score) continue;
        range.low = std::min(range.low, metricOfSweep(swept).shown(*point.score));
        range.high = std::max(range.high, metricOfSweep(swept).shown(*point.score));
      }
    }
    if (range.high == range.low) range.low -= 1;
    return range;
  }

  void drawPanel(Canvas& canvas, const QRectF& box, int panel) const {
    const TaskMetric& metric = metricOfSweep(swept);
    const SweepCurve& curve = swept.curves[panel];
    const HeatScale heat = scale();
    const QRectF grid = box.adjusted(side(), 0, -6, -kFoot);
    const QSizeF size(grid.width() / double(columns.size()), grid.height() / double(rows.size()));
    const auto meritOf = [&](const SweepPoint& one) { return one.score ? metric.merit(*one.score) : -HUGE_VAL; };
    const double best = meritOf(std::ranges::max(curve.points, {}, meritOf));
    for (int point = 0; point < int(curve.points.size()); ++point) {
      const int row = point / int(columns.size());
      const int column = point % int(columns.size());
      const QRectF cell(grid.topLeft() + QPointF(column * size.width(), row * size.height()), size);
      if (column == 0) {
        canvas.fitText({box.left() + kLine + 4, cell.top(), side() - kLine - 9, cell.height()}, rows[row],
                       {.size = kSmallTextSize, .align = Qt::AlignRight | Qt::AlignVCenter});
      }
      if (row == 0)
        canvas.cellText({cell.left(), grid.bottom() + 2, cell.width(), kLine}, columns[column],
                        {.size = kSmallTextSize});
      const std::optional<double> score = curve.points[point].score;
      if (!score) {
        canvas.line(cell.bottomLeft(), cell.topRight(), canvas.colours().rule, 0.8);
        continue;
      }
      const QColor fill = heat.colour(canvas.colours(), metric.shown(*score));
      canvas.fill(cell, fill);
      canvas.cellText(cell, textOf(metric.text(*score)),
                      {.size = kSmallTextSize, .bold = metric.merit(*score) == best, .colour = inkOn(fill)});
      canvas.addPart({.kind = Part::Kind::Cell,
                      .panel = panel,
                      .row = row,
                      .column = column,
                      .tip = tipOfPoint(swept, curve, point),
                      .area = cell});
    }
    canvas.outline(grid, canvas.colours().faint, 0.6);
    canvas.fitText({grid.left(), box.bottom() - kLine, grid.width(), kLine}, textOf(swept.acrossAxis));
    const QString label = textOf(swept.axis);
    canvas.turnedText({box.left() + kLine / 2, std::max(grid.center().y(), box.top() + textWidth(label) / 2)}, label,
                      {});
  }

  void draw(Canvas& canvas, QRectF area) const {
    drawColourBar(canvas, takeBottom(area, kColourBarHeight), scale(), textOf(metricOfSweep(swept).heading()));
    for (int panel = 0; const QRectF& box : panels().place(canvas, area)) drawPanel(canvas, box, panel++);
  }
};

}  // namespace

Figure sweepFigure(const SweepResult& sweep) {
  Table table = tableOfSweep(sweep);
  if (table.rows.empty()) return {};
  const QString title = textOf(metricOfSweep(sweep).title + " against: " + sweep.axis);
  if (!sweep.across) return chartFigure("sweep-" + sweep.sweep.key, title, chartOfSweep(sweep), std::move(table));
  const auto maps = std::make_shared<const HeatMaps>(HeatMaps{sweep});
  return Figure({.id = "sweep-" + sweep.sweep.key + "-" + sweep.across->key,
                 .title = title + " and " + textOf(sweep.acrossAxis),
                 .draw = [maps](Canvas& canvas, const QRectF& area) { maps->draw(canvas, area); },
                 .table = [table = std::move(table)] { return table; },
                 .height = [maps](double width) { return maps->panels().heightFor(width) + kColourBarHeight; }});
}

}  // namespace lbpw::figures
