#pragma once

#include <QString>
#include <memory>
#include <vector>

#include "core/base/interval.hpp"
#include "ui/figures/draw/figure.hpp"

class QPaintDevice;
class QPainter;

// Charts with axes, as plain values. chart.cpp is the one file that knows QCustomPlot.
namespace lbpw::figures {

struct Datum {
  double key = 0;
  double value = 0;
  QString tip;    ///< Without one, it is no part.
  int index = 0;  ///< Of its part.
  std::optional<Interval> interval;
};

struct Series {
  enum class Mark { Line, LineAndMarkers, Markers, HollowMarkers, Dots, Bars, MarkedBars };
  static constexpr int kPlain = -1;  ///< A style in the colour of text.
  static constexpr int kFaint = -2;

  QString name;  ///< Without one, it is not in the legend.
  Mark mark = Mark::LineAndMarkers;
  int style = 0;  ///< Chooses colour, marker and dashes together.
  std::vector<Datum> data;
  double barWidth = 0.7;  ///< In keys.
  int panel = 0;          ///< Of its parts.
  Part::Kind kind = Part::Kind::Point;
};

struct Axis {
  QString label;
  bool wholeNumbers = false;
  bool fromZero = false;
  double ceiling = 1e300;  ///< No tick lies above it.
};

struct Chart {
  Axis keys;
  Axis values;
  std::vector<Series> series;
  /// With these, keys run downwards and key k is row k.
  std::vector<QString> rows;
  std::vector<QString> rowNotes;  ///< At the right of each row, or none.
};

void drawChart(Canvas& canvas, const QRectF& area, const Chart& chart);
/// Its height suits its rows, if it has any.
Figure chartFigure(const std::string& id, const QString& title, Chart chart, Table table, double aspect = 1.45);

/// QCustomPlot draws only through its own kind of painter, so every canvas has one.
std::shared_ptr<QPainter> openChartPainter(QPaintDevice& device);

}  // namespace lbpw::figures
