#pragma once

#include <cmath>
#include <numbers>

#include "core/features/methods/ellipses.hpp"
#include "ui/figures/draw/canvas.hpp"

namespace lbpw::figures {

using EllipsePoints = std::vector<std::vector<cv::Point2d>>;

/// The sampling ellipses about `centre`, at `unit` to a pixel.
struct EllipsePlace {
  EllipseSampling sampling;
  EllipsePoints points;
  QPointF centre;
  double unit = 1;

  QPointF at(int ellipse, int point) const {
    return centre + unit * QPointF(points[ellipse][point].x, points[ellipse][point].y);
  }

  void drawOutline(Canvas& canvas, int ellipse, const QColor& colour, double width) const {
    QPainter& painter = canvas.painter();
    painter.save();
    painter.translate(centre);
    painter.rotate(std::atan2(points[ellipse][0].y, points[ellipse][0].x) * 180 / std::numbers::pi);
    painter.setPen(QPen(colour, width));
    painter.setBrush(Qt::NoBrush);
    painter.drawEllipse(QPointF(), unit * sampling.a, unit * sampling.b);
    painter.restore();
  }
};

inline double reachOf(const EllipseSampling& sampling) { return std::max(sampling.a, sampling.b); }

}  // namespace lbpw::figures
