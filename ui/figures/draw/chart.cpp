#include "ui/figures/draw/chart.hpp"

#include <qcustomplot.h>

#include <array>
#include <map>
#include <numeric>

#include "ui/figures/draw/chart_shape.hpp"
#include "ui/figures/draw/decorations.hpp"
#include "ui/figures/draw/wording.hpp"

namespace lbpw::figures {
namespace {

using Mark = Series::Mark;

constexpr double kRowNameShare = 0.4;  ///< Of the width, at most.
constexpr double kDotPitch = 3.6;
constexpr double kDotClearance = 14;  ///< Of a row's height, for its own marker and the next row's.

QColor seriesColour(const Series& series, const Colours& colours) {
  if (series.style == Series::kFaint) return colours.dark ? colours.faint.darker(125) : colours.faint.lighter(150);
  return series.style == Series::kPlain ? colours.text : colours.series(series.style);
}

QPen seriesPen(const Series& series, const Colours& colours) {
  static const std::array<QList<qreal>, 5> kDashes = {{{}, {4, 2}, {1, 1.5}, {5, 1.5, 1, 1.5}, {8, 2}}};
  QPen pen(seriesColour(series, colours), series.style < 0 ? 1 : 1.4, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin);
  const auto& dashes = kDashes[series.style == Series::kFaint ? 1 : std::max(series.style, 0) % kDashes.size()];
  if (!dashes.empty()) pen.setDashPattern(dashes);
  return pen;
}

QCPScatterStyle seriesMarker(const Series& series, const Colours& colours) {
  static constexpr std::array kShapes = {
      QCPScatterStyle::ssCircle,  QCPScatterStyle::ssSquare,           QCPScatterStyle::ssTriangle,
      QCPScatterStyle::ssDiamond, QCPScatterStyle::ssTriangleInverted, QCPScatterStyle::ssCross,
      QCPScatterStyle::ssPlus};
  if (series.mark == Mark::Line || series.mark == Mark::Bars) return {};
  const QColor colour = seriesColour(series, colours);
  if (series.mark == Mark::Dots) return {QCPScatterStyle::ssCircle, QPen(colour, 0.5), colour, 3};
  if (series.mark == Mark::HollowMarkers) return {QCPScatterStyle::ssDiamond, QPen(colour, 1.1), colours.paper, 8};
  const auto shape = kShapes[std::max(series.style, 0) % kShapes.size()];
  const double size = (series.data.size() > 40 && series.hasLine()   ? 3.8
                       : series.data.size() > 40 || series.hasBars() ? 4.8
                                                                     : 6) *
                      (series.style % 7 > 1 ? 1.2 : 1);
  return {shape, QPen(series.hasBars() ? colours.text : colour, series.hasBars() ? 0.9 : 1.1),
          series.hasBars() ? colours.paper : colour, size};
}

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

std::vector<QString> shownRows(const Chart& chart) {
  std::vector<QString> names(chart.rows.size());
  std::ranges::transform(chart.rows, names.begin(), shownName);
  return names;
}

bool isInView(const Datum& datum, const QCPAxis& keyAxis, const QCPAxis& valueAxis) {
  return keyAxis.range().contains(datum.key) && valueAxis.range().contains(datum.value);
}

/// Qt's SVG does not clip, so what lies beyond the axes is cut off here. The plot owns what is made on its axes.
void addSeries(QCustomPlot& plot, QCPAxis* keyAxis, QCPAxis* valueAxis, const Series& series, const Colours& colours) {
  const Interval keySpan{keyAxis->range().lower, keyAxis->range().upper};
  const Interval span{valueAxis->range().lower, valueAxis->range().upper};
  const auto bounded = [&](double value) { return std::clamp(value, span.low, span.high); };
  std::vector<Datum> data = series.data;
  std::ranges::stable_sort(data, {}, &Datum::key);
  if (series.hasBars()) {
    auto* bars = new QCPBars(keyAxis, valueAxis);
    for (const Datum& datum : data) {
      if (keyAxis->range().contains(datum.key)) bars->addData(datum.key, bounded(datum.value) - bounded(0));
    }
    bars->setBaseValue(bounded(0));
    bars->setWidth(series.barWidth);
    bars->setPen(Qt::NoPen);
    bars->setBrush(seriesColour(series, colours));
  }
  if (series.hasLine()) {
    QVector<QCPGraphData> points;
    for (const QPointF& point : clippedLine(data, keySpan, span)) points << QCPGraphData(point.x(), point.y());
    QCPGraph* line = plot.addGraph(keyAxis, valueAxis);
    line->data()->set(points, true);
    line->setAdaptiveSampling(false);
    line->setPen(seriesPen(series, colours));
  }
  QVector<double> keys, values, under, over;
  for (const Datum& datum : data) {
    if (!isInView(datum, *keyAxis, *valueAxis)) continue;
    keys << datum.key;
    values << datum.value;
    under << (datum.interval ? datum.value - bounded(datum.interval->low) : NAN);
    over << (datum.interval ? bounded(datum.interval->high) - datum.value : NAN);
  }
  if (look().inventory) look().inventory->beyondAxes += int(std::ssize(data) - keys.size());
  if (series.mark == Mark::Dots && keyAxis->orientation() == Qt::Vertical) return;
  auto* whiskers = new QCPErrorBars(keyAxis, valueAxis);
  QCPGraph* graph = plot.addGraph(keyAxis, valueAxis);
  graph->setData(keys, values, true);
  graph->setAdaptiveSampling(false);
  graph->setLineStyle(QCPGraph::lsNone);
  graph->setScatterStyle(seriesMarker(series, colours));
  whiskers->setDataPlottable(graph);
  whiskers->setData(under, over);
  whiskers->setPen(QPen(seriesColour(series, colours), series.hasLine() ? 0.8 : 1.3));
  whiskers->setWhiskerWidth(6);
  whiskers->setSymbolGap(0);
}

/// Where a stack would reach the next row, ties share one ring whose area counts them.
void drawStackedDots(Canvas& canvas, QPointF origin, const QCPAxis& keyAxis, const QCPAxis& valueAxis,
                     const Series& series) {
  const QColor colour = seriesColour(series, canvas.colours());
  const double room = keyAxis.coordToPixel(1) - keyAxis.coordToPixel(0) - kDotClearance;
  std::map<long, std::vector<double>> rows;
  for (const Datum& datum : series.data) {
    if (isInView(datum, keyAxis, valueAxis))
      rows[std::lround(datum.key)].push_back(valueAxis.coordToPixel(datum.value));
  }
  for (const auto& [row, places] : rows) {
    const QPointF start = origin + QPointF(0, keyAxis.coordToPixel(double(row)) + 7);
    const std::vector<int> levels = stackLevels(places, kDotPitch);
    if (std::ranges::max(levels) * kDotPitch <= std::max(room, 0.0)) {
      for (std::size_t dot = 0; dot < places.size(); ++dot)
        canvas.disc(start + QPointF(places[dot], levels[dot] * kDotPitch), 1.6, colour);
      continue;
    }
    std::map<long, int> ties;
    for (const double place : places) ++ties[std::lround(place)];
    for (const auto& [place, count] : ties) {
      canvas.disc(start + QPointF(double(place), 0), std::min(1.5 * std::sqrt(count), 6.0), withAlpha(colour, 0.4),
                  canvas.colours().faint);
    }
  }
}

void addParts(Canvas& canvas, QPointF origin, const QCPAxis& keyAxis, const QCPAxis& valueAxis, const Series& series) {
  constexpr double kReach = 7;
  const bool upright = keyAxis.orientation() == Qt::Horizontal;
  const auto at = [&](double key, double value) {
    const QPointF place(keyAxis.coordToPixel(key), valueAxis.coordToPixel(value));
    return origin + (upright ? place : place.transposed());
  };
  for (const Datum& datum : series.data) {
    if (datum.tip.isEmpty() || (!series.hasBars() && !isInView(datum, keyAxis, valueAxis))) continue;
    // A bar answers along its whole lane, so that short ones can be reached too.
    const QRectF area =
        series.hasBars() ? QRectF(at(datum.key - series.barWidth / 2, valueAxis.range().lower),
                                  at(datum.key + series.barWidth / 2, valueAxis.range().upper))
                         : QRectF(at(datum.key, datum.value), QSizeF(0, 0)).adjusted(-kReach, -kReach, kReach, kReach);
    const bool plainBar = series.hasBars() && series.kind == Part::Kind::Point;
    canvas.addPart({.kind = plainBar ? Part::Kind::Bar : series.kind,
                    .panel = series.panel,
                    .index = datum.index,
                    .tip = datum.tip,
                    .area = area.normalized()});
  }
}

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
    if (series.mark != Mark::Dots) continue;
    for (const Datum& datum : series.data) most = std::max(most, ++ties[{std::lround(datum.key), datum.value}]);
  }
  return std::min(most, 10);
}

/// Enough for every name in full, up to four lines, for every bar and for the legend.
double rowChartHeight(const Chart& chart, double width) {
  const double bars = double(std::ranges::count_if(chart.series, &Series::hasBars));
  double pitch = std::max(chart.rows.size() > 12 ? 15.0 : 24.0, 6 * bars + 5);
  if (const int ties = mostTiedDots(chart); ties > 0) pitch = std::max(pitch, kDotClearance + kDotPitch * (ties - 0.5));
  for (const QString& row : shownRows(chart)) {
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
  std::vector<int> rows(shaped.rows.size());
  std::iota(rows.begin(), rows.end(), 0);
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

std::vector<LegendEntry> chartLegend(Canvas& canvas, const Chart& chart) {
  std::vector<LegendEntry> entries;
  for (const Series& series : chart.series) {
    if (series.name.isEmpty()) continue;
    entries.push_back({series.name,
                       [&canvas, series](const QRectF& key) {
                         auto& painter = static_cast<QCPPainter&>(canvas.painter());
                         const QPointF end(key.right() - 4, key.center().y());
                         if (series.hasBars()) {
                           canvas.fill(key.adjusted(4, 5, -4, -5), seriesColour(series, canvas.colours()));
                         } else if (series.hasLine()) {
                           painter.setPen(seriesPen(series, canvas.colours()));
                           painter.drawLine(QPointF(key.left(), end.y()), QPointF(key.right(), end.y()));
                         }
                         const QCPScatterStyle marker = seriesMarker(series, canvas.colours());
                         marker.applyTo(&painter, Qt::NoPen);
                         marker.drawShape(&painter, series.hasLine() ? key.center() : end);
                       },
                       series.detail});
  }
  return entries;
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
  const RowNames names(shownRows(chart), kRowNameShare * rest.width(), pitch);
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
    if (!upright && series.mark == Mark::Dots) drawStackedDots(canvas, rest.topLeft(), *keyAxis, *valueAxis, series);
    addParts(canvas, rest.topLeft(), *keyAxis, *valueAxis, series);
  }
}

Figure chartFigure(const std::string& id, const QString& title, Chart chart, Table table, double aspect) {
  const auto shared = std::make_shared<const Chart>(std::move(chart));
  return Figure(
      {.id = id,
       .title = title,
       .aspect = aspect,
       .draw = [shared](Canvas& canvas, const QRectF& area) { drawChart(canvas, area, *shared); },
       .table = [table = std::move(table)] { return table; },
       .height = [shared, aspect](double width) { return chartHeight(shapedChart(*shared), width, aspect); }});
}

}  // namespace lbpw::figures
