#pragma once

#include "ui/figures/draw/canvas.hpp"
#include "ui/figures/draw/chart.hpp"

class QCPAxis;
class QCustomPlot;

// A chart's series, on axes whose ranges are set. `origin` is where the plot lies on the canvas.
namespace lbpw::figures {

constexpr double kDotPitch = 3.6;
constexpr double kDotClearance = 14;  ///< Of a row's height, for its own marker and the next row's.

/// Qt's SVG does not clip, so what lies beyond the axes is cut off here.
void addSeries(QCustomPlot& plot, QCPAxis* keyAxis, QCPAxis* valueAxis, const Series& series, const Colours& colours);
/// The Dots of a chart with rows. Where a stack would reach the next row, ties share one ring whose area counts them.
void drawStackedDots(Canvas& canvas, QPointF origin, const QCPAxis& keyAxis, const QCPAxis& valueAxis,
                     const Series& series);
void addParts(Canvas& canvas, QPointF origin, const QCPAxis& keyAxis, const QCPAxis& valueAxis, const Series& series);

}  // namespace lbpw::figures
