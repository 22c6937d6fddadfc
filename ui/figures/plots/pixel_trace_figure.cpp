#include <algorithm>

#include "ui/figures/draw/ellipse_place.hpp"
#include "ui/figures/draw/panel_flow.hpp"
#include "ui/figures/draw/pictures.hpp"
#include "ui/figures/draw/wording.hpp"
#include "ui/figures/plots/rbm_figures.hpp"

namespace lbpw::figures {
namespace {

// In cells of one bit.
constexpr double kTraceIcon = 1.8;
constexpr double kLevelWidth = 1.7;
constexpr double kStepGap = 1.3;
constexpr double kHiddenWidth = 6;
constexpr double kTracePitch = 1.4;
constexpr double kStepTitle = 2 * kLine;

/// The steps in one band, or in two: sampling and comparing above the rest.
struct TraceLayout {
  double rows = 0;
  int points = 0;

  double columns(int bands) const {
    const double first = kTraceIcon + (kLevelWidth + 1) * points + kStepGap;
    const double second = 2 * points + 2 * kStepGap + 1 + kHiddenWidth;
    return bands == 1 ? first + kStepGap + second : std::max(first, second);
  }
  double unitIn(QSizeF room, int bands) const {
    const double byHeight = ((room.height() - kLine) / bands - kStepTitle) / (kTracePitch * rows);
    return std::clamp(std::min(room.width() / columns(bands), byHeight), 1.0, 26.0);
  }
  double heightAt(double unit, int bands) const { return bands * (kStepTitle + kTracePitch * rows * unit) + kLine; }
};

TraceLayout layoutOfTrace(const PixelTrace& trace, const EllipseSampling& sampling) {
  return {std::max<double>(sampling.ellipses, 0.7 * double(trace.hiddenProbabilities.size())), sampling.points};
}

/// One row for each ellipse, and one column for each step.
class TraceDrawing {
 public:
  TraceDrawing(Canvas& canvas, const QRectF& area, const PixelTrace& trace, const EllipseSampling& sampling)
      : canvas_(canvas), trace_(trace), sampling_(sampling) {
    const TraceLayout layout = layoutOfTrace(trace, sampling);
    bands_ = layout.unitIn(area.size(), 2) > 1.2 * layout.unitIn(area.size(), 1) ? 2 : 1;
    unit_ = layout.unitIn(area.size(), bands_);
    const QSizeF size(layout.columns(bands_) * unit_, kTracePitch * layout.rows * unit_);
    rest_ = QRectF(area.center() - QPointF(size.width() / 2, layout.heightAt(unit_, bands_) / 2 - kStepTitle), size);
  }

  void draw() {
    const QRectF secondBand = rest_.translated(0, rest_.height() + kStepTitle);
    const QRectF icons = takeColumn(kTraceIcon, 0, {});
    const QRectF levels = takeColumn(kLevelWidth * sampling_.points, kStepGap, "1. Sample each ellipse");
    const QRectF patterns =
        takeColumn(sampling_.points, kStepGap, "2. Compare with the centre, " + fixed(trace_.centre, 0));
    if (bands_ == 2) rest_ = secondBand;
    const QRectF encoded = takeColumn(sampling_.points, kStepGap + 1, "3. Encode each block (" + encodingName() + ')');
    const QRectF shifted =
        takeColumn(sampling_.points, kStepGap, QString("4. Shift the blocks by %1").arg(trace_.shift));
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
      if (bands_ == 1) link(row(patterns, ellipse), row(encoded, ellipse));
      link(row(encoded, (ellipse + trace_.shift) % sampling_.ellipses), row(shifted, ellipse));
    }
    link(shifted, hidden);
    drawHidden(hidden);
  }

 private:
  QString encodingName() const {
    using enum EllipseSampling::Encoding;
    return sampling_.encoding == Ri ? "ri" : sampling_.encoding == Rri ? "rri" : "origin";
  }

  QRectF takeColumn(double cells, double gap, const QString& title) {
    const QRectF column(rest_.topLeft(), QSizeF(cells * unit_, rest_.height()));
    rest_.setLeft(column.right() + gap * unit_);
    canvas_.fitText(above(column, kStepTitle, gap > 0 ? 0.5 * unit_ : 0), title,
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
                 QString("Most probable: %1, unit 1 first (bin %2)").arg(state).arg(trace_.mostProbableState),
                 {.size = kSmallTextSize, .align = Qt::AlignRight});
  }

  Canvas& canvas_;
  const PixelTrace& trace_;
  const EllipseSampling& sampling_;
  int bands_ = 1;
  double unit_ = 1;
  QRectF rest_;
};

}  // namespace

Figure pixelTraceFigure(const PixelTrace& trace, const EllipseSampling& sampling) {
  const Figure figure(
      {.id = "rbm-pixel",
       .title = QString("Pixel (%1, %2), step by step").arg(trace.pixel.x).arg(trace.pixel.y),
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
           },
       .height =
           [layout = layoutOfTrace(trace, sampling)](double width) {
             const int bands = width / layout.columns(1) < 11 ? 2 : 1;
             return layout.heightAt(layout.unitIn({width, 1e9}, bands), bands);
           }});
  return captioned(
      figure,
      "Each row starts with its lowest bit: the point at the dot, then clockwise. Unit 1 is the bin's lowest bit.");
}

}  // namespace lbpw::figures
