#include "ui/figures/draw/chart_marks.hpp"

#include <qcustomplot.h>

#include <array>
#include <map>

#include "ui/figures/draw/chart_shape.hpp"
#include "ui/figures/draw/decorations.hpp"

namespace lbpw::figures {
namespace {

using Mark = Series::Mark;

QColor seriesColour(const Series& series, const Colours& colours) {
  if (series.ofClass) return classColour(series.style);
  if (series.style == Series::kFaint) return colours.dark ? colours.faint.darker(125) : colours.faint.lighter(150);
  if (series.style == Series::kPlain) return series.hasBars() ? colours.faint : colours.text;
  return colours.series(series.style);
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
      QCPScatterStyle::ssStar};
  if (series.mark == Mark::Line || series.mark == Mark::Bars) return {};
  const QColor colour = seriesColour(series, colours);
  if (series.mark == Mark::Dots) return {QCPScatterStyle::ssCircle, QPen(colour, 0.5), colour, 3};
  if (series.mark == Mark::HollowMarkers) return {QCPScatterStyle::ssDiamond, QPen(colour, 1.1), colours.paper, 8};
  const auto shape = kShapes[std::max(series.style, 0) % kShapes.size()];
  if (series.mark == Mark::RingedMarkers) return {QCPScatterStyle::ssCircle, QPen(colours.text, 1.6), Qt::NoBrush, 14};
  const double size = (series.data.size() > 40 && series.hasLine()                     ? 3.8
                       : series.data.size() > 40 || series.hasBars() || series.ofClass ? 4.8
                                                                                       : 6) *
                      (series.style % 7 > 1 ? 1.2 : 1);
  return {shape, QPen(series.hasBars() ? colours.text : colour, series.hasBars() ? 0.9 : 1.1),
          series.hasBars() ? colours.paper : colour, size};
}

bool isInView(const Datum& datum, const QCPAxis& keyAxis, const QCPAxis& valueAxis) {
  return keyAxis.range().contains(datum.key) && valueAxis.range().contains(datum.value);
}

}  // namespace

// The plot owns what is made on its axes.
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
                         marker.drawShape(&painter,
                                          series.hasLine() || series.mark == Mark::RingedMarkers ? key.center() : end);
                       },
                       series.detail});
  }
  return entries;
}

}  // namespace lbpw::figures
