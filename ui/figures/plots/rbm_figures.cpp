#include "ui/figures/plots/rbm_figures.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "ui/figures/draw/chart.hpp"
#include "ui/figures/draw/ellipse_place.hpp"
#include "ui/figures/draw/panel_flow.hpp"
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
    const QColor colour = ellipse == 0 ? canvas.colours().orange : Colours::of(Theme::Dark).series(4);
    place.drawOutline(canvas, ellipse, withAlpha(Qt::black, 0.45), ellipse == 0 ? 3.2 : 1.8);
    place.drawOutline(canvas, ellipse, colour, ellipse == 0 ? 2 : 0.8);
    for (int point = 0; point < sampling.points; ++point) {
      canvas.disc(place.at(ellipse, point), dot * (ellipse == 0 ? 1.3 : 1), colour, Qt::black);
    }
  }
  canvas.disc(box.center(), dot, Qt::white, Qt::black);
}

constexpr double kWeightCell = 12;

/// A weight belongs to a bit after the encoding and the shift, and so to no fixed point of an ellipse.
PanelFlow weightsFlow(const RbmSummary& rbm) {
  const Slot slot{QSizeF(rbm.sampling.points, rbm.sampling.ellipses) / 2, {}, 1.5 * kWeightCell, 48, 44};
  return {std::vector(rbm.weights.size(), slot), kLine};
}

void drawWeights(Canvas& canvas, QRectF area, const RbmSummary& rbm) {
  double most = 0;
  for (const std::vector<float>& unit : rbm.weights) {
    for (const float weight : unit) most = std::max<double>(most, std::abs(weight));
  }
  const HeatScale scale{.low = -most, .high = most, .signedValues = true, .roots = true};
  takeBottom(area, kColourBarHeight);
  const std::vector<PlacedPanel> places = weightsFlow(rbm).place(area);
  const int points = rbm.sampling.points;
  for (int unit = 0; unit < int(places.size()); ++unit) {
    const QRectF& box = places[unit].box;
    const std::vector<float>& weights = rbm.weights[unit];
    const double side = box.width() / points;
    canvas.cellText(places[unit].header, QString("Unit %1").arg(unit + 1), {.size = kSmallTextSize});
    for (int index = 0; index < int(weights.size()); ++index) {
      const auto [block, bit] = std::div(index, points);
      const QRectF cell(box.left() + bit * side, box.top() + block * side, side, side);
      const QColor fill = scale.colour(canvas.colours(), weights[index]);
      canvas.fill(cell, fill);
      const QPointF half(0.16 * side, 0);
      if (weights[index] < 0) canvas.line(cell.center() - half, cell.center() + half, withAlpha(inkOn(fill), 0.7), 0.7);
    }
    canvas.outline(box, canvas.colours().faint, 0.6);
    canvas.addCells(box, points, rbm.sampling.ellipses, [unit, weights, points](int bit, int block) {
      const int index = block * points + bit;
      return Part{.panel = unit,
                  .index = index,
                  .tip = QString("Unit %1, block %2, bit %3: weight ").arg(unit + 1).arg(block + 1).arg(bit + 1) +
                         significant(weights[index])};
    });
  }
  drawColourBar(canvas, {area.left(), places.back().footer.bottom(), area.width(), kColourBarHeight}, scale,
                "Weight (a dash marks a negative one)");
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
  const Figure figure(
      {.id = "rbm-weights",
       .title = "Weights of the hidden units",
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
           },
       .height = [flow = weightsFlow(rbm)](double width) { return flow.heightFor(width) + kColourBarHeight; }});
  return captioned(figure, "A row is a block and a column a bit, after the encoding and the shift (step 4).");
}

}  // namespace lbpw::figures
