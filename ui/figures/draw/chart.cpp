#include "ui/figures/draw/chart.hpp"

#include <qcustomplot.h>

#include <map>

#include "ui/figures/draw/chart_marks.hpp"
#include "ui/figures/draw/chart_shape.hpp"
#include "ui/figures/draw/decorations.hpp"
#include "ui/figures/draw/wording.hpp"

namespace lbpw::figures {
namespace {

constexpr double kRowNameShare = 0.4;  ///< Of the width, at most.

/// Ticks at 1, 2 or 5 times a power of ten, all with the same decimals.
class RoundTicker : public QCPAxisTicker {
 public:
  RoundTicker(Axis axis, double count) : axis_(std::move(axis)), count_(count) {}

 protected:
  double getTickStep(const QCPRange& range) override {
    return step_ = std::max(roundStep(range.lower, range.upper, count_), axis_.wholeNumbers ? 1.0 : 0.0);
  }
  QVector<double> createTickVector(double step, const QCPRange& range) override {
    QVector<double> ticks = QCPAxisTicker::createTickVector(step, range);
    ticks.removeIf([&](double tick) { return tick > axis_.ceiling + step * 1e-6; });
    return ticks;
  }
  QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override {
    if (axis_.powersOfTen) return QString::number(std::pow(10.0, tick));
    return fixed(tick, decimalsOf(step_));
  }

 private:
  Axis axis_;
  double count_;
  double step_ = 1;
};

void styleAxis(QCPAxis& axis, const Colours& colours) {
  const QPen pen(colours.faint, 0.8);
  axis.setBasePen(pen);
  axis.setTickPen(pen);
  axis.setTickLength(0, 3);
  axis.setSubTicks(false);
  axis.setNumberFormat("f");
  axis.setTickLabelFont(figureFont(kSmallTextSize));
  axis.setTickLabelColor(colours.text);
  axis.setTickLabelPadding(3);
  axis.setPadding(1);
  axis.grid()->setPen(QPen(colours.rule, 0.6));
  axis.grid()->setZeroLinePen(Qt::NoPen);
}

/// Returns the lines of its label, which the caller draws, as QCustomPlot knows no subscripts.
QStringList setNumbers(QCPAxis& target, const Axis& axis, const Interval& span, double length, double labelLength) {
  const double spacing = target.orientation() == Qt::Horizontal ? 56 : 34;
  target.setTicker(QSharedPointer<RoundTicker>::create(axis, std::clamp(length / spacing, 3.0, 8.0)));
  target.setRange(span.low, span.high);
  QStringList lines = wrapText(axis.label, labelLength, 2);
  target.setPadding(int(kLine * double(lines.size())) + 2);
  return lines;
}

/// The names at one side of a chart's rows.
struct RowNames {
  std::vector<QString> names;
  int size = kSmallTextSize;
  double width = 0;

  RowNames(std::vector<QString> all, double mostWidth, double pitch)
      : names(std::move(all)),
        size(legibleSize(std::min(int(pitch / 1.1), kSmallTextSize))),
        width(std::min(mostWidth, std::ceil(widestText(names, size)))) {}

  void draw(Canvas& canvas, const QRectF& column, Qt::Alignment align) const {
    const double pitch = column.height() / double(std::max<std::size_t>(names.size(), 1));
    const auto stride = std::size_t(std::ceil(0.95 * size / std::max(pitch, 0.1)));
    if (stride > 1) noteCramped(int(names.size() - names.size() / stride));
    for (std::size_t row = 0; row < names.size(); row += stride) {
      canvas.fitText({column.left(), column.top() + double(row) * pitch, column.width(), pitch}, names[row],
                     {.size = size, .align = align});
    }
  }
};

/// Centred on the axes' `frame`, as far as `area` allows.
void drawAxisLabels(Canvas& canvas, const QRectF& area, const QRectF& frame, const QStringList& foot,
                    const QStringList& side) {
  for (double top = area.bottom() - kLine * double(foot.size()); const QString& line : foot) {
    const double half = textWidth(line) / 2 + 1;
    canvas.text({std::min(std::max(frame.center().x(), area.left() + half), area.right() - half), top, 0, kLine}, line);
    top += kLine;
  }
  for (double middle = area.left() + kLine / 2; const QString& line : side) {
    canvas.turnedText({middle, std::max(frame.center().y(), area.top() + textWidth(line) / 2 + 1)}, line, {});
    middle += kLine;
  }
}

/// The most dots of one row that may share a value, up to what is worth stacking.
int mostTiedDots(const Chart& chart) {
  std::map<std::pair<long, double>, int> ties;
  int most = 0;
  for (const Series& series : chart.series) {
    if (series.mark != Series::Mark::Dots) continue;
    for (const Datum& datum : series.data) most = std::max(most, ++ties[{std::lround(datum.key), datum.value}]);
  }
  return std::min(most, 10);
}

/// Enough for every name in full, up to four lines, for every bar and for the legend.
double rowChartHeight(const Chart& chart, double width) {
  const auto bars =
      double(chart.lanes ? std::ssize(chart.series) : std::ranges::count_if(chart.series, &Series::hasBars));
  double pitch = std::max(chart.rows.size() > 12 ? 15.0 : 24.0,
                          (chart.lanes && std::ranges::none_of(chart.series, &Series::hasBars) ? 10 : 6) * bars + 5);
  if (const int ties = mostTiedDots(chart); ties > 0) pitch = std::max(pitch, kDotClearance + kDotPitch * (ties - 0.5));
  for (const QString& row : mapped(chart.rows, shownName)) {
    const double lines = double(wrapText(row, kRowNameShare * (width - 8), 4, kSmallTextSize).size());
    pitch = std::max(pitch, 1.15 * legibleSize(kSmallTextSize) * lines + 1);
  }
  return 68 + pitch * double(chart.rows.size());
}

double chartHeight(const Chart& chart, double width, double aspect) {
  std::vector<LegendEntry> legend;
  for (const Series& series : chart.series) {
    if (chart.withLegend && !series.name.isEmpty()) legend.push_back({series.name, {}, series.detail});
  }
  return legendHeight(legend, width - 8) +
         (chart.rows.empty() ? std::min(width, 560.0) / aspect - kLine : rowChartHeight(chart, width));
}

/// Without as many of its spare rows, from the last, as keep the others from being read in `height`.
Chart fittedToHeight(const Chart& chart, double height) {
  Chart shaped = shapedChart(chart);
  const double room = height / (1.15 * legibleSize(kSmallTextSize));
  const std::span spare = std::span(chart.rows).last(chart.spareRows);
  std::vector<int> rows = indicesBelow(shaped.rows.size());
  for (int row = int(rows.size()) - 1; row > 0 && double(rows.size()) > room; --row) {
    if (std::ranges::count(spare, shaped.rows[row]) > 0) rows.erase(rows.begin() + row);
  }
  const std::size_t dropped = shaped.rows.size() - rows.size();
  if (dropped == 0) return shaped;
  noteCramped(int(dropped));
  shaped.values.label += QString("; no room for %1 more").arg(dropped);
  return withRows(std::move(shaped), rows);
}

}  // namespace

std::shared_ptr<QPainter> openChartPainter(QPaintDevice& device) {
  auto painter = std::make_shared<QCPPainter>(&device);
  painter->setModes(QCPPainter::pmVectorized | QCPPainter::pmNoCaching | QCPPainter::pmNonCosmetic);
  return painter;
}

void drawChart(Canvas& canvas, const QRectF& area, const Chart& whole) {
  constexpr double kAxisRoom = 42;
  constexpr double kTallestRow = 70;
  const Chart chart = fittedToHeight(whole, area.height() - kAxisRoom - 2 * kLine);
  QRectF rest = area;
  if (const double spare = area.height() - 2 * kAxisRoom - kTallestRow * double(chart.rows.size());
      !chart.rows.empty() && spare > 0) {
    rest.adjust(0, spare / 2, 0, -spare / 2);
  }
  const std::vector<LegendEntry> legend = chart.withLegend ? chartLegend(canvas, chart) : std::vector<LegendEntry>();
  drawLegend(canvas, takeTop(rest, legendHeight(legend, rest.width())), legend);
  if (rest.width() < 2 * kAxisRoom || rest.height() < kAxisRoom + 8) return noteCramped();

  QCustomPlot plot;
  plot.setBackground(Qt::NoBrush);
  plot.setPlottingHint(QCP::phCacheLabels, false);
  plot.setAntialiasedElements(QCP::aeAll);
  // A tick at the very end of an axis loses its label unless all of that is inside the plot.
  plot.axisRect()->setMinimumMargins({0, QFontMetrics(figureFont(kSmallTextSize)).height() / 2 + 3, 18, 0});
  for (QCPAxis* axis : {plot.xAxis, plot.yAxis}) styleAxis(*axis, canvas.colours());

  const bool upright = chart.rows.empty();
  QCPAxis* keyAxis = upright ? plot.xAxis : plot.yAxis;
  QCPAxis* valueAxis = upright ? plot.yAxis : plot.xAxis;
  const double height = rest.height() - kAxisRoom;
  keyAxis->grid()->setVisible(false);
  const double pitch = height / double(std::max<std::size_t>(chart.rows.size(), 1));
  const RowNames names(mapped(chart.rows, shownName), kRowNameShare * rest.width(), pitch);
  const RowNames notes(chart.rowNotes, 0.3 * rest.width(), pitch);
  QStringList side;
  QStringList foot;
  if (upright) {
    const double width = rest.width() - 1.5 * kAxisRoom;
    foot = setNumbers(*keyAxis, chart.keys, axisSpan(chart, true), width, width);
    side = setNumbers(*valueAxis, chart.values, axisSpan(chart, false), height, rest.height() - 8);
  } else {
    keyAxis->setTicks(false);
    keyAxis->setTickLabels(false);
    keyAxis->setRange(-0.5, double(chart.rows.size()) - (mostTiedDots(chart) > 1 ? 0.25 : 0.5));
    keyAxis->setRangeReversed(true);
    plot.axisRect()->setMinimumMargins({int(names.width) + 7, 5, std::max(18, int(notes.width) + 7), 0});
    foot = setNumbers(*valueAxis, chart.values, axisSpan(chart, false), rest.width() - 20 - names.width - notes.width,
                      rest.width() - 4);
  }
  for (const Series& series : chart.series) addSeries(plot, keyAxis, valueAxis, series, canvas.colours());

  auto& painter = static_cast<QCPPainter&>(canvas.painter());
  painter.save();
  painter.translate(rest.topLeft());
  plot.toPainter(&painter, int(rest.width()), int(rest.height()));
  painter.restore();

  const QRectF frame = QRectF(plot.axisRect()->rect()).translated(rest.topLeft());
  drawAxisLabels(canvas, rest, frame, foot, side);
  if (!upright) {
    const double rows = keyAxis->coordToPixel(double(chart.rows.size())) - keyAxis->coordToPixel(0);
    names.draw(canvas, {frame.left() - 6 - names.width, frame.top(), names.width, rows}, Qt::AlignRight);
    notes.draw(canvas, {frame.right() + 6, frame.top(), notes.width, rows}, Qt::AlignRight);
  }
  for (const Series& series : chart.series) {
    if (!upright && series.mark == Series::Mark::Dots)
      drawStackedDots(canvas, rest.topLeft(), *keyAxis, *valueAxis, series);
    addParts(canvas, rest.topLeft(), *keyAxis, *valueAxis, series);
  }
}

Figure chartFigure(const std::string& id, const QString& title, Chart chart, Table table, double aspect) {
  const auto shared = std::make_shared<const Chart>(std::move(chart));
  return Figure(
      {.id = id,
       .title = title,
       .draw = [shared](Canvas& canvas, const QRectF& area) { drawChart(canvas, area, *shared); },
       .table = [table = std::move(table)] { return table; },
       .height = [shared, aspect](double width) { return chartHeight(shapedChart(*shared), width, aspect); }});
}

}  // namespace lbpw::figures
