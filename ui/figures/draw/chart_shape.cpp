#include "ui/figures/draw/chart_shape.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "core/base/lists.hpp"
#include "ui/figures/draw/colours.hpp"
#include "ui/figures/draw/look.hpp"

namespace lbpw::figures {
namespace {

/// The places of the names that are not hidden, in the user's order.
std::vector<int> keptPlaces(const std::vector<QString>& names) {
  static const FigureShape kUnshaped;
  const FigureShape& shape = look().shape ? *look().shape : kUnshaped;
  const auto isShown = [&](int place) { return !shape.hidden.contains(names[place].toStdString()); };
  std::vector<int> kept = indicesWhere(names.size(), isShown);
  std::ranges::stable_sort(kept, {}, [&](int place) {
    return std::ranges::find(shape.order, names[place].toStdString()) - shape.order.begin();
  });
  return kept;
}

std::vector<bool> rowsWithData(const Chart& chart) {
  std::vector<bool> filled(chart.rows.size());
  for (const Series& series : chart.series) {
    for (const Datum& datum : series.data) filled.at(std::lround(datum.key)) = true;
  }
  return filled;
}

/// A project may have seen more methods than there are colours. Where two in one chart would share a colour, the later
/// takes one that is free there.
void partColours(Chart& chart) {
  std::set<int> styles;
  std::set<int> taken;
  for (const Series& series : chart.series) {
    if (!series.ofClass && series.style >= 0) styles.insert(series.style);
  }
  std::erase_if(styles, [&](int style) { return taken.insert(style % kSeriesColours).second; });
  std::map<int, int> moved;
  for (int colour = 0; colour < kSeriesColours && !styles.empty(); ++colour) {
    if (!taken.contains(colour)) moved[styles.extract(styles.begin()).value()] = colour;
  }
  for (Series& series : chart.series) {
    if (!series.ofClass && moved.contains(series.style)) series.style = moved[series.style];
  }
}

void putInLanes(Chart& chart) {
  const double width = 0.72 / double(std::max<std::size_t>(chart.series.size(), 1));
  for (int lane = 0; Series & series : chart.series) {
    series.barWidth = width;
    for (Datum& datum : series.data) datum.key += (lane + 0.5) * width - 0.36;
    ++lane;
  }
}

}  // namespace

Chart withRows(Chart chart, const std::vector<int>& rows) {
  std::vector<int> movedTo(chart.rows.size(), -1);
  for (int place = 0; place < int(rows.size()); ++place) movedTo[rows[place]] = place;
  std::vector<Series> kept;
  for (Series& series : chart.series) {
    const auto gone = [&](const Datum& datum) { return movedTo.at(std::lround(datum.key)) < 0; };
    if (std::erase_if(series.data, gone) > 0 && series.data.empty()) continue;
    for (Datum& datum : series.data) datum.key += movedTo[std::lround(datum.key)] - std::round(datum.key);
    kept.push_back(std::move(series));
  }
  chart.series = std::move(kept);
  chart.rows = valuesAt(chart.rows, rows);
  if (!chart.rowNotes.empty()) chart.rowNotes = valuesAt(chart.rowNotes, rows);
  return chart;
}

Chart shapedChart(const Chart& chart) {
  const std::vector<QString> names = mapped(chart.series, &Series::name);
  if (Inventory* inventory = look().inventory) {
    inventory->series += QStringList(names.begin(), names.end());
    inventory->rows += QStringList(chart.rows.begin(), chart.rows.end());
    inventory->keyAxis = chart.rows.empty() ? chart.keys.label : QString();
    inventory->valueAxis = chart.values.label;
  }
  Chart shaped = chart;
  shaped.series = valuesAt(chart.series, keptPlaces(names));
  if (!chart.rows.empty()) {
    // A row goes with the last series that had something in it.
    const std::vector<bool> before = rowsWithData(chart);
    const std::vector<bool> after = rowsWithData(shaped);
    std::vector<int> rows = keptPlaces(chart.rows);
    std::erase_if(rows, [&](int row) { return before[row] && !after[row]; });
    shaped = withRows(std::move(shaped), rows);
    if (shaped.rows.empty()) shaped = {.values = chart.values, .rows = {QString()}};
  }
  if (shaped.lanes) putInLanes(shaped);
  partColours(shaped);
  return shaped;
}

Interval axisSpan(const Chart& chart, bool ofKeys) {
  const Axis& axis = ofKeys ? chart.keys : chart.values;
  double low = axis.fromZero ? 0 : INFINITY;
  double high = -low;
  for (const Series& series : chart.series) {
    const double half = series.hasBars() ? series.barWidth / 2 : 0;
    for (const Datum& datum : series.data) {
      const Interval reach = ofKeys ? Interval{datum.key - half, datum.key + half}
                                    : datum.interval.value_or(Interval{datum.value, datum.value});
      low = std::min(low, reach.low);
      high = std::max(high, reach.high);
    }
  }
  if (low > high) std::tie(low, high) = std::pair(0, 1);
  const double pad = high - low > 1e-9 ? (ofKeys ? 0.025 : 0.05) * (high - low) : std::max(0.05 * std::abs(high), 0.5);
  const Interval whole{axis.fromZero && low == 0 ? 0 : low - pad, high + pad};
  if (!look().shape) return whole;

  const AxisRange& wanted = ofKeys ? look().shape->keys : look().shape->values;
  const Interval span{wanted.low.value_or(whole.low), wanted.high.value_or(whole.high)};
  const bool drawable = std::isfinite(span.high - span.low) && span.high - span.low > 1e-9 * (1 + std::abs(span.low));
  return drawable ? span : whole;
}

std::vector<QPointF> clippedLine(const std::vector<Datum>& data, const Interval& keys, const Interval& values) {
  std::vector<QPointF> line;
  bool joined = false;
  for (std::size_t next = 1; next < data.size(); ++next) {
    const QPointF from(data[next - 1].key, data[next - 1].value);
    const QPointF step = QPointF(data[next].key, data[next].value) - from;
    // Liang and Barsky: the stretch of the segment that lies between both pairs of edges.
    double enter = 0;
    double leave = 1;
    for (const auto& [start, change, span] : {std::tuple{from.x(), step.x(), keys}, {from.y(), step.y(), values}}) {
      if (change == 0) {
        if (start < span.low || start > span.high) leave = -1;
        continue;
      }
      enter = std::max(enter, ((change > 0 ? span.low : span.high) - start) / change);
      leave = std::min(leave, ((change > 0 ? span.high : span.low) - start) / change);
    }
    if (enter <= leave) {
      if (!joined && !line.empty()) line.emplace_back(line.back().x(), NAN);
      if (!joined) line.push_back(from + enter * step);
      line.push_back(from + leave * step);
    }
    joined = enter <= leave && leave == 1;
  }
  return line;
}

std::vector<int> stackLevels(const std::vector<double>& places, double apart) {
  std::vector<int> levels;
  levels.reserve(places.size());
  std::vector<std::vector<double>> taken;
  for (const double place : places) {
    const auto free = std::ranges::find_if(taken, [&](const std::vector<double>& others) {
      return std::ranges::none_of(others, [&](double other) { return std::abs(other - place) < apart; });
    });
    levels.push_back(int(free - taken.begin()));
    (free == taken.end() ? taken.emplace_back() : *free).push_back(place);
  }
  return levels;
}

}  // namespace lbpw::figures
