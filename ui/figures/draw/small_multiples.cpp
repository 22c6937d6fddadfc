#include "ui/figures/draw/small_multiples.hpp"

#include <algorithm>

#include "ui/figures/draw/decorations.hpp"

namespace lbpw::figures {
namespace {

constexpr double kMultipleTitle = kLine + 6;

/// The columns and rows, with the last row as full as it can be.
QSize gridOfMultiples(const SmallMultiples& panels, double width) {
  const int count = std::max(1, int(panels.titles.size()));
  const int most = std::clamp(int(width / panels.leastWidth), 1, count);
  const int rows = (count + most - 1) / most;
  return {(count + rows - 1) / rows, rows};
}

}  // namespace

double SmallMultiples::heightFor(double width) const {
  return gridOfMultiples(*this, width).height() * (kMultipleTitle + height + kRowGap);
}

std::vector<QRectF> SmallMultiples::place(Canvas& canvas, const QRectF& area) const {
  const QSize grid = gridOfMultiples(*this, area.width());
  const QSizeF size(area.width() / grid.width(), area.height() / grid.height());
  std::vector<QRectF> boxes;
  for (const QString& title : titles) {
    const int row = int(boxes.size()) / grid.width();
    const int column = int(boxes.size()) % grid.width();
    QRectF& box = boxes.emplace_back(area.topLeft() + QPointF(column * size.width(), row * size.height()), size);
    box.adjust(column > 0 ? kRowGap : 0, 0, column + 1 < grid.width() ? -kRowGap : 0, -kRowGap);
    canvas.fitText(takeTop(box, kMultipleTitle), shownName(title), {.bold = true});
  }
  return boxes;
}

}  // namespace lbpw::figures
