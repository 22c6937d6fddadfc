#pragma once

#include "core/base/number_text.hpp"
#include "ui/figures/draw/figure.hpp"

class QPaintDevice;
class QPainter;

// Charts with axes, as plain values. Only chart.cpp and chart_marks.cpp know QCustomPlot.
namespace lbpw::figures {

struct Datum {
  double key = 0;
  double value = 0;
  QString tip;    ///< Without one, it is no part.
  int index = 0;  ///< Of its part.
  std::optional<Interval> interval;
};

struct Series {
  /// In a chart with rows, Dots hang below their row, stacked where they would hide each other.
  enum class Mark { Line, LineAndMarkers, Markers, HollowMarkers, RingedMarkers, Dots, Bars, MarkedBars };
  static constexpr int kPlain = -1;  ///< A style in the colour of text.
  static constexpr int kFaint = -2;

  QString name;  ///< Without one, it is not in the legend.
  Mark mark = Mark::LineAndMarkers;
  int style = 0;  ///< Chooses colour, marker and dashes together. A method's is `methodStyle`.
  std::vector<Datum> data;
  double barWidth = 0.7;  ///< In keys.
  int panel = 0;          ///< Of its parts.
  Part::Kind kind = Part::Kind::Point;
  QString detail;        ///< Follows the name in the legend, such as ": r = 0.98".
  bool ofClass = false;  ///< `style` is a class's label, and the colour is that class's.

  bool hasBars() const { return mark == Mark::Bars || mark == Mark::MarkedBars; }
  bool hasLine() const { return mark == Mark::Line || mark == Mark::LineAndMarkers; }
};

struct Axis {
  QString label;
  bool wholeNumbers = false;
  bool fromZero = false;
  double ceiling = 1e300;    ///< No tick lies above it.
  bool powersOfTen = false;  ///< Its numbers are logarithms, and the tick at 2 reads 100.
};

struct Chart {
  Axis keys;
  Axis values;
  std::vector<Series> series;
  /// With these, keys run downwards and key k is row k.
  std::vector<QString> rows;
  std::vector<QString> rowNotes;  ///< At the right of each row, or none.
  bool lanes = false;             ///< The series share each row, side by side.
  int spareRows = 0;              ///< So many of the last rows give way where there is no room for all.
  bool withLegend = true;
};

struct LegendEntry;

/// For a legend that several charts share; give it `shapedChart(chart)`.
std::vector<LegendEntry> chartLegend(Canvas& canvas, const Chart& chart);
void drawChart(Canvas& canvas, const QRectF& area, const Chart& whole);
/// Its height suits its rows, if it has any.
Figure chartFigure(const std::string& id, const QString& title, Chart chart, Table table, double aspect = 1.45);

/// QCustomPlot draws only through its own kind of painter, so every canvas has one.
std::shared_ptr<QPainter> openChartPainter(QPaintDevice& device);

}  // namespace lbpw::figures
