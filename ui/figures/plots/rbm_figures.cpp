#include "ui/figures/plots/rbm_figures.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "ui/figures/draw/chart.hpp"
#include "ui/figures/draw/decorations.hpp"
#include "ui/figures/draw/ellipse_place.hpp"
#include "ui/figures/draw/pictures.hpp"
#include "ui/figures/draw/wording.hpp"

namespace lbpw::figures {
namespace {

void drawCloseUp(Canvas& canvas, const QRectF& box, const cv::Mat& image, QPoint pixel, int radius,
                 const EllipseSampling& sampling) {
  const int side = 2 * radius + 1;
  const QPoint corner = pixel - QPoint(radius, radius);
  cv::Mat around;
  cv::getRectSubPix(image, {side, side}, cv::Point(pixel.x(), pixel.y()), around);
  canvas.image(box, imageOf(around));
  canvas.addCells(box, side, side, [corner, size = image.size()](int column, int row) {
    const QPoint at(std::clamp(corner.x() + column, 0, size.width - 1),
                    std::clamp(corner.y() + row, 0, size.height - 1));
    return Part{
        .kind = Part::Kind::Pixel, .panel = 1, .pixel = at, .tip = QString("Pixel (%1, %2)").arg(at.x()).arg(at.y())};
  });
  const EllipsePlace place{sampling, samplingPoints(sampling), box.center(), box.width() / side};
  const double dot = std::clamp(0.14 * place.unit, 1.5, 4.0);
  for (int ellipse = sampling.ellipses - 1; ellipse >= 0; --ellipse) {
    const QColor colour = ellipse == 0 ? canvas.colours().orange : Colours::of(Theme::Dark).series(5);
    place.drawOutline(canvas, ellipse, withAlpha(Qt::black, 0.45), ellipse == 0 ? 3.2 : 1.8);
    place.drawOutline(canvas, ellipse, colour, ellipse == 0 ? 2 : 0.8);
    for (int point = 0; point < sampling.points; ++point) {
      canvas.disc(place.at(ellipse, point), dot * (ellipse == 0 ? 1.3 : 1), colour, Qt::black);
    }
  }
  canvas.disc(box.center(), dot, Qt::white, Qt::black);
}

void drawWeights(Canvas& canvas, QRectF area, const RbmSummary& rbm) {
  double most = 0;
  for (const std::vector<float>& unit : rbm.weights) {
    for (const float weight : unit) most = std::max<double>(most, std::abs(weight));
  }
  const HeatScale scale{.low = -most, .high = most, .signedValues = true, .roots = true};
  const Tiling tiling{.count = int(rbm.weights.size()), .header = kLine, .gap = 10, .mostHeight = 240};
  takeBottom(area, kColourBarHeight);
  const std::vector<QRectF> boxes = tile(area, tiling);
  const EllipsePoints points = samplingPoints(rbm.sampling);
  for (int unit = 0; unit < tiling.count; ++unit) {
    const EllipsePlace place{rbm.sampling, points, boxes[unit].center(),
                             0.44 * boxes[unit].width() / reachOf(rbm.sampling)};
    canvas.cellText(above(boxes[unit], kLine), QString("Unit %1").arg(unit + 1), {.size = kSmallTextSize});
    for (int ellipse = 0; ellipse < rbm.sampling.ellipses; ++ellipse)
      place.drawOutline(canvas, ellipse, canvas.colours().rule, 0.6);
    // Points of neighbouring ellipses may coincide, so the smaller marks go on top.
    std::vector<int> order(rbm.weights[unit].size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater<>(), [&](int index) { return std::abs(rbm.weights[unit][index]); });
    for (const int index : order) {
      const auto [ellipse, point] = std::div(index, rbm.sampling.points);
      const double weight = rbm.weights[unit][index];
      const double radius = boxes[unit].width() * (0.012 + 0.04 * std::abs(2 * scale.place(weight) - 1));
      const QRectF mark(place.at(ellipse, point) - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius));
      const QColor fill = scale.colour(canvas.colours(), weight);
      if (weight >= 0) {
        canvas.disc(mark.center(), radius, fill, canvas.colours().paper);
      } else {
        const QRectF square = mark.adjusted(0.12 * radius, 0.12 * radius, -0.12 * radius, -0.12 * radius);
        canvas.fill(square, fill);
        canvas.outline(square, canvas.colours().paper, 0.5);
      }
      canvas.addPart(
          {.panel = unit,
           .index = index,
           .tip = QString("Unit %1, block %2, bit %3: weight ").arg(unit + 1).arg(ellipse + 1).arg(point + 1) +
                  significant(weight),
           .area = mark.adjusted(-1, -1, 1, 1)});
    }
  }
  drawColourBar(canvas, below(extentOf(boxes, area, tiling), kColourBarHeight), scale,
                "Weight (squares negative, discs positive)");
}

}  // namespace

Figure ellipsesFigure(const cv::Mat& image, cv::Point pixel, const EllipseSampling& sampling) {
  if (image.empty()) return {};
  const QImage picture = imageOf(image);
  const int radius = int(std::ceil(reachOf(sampling))) + 1;
  return Figure(
      {.id = "rbm-ellipses",
       .title = "Sampling ellipses",
       .aspect = 1.85,
       .draw =
           [=](Canvas& canvas, const QRectF& area) {
             const std::vector<QRectF> boxes = tile(area, {.count = 2, .header = kLine + 2, .gap = 10});
             const QRectF whole = fitted(boxes[0], aspectOf(picture));
             canvas.fitText(above(boxes[0], kLine + 2), "Sample");
             canvas.fitText(above(boxes[1], kLine + 2), QString("Around pixel (%1, %2)").arg(pixel.x).arg(pixel.y));
             drawPixels(canvas, whole, picture, image.size());
             const double unit = whole.width() / image.cols;
             const QRectF around(unit * (pixel.x - radius), unit * (pixel.y - radius), unit * (2 * radius + 1),
                                 unit * (2 * radius + 1));
             frameOnPicture(canvas, around.translated(whole.topLeft()) & whole, canvas.colours().orange, 1.5);
             drawCloseUp(canvas, boxes[1], image, {pixel.x, pixel.y}, radius, sampling);
           },
       .table =
           [sampling] {
             Table table{{"Ellipse", "Point", "dx", "dy"}};
             const EllipsePoints points = samplingPoints(sampling);
             for (int ellipse = 0; ellipse < sampling.ellipses; ++ellipse) {
               for (int point = 0; point < sampling.points; ++point) {
                 table.rows.push_back({ellipse + 1, point + 1, points[ellipse][point].x, points[ellipse][point].y});
               }
             }
             return table;
           }});
}

Figure rbmTrainingFigure(const RbmSummary& rbm) {
  const int steps = int(rbm.reconstructionErrors.size());
  Series curve{.mark = steps > 40 ? Series::Mark::Line : Series::Mark::LineAndMarkers};
  Table table{{"Epoch", "Reconstruction error"}};
  for (int step = 0; step < steps; ++step) {
    const double epoch = double(rbm.epochs) * (step + 1) / steps;
    const double error = rbm.reconstructionErrors[step];
    curve.data.push_back({epoch, error, "Epoch " + significant(epoch) + ": " + significant(error), step});
    table.rows.push_back({epoch, error});
  }
  return chartFigure(
      "rbm-training", "Training of the RBM",
      {.keys = {.label = "Epoch", .fromZero = true}, .values = {"Reconstruction error"}, .series = {curve}},
      std::move(table));
}

Figure rbmWeightsFigure(const RbmSummary& rbm) {
  if (rbm.weights.empty()) return {};
  const double rows = std::ceil(double(rbm.weights.size()) / 4);
  return Figure({.id = "rbm-weights",
                 .title = "Weights of the hidden units",
                 .aspect = 765 / (205 * rows + 50),
                 .leastHeight = 105 * rows + 55,
                 .draw = [rbm](Canvas& canvas, const QRectF& area) { drawWeights(canvas, area, rbm); },
                 .table =
                     [rbm] {
                       Table table{{"Unit", "Block", "Bit", "Weight"}};
                       for (int unit = 0; unit < int(rbm.weights.size()); ++unit) {
                         for (int index = 0; index < int(rbm.weights[unit].size()); ++index) {
                           const auto [ellipse, point] = std::div(index, rbm.sampling.points);
                           table.rows.push_back({unit + 1, ellipse + 1, point + 1, double(rbm.weights[unit][index])});
                         }
                       }
                       return table;
                     }});
}

}  // namespace lbpw::figures
