#include "ui/figures/draw/chart.hpp"

#include <qcustomplot.h>

#include <array>

#include "ui/figures/draw/decorations.hpp"
#include "ui/figures/draw/wording.hpp"

namespace lbpw::figures {
namespace {

using Mark = Series::Mark;

constexpr double kRowNameShare = 0.4;  ///< Of the width, at most.

bool hasBars(const Series& series) { return series.mark == Mark::Bars || series.mark == Mark::MarkedBars; }
bool hasLine(const Series& series) { return series.mark == Mark::Line || series.mark == Mark::LineAndMarkers; }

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
  const double size = (series.data.size() > 40 && hasLine(series)   ? 3.8
                       : series.data.size() > 40 || hasBars(series) ? 4.8
                                                                    : 6) *
                      (series.style % 7 > 1 ? 1.2 : 1);
  return {shape, QPen(hasBars(series) ? colours.text : colour, hasBars(series) ? 0.9 : 1.1),
          hasBars(series) ? colours.paper : colour, size};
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

QCPRange rangeOf(const Chart& chart, bool ofKeys) {
  const Axis& axis = ofKeys ? chart.keys : chart.values;
  double low = axis.fromZero ? 0 : INFINITY;
  double high = -low;
  const auto cover = [&](double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  };
  for (const Series& series : chart.series) {
    const double half = hasBars(series) ? series.barWidth / 2 : 0;
    for (const Datum& datum : series.data) {
      cover(ofKeys ? datum.key - half : datum.interval ? datum.interval->low : datum.value);
      cover(ofKeys ? datum.key + half : datum.interval ? datum.interval->high : datum.value);
    }
  }
  if (low > high) return {0, 1};
  const double pad = high - low > 1e-9 ? (ofKeys ? 0.025 : 0.05) * (high - low) : std::max(0.05 * std::abs(high), 0.5);
  return {axis.fromZero && low == 0 ? 0 : low - pad, high + pad};
}

void styleAxis(QCPAxis& axis, const Colours& colours) {
  const QPen pen(colours.faint, 0.8);
  axis.setBasePen(pen);
  axis.setTickPen(pen);
  axis.setTickLength(0, 3);
  axis.setSubTicks(false);
  axis.setNumberFormat("f");  // The default would typeset a class called "1e5" as a power.
  axis.setTickLabelFont(figureFont(kSmallTextSize));
  axis.setTickLabelColor(colours.text);
  axis.setTickLabelPadding(3);
  axis.setLabelFont(figureFont());
  axis.setLabelColor(colours.text);
  axis.setLabelPadding(3);
  axis.setPadding(1);
  axis.grid()->setPen(QPen(colours.rule, 0.6));
  axis.grid()->setZeroLinePen(Qt::NoPen);
}

void setNumbers(QCPAxis& target, const Axis& axis, const QCPRange& range, double length) {
  const double spacing = target.orientation() == Qt::Horizontal ? 56 : 34;
  target.setTicker(QSharedPointer<RoundTicker>::create(axis, std::clamp(length / spacing, 3.0, 8.0)));
  target.setRange(range);
  target.setLabel(wrapText(axis.label, length, 2).join('\n'));
}

/// Returns the width that the names take.
double setRows(QCPAxis& axis, const std::vector<QString>& names, double mostWidth, double height) {
  const double pitch = height / double(names.size());
  const int size = std::clamp(int(pitch / 1.1), kLeastTextSize, kSmallTextSize);
  const auto stride = std::size_t(std::ceil(size / std::max(pitch, 0.1)));
  const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
  for (std::size_t row = 0; row < names.size(); row += stride) {
    ticker->addTick(double(row), wrapText(names[row], mostWidth, int(pitch / (1.15 * size)), size).join('\n'));
  }
  axis.setTicker(ticker);
  axis.setTickLabelFont(figureFont(size));
  axis.setTickPen(Qt::NoPen);
  axis.setRange(-0.5, double(names.size()) - 0.5);
  axis.setRangeReversed(true);
  axis.setVisible(true);
  return std::min(mostWidth, widestText(names, size));
}

void addSeries(QCustomPlot& plot, QCPAxis* keyAxis, QCPAxis* valueAxis, const Series& series, const Colours& colours) {
  std::vector<Datum> data = series.data;
  std::ranges::stable_sort(data, {}, &Datum::key);
  QVector<double> keys, values, under, over;
  for (const Datum& datum : data) {
    keys << datum.key;
    values << datum.value;
    under << (datum.interval ? datum.value - datum.interval->low : NAN);
    over << (datum.interval ? datum.interval->high - datum.value : NAN);
  }
  // The plot owns what is made on its axes.
  if (hasBars(series)) {
    auto* bars = new QCPBars(keyAxis, valueAxis);
    bars->setData(keys, values, true);
    bars->setWidth(series.barWidth);
    bars->setPen(Qt::NoPen);
    bars->setBrush(seriesColour(series, colours));
  }
  auto* whiskers = new QCPErrorBars(keyAxis, valueAxis);
  QCPGraph* graph = plot.addGraph(keyAxis, valueAxis);
  graph->setData(keys, values, true);
  graph->setAdaptiveSampling(false);
  graph->setLineStyle(hasLine(series) ? QCPGraph::lsLine : QCPGraph::lsNone);
  graph->setPen(seriesPen(series, colours));
  graph->setScatterStyle(seriesMarker(series, colours));
  whiskers->setDataPlottable(graph);
  whiskers->setData(under, over);
  whiskers->setPen(QPen(seriesColour(series, colours), hasLine(series) ? 0.8 : 1.3));
  whiskers->setWhiskerWidth(6);
  whiskers->setSymbolGap(0);
}

void addParts(Canvas& canvas, QPointF origin, const QCPAxis& keyAxis, const QCPAxis& valueAxis, const Series& series) {
  constexpr double kReach = 7;
  const bool upright = keyAxis.orientation() == Qt::Horizontal;
  const auto at = [&](double key, double value) {
    const QPointF place(keyAxis.coordToPixel(key), valueAxis.coordToPixel(value));
    return origin + (upright ? place : place.transposed());
  };
  for (const Datum& datum : series.data) {
    if (datum.tip.isEmpty()) continue;
    // A bar answers along its whole lane, so that short ones can be reached too.
    const QRectF area =
        hasBars(series) ? QRectF(at(datum.key - series.barWidth / 2, valueAxis.range().lower),
                                 at(datum.key + series.barWidth / 2, valueAxis.range().upper))
                        : QRectF(at(datum.key, datum.value), QSizeF(0, 0)).adjusted(-kReach, -kReach, kReach, kReach);
    const bool plainBar = hasBars(series) && series.kind == Part::Kind::Point;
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
    entries.push_back({series.name, [&canvas, &series](const QRectF& key) {
                         auto& painter = static_cast<QCPPainter&>(canvas.painter());
                         const QPointF end(key.right() - 4, key.center().y());
                         if (hasBars(series)) {
                           canvas.fill(key.adjusted(4, 5, -4, -5), seriesColour(series, canvas.colours()));
                         } else if (hasLine(series)) {
                           painter.setPen(seriesPen(series, canvas.colours()));
                           painter.drawLine(QPointF(key.left(), end.y()), QPointF(key.right(), end.y()));
                         }
                         const QCPScatterStyle marker = seriesMarker(series, canvas.colours());
                         marker.applyTo(&painter, Qt::NoPen);
                         marker.drawShape(&painter, hasLine(series) ? key.center() : end);
                       }});
  }
  return entries;
}

/// Enough for every name in full, up to four lines, and for every bar.
double rowChartHeight(const Chart& chart, double width) {
  double pitch =
      std::max(chart.rows.size() > 12 ? 15.0 : 24.0, 6.0 * double(std::ranges::count_if(chart.series, hasBars)) + 5);
  for (const QString& row : chart.rows) {
    pitch = std::max(pitch, 13.0 * double(wrapText(row, kRowNameShare * (width - 8), 4, kSmallTextSize).size()) + 2);
  }
  return 84 + pitch * double(chart.rows.size());
}

}  // namespace

std::shared_ptr<QPainter> openChartPainter(QPaintDevice& device) {
  auto painter = std::make_shared<QCPPainter>(&device);
  painter->setModes(QCPPainter::pmVectorized | QCPPainter::pmNoCaching | QCPPainter::pmNonCosmetic);
  return painter;
}

void drawChart(Canvas& canvas, const QRectF& area, const Chart& chart) {
  constexpr double kAxisRoom = 42;
  constexpr double kTallestRow = 70;
  QRectF rest = area;
  if (const double spare = area.height() - 2 * kAxisRoom - kTallestRow * double(chart.rows.size());
      !chart.rows.empty() && spare > 0) {
    rest.adjust(0, spare / 2, 0, -spare / 2);
  }
  const std::vector<LegendEntry> legend = chartLegend(canvas, chart);
  drawLegend(canvas, takeTop(rest, legendHeight(legend, rest.width())), legend);
  if (rest.width() < 2 * kAxisRoom || rest.height() < kAxisRoom + 8) return;

  QCustomPlot plot;
  plot.setBackground(Qt::NoBrush);
  plot.setPlottingHint(QCP::phCacheLabels, false);
  plot.setAntialiasedElements(QCP::aeAll);
  plot.axisRect()->setMinimumMargins({0, 7, 14, 0});
  for (QCPAxis* axis : {plot.xAxis, plot.yAxis, plot.yAxis2}) styleAxis(*axis, canvas.colours());

  const bool upright = chart.rows.empty();
  QCPAxis* keyAxis = upright ? plot.xAxis : plot.yAxis;
  QCPAxis* valueAxis = upright ? plot.yAxis : plot.xAxis;
  const double height = rest.height() - kAxisRoom;
  keyAxis->grid()->setVisible(false);
  if (upright) {
    setNumbers(*keyAxis, chart.keys, rangeOf(chart, true), rest.width() - 1.5 * kAxisRoom);
    setNumbers(*valueAxis, chart.values, rangeOf(chart, false), height);
  } else {
    double width = rest.width() - 20 - setRows(*keyAxis, chart.rows, kRowNameShare * rest.width(), height);
    if (!chart.rowNotes.empty()) {
      width -= setRows(*plot.yAxis2, chart.rowNotes, 0.3 * rest.width(), height);
      plot.yAxis2->setBasePen(Qt::NoPen);
    }
    setNumbers(*valueAxis, chart.values, rangeOf(chart, false), width);
  }
  for (const Series& series : chart.series) addSeries(plot, keyAxis, valueAxis, series, canvas.colours());

  auto& painter = static_cast<QCPPainter&>(canvas.painter());
  painter.save();
  painter.translate(rest.topLeft());
  plot.toPainter(&painter, int(rest.width()), int(rest.height()));
  painter.restore();
  for (const Series& series : chart.series) addParts(canvas, rest.topLeft(), *keyAxis, *valueAxis, series);
}

Figure chartFigure(const std::string& id, const QString& title, Chart chart, Table table, double aspect) {
  const auto shared = std::make_shared<const Chart>(std::move(chart));
  return Figure({.id = id,
                 .title = title,
                 .aspect = aspect,
                 .draw = [shared](Canvas& canvas, const QRectF& area) { drawChart(canvas, area, *shared); },
                 .table = [table = std::move(table)] { return table; },
                 .height =
                     [shared, aspect](double width) {
                       return shared->rows.empty() ? std::min(width, 560.0) / aspect : rowChartHeight(*shared, width);
                     }});
}

}  // namespace lbpw::figures
