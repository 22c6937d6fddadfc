#include <algorithm>

#include "ui/figures/draw/decorations.hpp"
#include "ui/figures/draw/ellipse_place.hpp"
#include "ui/figures/draw/pictures.hpp"
#include "ui/figures/draw/wording.hpp"
#include "ui/figures/plots/rbm_figures.hpp"

namespace lbpw::figures {
namespace {

/// One row for each ellipse, and one column for each step.
class TraceDrawing {
 public:
  TraceDrawing(Canvas& canvas, const QRectF& area, const PixelTrace& trace, const EllipseSampling& sampling)
      : canvas_(canvas), trace_(trace), sampling_(sampling) {
    const double rows = std::max<double>(sampling.ellipses, 0.7 * double(trace.hiddenProbabilities.size()));
    const double columns = kIcon + (kLevelWidth + 3) * sampling.points + 4 * kGap + kHiddenWidth + 1;
    unit_ =
        std::max(1.0, std::min({area.width() / columns, (area.height() - kHeader - kLine) / (kRowPitch * rows), 26.0}));
    const QSizeF size(columns * unit_, kRowPitch * rows * unit_);
    rest_ = QRectF(area.center() - QPointF(size.width(), size.height() + kLine - kHeader) / 2, size);
  }

  void draw() {
    const QRectF icons = takeColumn(kIcon, 0, {});
    const QRectF levels = takeColumn(kLevelWidth * sampling_.points, kGap, "1. Sample each ellipse");
    const QRectF patterns =
        takeColumn(sampling_.points, kGap, "2. Compare with the centre, " + fixed(trace_.centre, 0));
    const QRectF encoded = takeColumn(sampling_.points, kGap + 1, "3. Encode each block (" + encodingName() + ')');
    const QRectF shifted = takeColumn(sampling_.points, kGap, QString("4. Shift the blocks by %1").arg(trace_.shift));
    const QRectF hidden = takeColumn(kHiddenWidth, 0, "5. Hidden units, P(on)");
    const QColor& faint = canvas_.colours().faint;
    const EllipsePoints points = samplingPoints(sampling_);
    for (int ellipse = 0; ellipse < sampling_.ellipses; ++ellipse) {
      const EllipsePlace icon{sampling_, points, row(icons, ellipse).center(), 0.62 * unit_ / reachOf(sampling_)};
      icon.drawOutline(canvas_, ellipse, faint, 0.8);
      canvas_.disc(icon.at(ellipse, 0), 0.1 * unit_, canvas_.colours().text);
      drawLevels(row(levels, ellipse), trace_.samples[ellipse]);
      drawBits(row(patterns, ellipse), trace_.patterns[ellipse]);
      drawBits(row(encoded, ellipse), trace_.encoded[ellipse]);
      drawBits(row(shifted, ellipse), trace_.shifted[ellipse]);
      link(row(levels, ellipse), row(patterns, ellipse));
      link(row(patterns, ellipse), row(encoded, ellipse));
      link(row(encoded, (ellipse + trace_.shift) % sampling_.ellipses), row(shifted, ellipse));
    }
    link(shifted, hidden);
    drawHidden(hidden);
  }

 private:
  // In cells of one bit.
  static constexpr double kIcon = 1.8;
  static constexpr double kLevelWidth = 1.5;
  static constexpr double kGap = 1.3;
  static constexpr double kHiddenWidth = 6;
  static constexpr double kRowPitch = 1.5;
  static constexpr double kHeader = 2.4 * kLine;

  QString encodingName() const {
    using enum EllipseSampling::Encoding;
    return sampling_.encoding == Ri ? "ri" : sampling_.encoding == Rri ? "rri" : "origin";
  }

  QRectF takeColumn(double cells, double gap, const QString& title) {
    const QRectF column(rest_.topLeft(), QSizeF(cells * unit_, rest_.height()));
    rest_.setLeft(column.right() + gap * unit_);
    canvas_.fitText(above(column, kHeader, gap > 0 ? 0.5 * unit_ : 0), title,
                    {.size = unit_ > 20 ? kSmallTextSize : 9});
    return column;
  }

  QRectF row(const QRectF& column, int index, int count = 0) const {
    const double pitch = column.height() / (count > 0 ? count : sampling_.ellipses);
    const double height = std::min(1.15 * unit_, 0.85 * pitch);
    return {column.left(), column.top() + (index + 0.5) * pitch - height / 2, column.width(), height};
  }

  void link(const QRectF& from, const QRectF& to) {
    canvas_.arrow({from.right() + 2, from.center().y()}, {to.left() - 2, to.center().y()}, canvas_.colours().faint,
                  0.9);
  }

  void drawStrip(const QRectF& strip, const std::function<std::pair<QColor, QString>(int point)>& look) {
    const double width = strip.width() / sampling_.points;
    for (int point = 0; point < sampling_.points; ++point) {
      const QRectF cell(strip.left() + point * width, strip.top(), width, strip.height());
      const auto [fill, text] = look(point);
      canvas_.fill(cell, fill);
      canvas_.outline(cell, canvas_.colours().rule, 0.5);
      canvas_.cellText(cell, text, {.size = 10, .colour = inkOn(fill)});
    }
  }

  void drawLevels(const QRectF& strip, const std::vector<double>& levels) {
    drawStrip(strip, [&](int point) {
      const int grey = std::clamp(int(std::lround(levels[point])), 0, 255);
      return std::pair(QColor(grey, grey, grey), fixed(levels[point], 0));
    });
  }

  void drawBits(const QRectF& strip, std::uint32_t bits) {
    drawStrip(strip, [&](int point) {
      const bool on = (bits >> point & 1) != 0;
      return std::pair(on ? canvas_.colours().blue : canvas_.colours().well, QString(on ? "1" : "0"));
    });
  }

  void drawHidden(const QRectF& column) {
    const int units = int(trace_.hiddenProbabilities.size());
    for (int unit = 0; unit < units; ++unit) {
      const double probability = trace_.hiddenProbabilities[unit];
      const QRectF lane = row(column, unit, units);
      const QRectF bar = lane.adjusted(0, 0, -0.4 * lane.width(), 0);
      canvas_.fill(bar, canvas_.colours().well);
      canvas_.fill(within(bar, {0, 0, probability, 1}), canvas_.colours().orange);
      canvas_.outline(bar, canvas_.colours().rule, 0.5);
      canvas_.cellText(lane.adjusted(bar.width(), 0, 0, 0), fixed(probability, 2), {.size = 10});
    }
    QString state = binaryText(trace_.mostProbableState, units);
    std::reverse(state.begin(), state.end());  // The first unit first, like the bars.
    canvas_.text(below(column, kLine),
                 QString("Most probable state: %1 (bin %2)").arg(state).arg(trace_.mostProbableState),
                 {.size = kSmallTextSize, .align = Qt::AlignRight});
  }

  Canvas& canvas_;
  const PixelTrace& trace_;
  const EllipseSampling& sampling_;
  double unit_ = 1;
  QRectF rest_;
};

}  // namespace

Figure pixelTraceFigure(const PixelTrace& trace, const EllipseSampling& sampling) {
  const double rows = std::max<double>(sampling.ellipses, 0.7 * double(trace.hiddenProbabilities.size()));
  return Figure(
      {.id = "rbm-pixel",
       .title = QString("Pixel (%1, %2), step by step").arg(trace.pixel.x).arg(trace.pixel.y),
       .aspect = (4.5 * sampling.points + 14) / (1.5 * rows + 4.5),
       .leastHeight = 70 + 11 * rows,
       .draw = [=](Canvas& canvas, const QRectF& area) { TraceDrawing(canvas, area, trace, sampling).draw(); },
       .table =
           [=] {
             Table table{{"Ellipse", "Point", "Level", "Centre", "Bit", "Encoded", "Shifted"}};
             for (int ellipse = 0; ellipse < sampling.ellipses; ++ellipse) {
               for (int point = 0; point < sampling.points; ++point) {
                 const auto bit = [&](const auto& codes) { return int(codes[ellipse] >> point & 1); };
                 table.rows.push_back({ellipse + 1, point + 1, trace.samples[ellipse][point], trace.centre,
                                       bit(trace.patterns), bit(trace.encoded), bit(trace.shifted)});
               }
             }
             return table;
           }});
}

}  // namespace lbpw::figures
