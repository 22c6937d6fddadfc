#pragma once

#include "ui/figures/draw/chart.hpp"

// What happens to a chart's data before it is drawn.
namespace lbpw::figures {

/// With the series and rows that the look in force keeps, in its order, and with bars in their lanes.
Chart shapedChart(const Chart& chart);
/// Only `rows`, in that order. Series that lose all their data go.
Chart withRows(Chart chart, const std::vector<int>& rows);

/// What the axis spans: the user's range, else all data and a margin.
Interval axisSpan(const Chart& chart, bool ofKeys);

/// The line through `data` inside the axes, sorted by key. A value that is not a number marks a gap.
std::vector<QPointF> clippedLine(const std::vector<Datum>& data, const Interval& keys, const Interval& values);

/// For places along a row, the lowest level at which each stays `apart` from those before it.
std::vector<int> stackLevels(const std::vector<double>& places, double apart);

}  // namespace lbpw::figures
