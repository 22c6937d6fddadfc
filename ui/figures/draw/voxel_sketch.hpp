#pragma once

#include "core/pattern/neighbourhood.hpp"
#include "ui/figures/draw/canvas.hpp"

namespace lbpw::figures {

/// A volume's neighbourhood in space, with its true proportions. Sections stand side by side, as in the Grid below it;
/// their rows recede at half their length.
class VoxelSketch {
 public:
  VoxelSketch(const Neighbourhood& neighbourhood, VoxelGrid grid, const QRectF& box);

  void drawEmpty(Canvas& canvas) const;
  /// An arrow for each axis, with its name and the length of a step.
  void drawAxes(Canvas& canvas) const;
  void drawNeighbour(Canvas& canvas, const Neighbour& neighbour, const QColor& fill) const;

 private:
  QPointF placeOf(const Neighbour& neighbour) const;

  int radius_;
  int depth_;
  VoxelGrid grid_;
  QRectF key_;
  QPointF centre_;
  double scale_ = 1;  ///< Of a unit of the spacing.
  double dot_ = 1;
};

}  // namespace lbpw::figures
