#include "ui/figures/draw/voxel_sketch.hpp"

#include <algorithm>

namespace lbpw::figures {
namespace {

/// Where a unit along columns, rows and sections leads on the paper.
constexpr std::array<QPointF, 3> kSketchAxes{{{0.38, -0.325}, {0, 1}, {1, 0}}};

}  // namespace

VoxelSketch::VoxelSketch(const Neighbourhood& neighbourhood, VoxelGrid grid, const QRectF& box)
    : radius_(neighbourhood.radius), depth_(neighbourhood.timeRadius), grid_(std::move(grid)), key_(box) {
  key_.setLeft(box.left() + 0.54 * box.width());
  const double rim = 0.1 * box.height();
  const QRectF room(box.topLeft() + QPointF(rim, rim), key_.bottomLeft() - QPointF(rim, rim));
  const double halfWidth = placeOf({radius_, 0, depth_}).x();
  const double halfHeight = placeOf({-radius_, radius_, 0}).y();
  scale_ = std::min(room.width() / halfWidth, room.height() / halfHeight) / 2;
  centre_ = room.center();
  dot_ = std::clamp(0.2 * scale_ * std::min(grid_.spacing.x, grid_.spacing.y), 0.3 * rim, 0.55 * rim);
}

QPointF VoxelSketch::placeOf(const Neighbour& neighbour) const {
  const Spacing& step = grid_.spacing;
  return centre_ + scale_ * (neighbour.dx * step.x * kSketchAxes[0] + neighbour.dy * step.y * kSketchAxes[1] +
                             neighbour.dt * step.z * kSketchAxes[2]);
}

void VoxelSketch::drawEmpty(Canvas& canvas) const {
  const Colours& colours = canvas.colours();
  for (const int dx : {-radius_, radius_}) {
    for (const int dy : {-radius_, radius_})
      canvas.line(placeOf({dx, dy, -depth_}), placeOf({dx, dy, depth_}), colours.rule, 0.8);
  }
  for (int dz = -depth_; dz <= depth_; ++dz) {
    for (int line = -radius_; line <= radius_; ++line) {
      canvas.line(placeOf({line, -radius_, dz}), placeOf({line, radius_, dz}), colours.faint, 0.7);
      canvas.line(placeOf({-radius_, line, dz}), placeOf({radius_, line, dz}), colours.faint, 0.7);
    }
  }
  canvas.disc(centre_, 0.7 * dot_, colours.text);
}

void VoxelSketch::drawAxes(Canvas& canvas) const {
  const double arm = std::min(0.3 * key_.height(), 0.2 * key_.width());
  const QPointF origin(key_.left() + 0.3 * arm, key_.center().y() - 0.1 * arm);
  const Spacing& step = grid_.spacing;
  for (int axis = 0; axis < 3; ++axis) {
    const QPointF tip = origin + arm * (axis == 0 ? 1.7 : 1) * kSketchAxes[axis];
    canvas.arrow(origin, tip, canvas.colours().faint, 1);
    const QString name = QString::fromStdString(grid_.axes[axis]);
    const QString text = step == Spacing{} ? name
                                           : QString("%1, %2 %3")
                                                 .arg(name)
                                                 .arg(step.sides()[axis], 0, 'g', 3)
                                                 .arg(QString::fromStdString(lengthUnitText(step.unit)));
    const double middle = origin.y() + std::array{-1, 1, 0}[axis] * std::max(0.9 * arm, 0.8 * kLine);
    const double room = key_.right() - tip.x() - 5;
    canvas.cellText({tip.x() + 5, middle - kLine / 2, std::min(room, textWidth(text, kSmallTextSize) + 4), kLine}, text,
                    {.size = kSmallTextSize, .colour = canvas.colours().text});
  }
}

void VoxelSketch::drawNeighbour(Canvas& canvas, const Neighbour& neighbour, const QColor& fill) const {
  canvas.disc(placeOf(neighbour), dot_, fill, canvas.colours().well);
}

}  // namespace lbpw::figures
