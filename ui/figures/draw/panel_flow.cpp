#include "ui/figures/draw/panel_flow.hpp"

#include <algorithm>

namespace lbpw::figures {
namespace {

constexpr double kPanelGap = 18;
constexpr double kScaleStep = 0.985;
constexpr int kMostCaptionLines = 5;

struct PanelRows {
  std::vector<std::size_t> ends;  ///< Of each row's panels.
  std::vector<QSizeF> sizes;
  QSizeF size{0, -kRowGap};
};

QSizeF outerSize(const Slot& slot, double scale) {
  return (slot.size * scale).grownBy(slot.margins).expandedTo({slot.leastWidth, 0});
}

/// Rows of frames need more air between them than inside them.
double gapOf(const PanelFlow& flow) {
  return std::ranges::max(flow.panels, {}, &Slot::aspect).aspect() > 1.5 ? 2 * kPanelGap : kPanelGap;
}

PanelRows rowsAt(const PanelFlow& flow, double scale, double width, std::size_t mostInRow) {
  PanelRows rows;
  const double gap = gapOf(flow);
  for (std::size_t first = 0, end = 0; first < flow.panels.size(); first = end) {
    QSizeF row(-gap, 0);
    for (; end < std::min(flow.panels.size(), first + mostInRow); ++end) {
      const QSizeF outer = outerSize(flow.panels[end], scale);
      if (end > first && row.width() + gap + outer.width() > width) break;
      row = {row.width() + gap + outer.width(), std::max(row.height(), outer.height() + flow.header + flow.footer)};
    }
    rows.ends.push_back(end);
    rows.sizes.push_back(row);
    rows.size = {std::max(rows.size.width(), row.width()), rows.size.height() + kRowGap + row.height()};
  }
  return rows;
}

/// With the panels spread evenly, where that takes no more room.
PanelRows evenRowsAt(const PanelFlow& flow, double scale, double width) {
  PanelRows full = rowsAt(flow, scale, width, flow.panels.size());
  PanelRows even = rowsAt(flow, scale, width, (flow.panels.size() + full.ends.size() - 1) / full.ends.size());
  return even.size.height() <= full.size.height() ? even : full;
}

double largestScale(const PanelFlow& flow, double most, double width,
                    const std::function<bool(const PanelRows&)>& fits) {
  for (double scale = most;; scale *= kScaleStep) {
    const PanelRows rows = evenRowsAt(flow, scale, width);
    if (scale < 1 || (rows.size.width() <= width && fits(rows))) return scale;
  }
}

/// A panel that is too wide shrinks alone, so that the others stay legible.
PanelFlow narrowedTo(PanelFlow flow, double width) {
  const double least = std::ranges::max(flow.panels, {}, &Slot::leastScale).leastScale;
  for (Slot& slot : flow.panels) {
    slot.leastWidth = std::min(slot.leastWidth, width);
    const double room = std::max(1.0, width - slot.margins.left() - slot.margins.right() - 1);
    slot.size *= std::min(1.0, room / (slot.size.width() * least));
  }
  return flow;
}

QStringList captionLines(const QString& caption, double width) {
  const char* const kName = "Caption";
  if (look().inventory) look().inventory->series << kName;
  if (look().shape && look().shape->hidden.contains(kName)) return {};
  return wrapText(caption, width, kMostCaptionLines, kSmallTextSize);
}

double captionHeight(const QStringList& lines) { return lines.isEmpty() ? 0 : 14.0 * double(lines.size()) + 5; }

}  // namespace

std::vector<PlacedPanel> PanelFlow::place(const QRectF& area) const {
  const PanelFlow flow = narrowedTo(*this, area.width());
  const double scale = largestScale(flow, std::ranges::max(panels, {}, &Slot::mostScale).mostScale, area.width(),
                                    [&](const PanelRows& rows) { return rows.size.height() <= area.height(); });
  const PanelRows rows = evenRowsAt(flow, scale, area.width());
  const double spare = std::clamp((area.width() - rows.size.width()) / double(panels.size() + 1), 0.0, 2 * kPanelGap);
  std::vector<PlacedPanel> placed;
  double top = area.center().y() - rows.size.height() / 2;
  for (std::size_t row = 0; row < rows.ends.size(); top += rows.sizes[row++].height() + kRowGap) {
    double left =
        area.center().x() - (rows.sizes[row].width() + spare * double(rows.ends[row] - placed.size() - 1)) / 2;
    while (placed.size() < rows.ends[row]) {
      const Slot& slot = flow.panels[placed.size()];
      QRectF outer(left, top, outerSize(slot, scale).width(), rows.sizes[row].height());
      left += outer.width() + gapOf(flow) + spare;
      PlacedPanel& panel = placed.emplace_back();
      panel.header = takeTop(outer, header);
      panel.footer = takeBottom(outer, footer);
      panel.box.setSize(slot.size * scale);
      panel.box.moveCenter(outer.marginsRemoved(slot.margins).center());
    }
  }
  return placed;
}

double PanelFlow::heightFor(double width) const {
  const PanelFlow flow = narrowedTo(*this, width);
  const double least = std::ranges::max(panels, {}, &Slot::leastScale).leastScale;
  const std::size_t fewest = evenRowsAt(flow, least, width).ends.size();
  // Several rows are kept small, so that they do not fill a page.
  const double most = std::max(least, fewest > 2 ? 22.0 : fewest > 1 ? 28.0 : 38.0);
  const double scale =
      largestScale(flow, most, width, [&](const PanelRows& rows) { return rows.ends.size() <= fewest; });
  return evenRowsAt(flow, scale, width).size.height() + 2;
}

Figure captioned(const Figure& figure, const QString& caption) {
  if (figure.empty() || caption.isEmpty()) return figure;
  return Figure(
      {.id = figure.id(),
       .title = figure.title(),
       .draw =
           [=](Canvas& canvas, QRectF area) {
             const QStringList lines = captionLines(caption, area.width());
             QRectF strip = takeBottom(area, captionHeight(lines)).adjusted(0, 5, 0, 0);
             figure.draw(canvas, area);
             for (const QString& line : lines)
               canvas.text(takeTop(strip, 14), line, {.size = kSmallTextSize, .colour = canvas.colours().faint});
           },
       .table = [figure] { return figure.table(); },
       .height = [=](double width) { return figure.heightFor(width) + captionHeight(captionLines(caption, width)); },
       .kind = figure.kind()});
}

}  // namespace lbpw::figures
