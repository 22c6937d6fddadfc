#pragma once

#include <set>

#include "core/pattern/pattern_space.hpp"
#include "ui/figures/draw/panel_flow.hpp"
#include "ui/figures/draw/voxel_sketch.hpp"

namespace lbpw::figures {

/// A cell for every candidate of a neighbourhood. A square one has a square of cells for each frame, in a row. The wide
/// one has a row for each scale, and in it for each channel a table of rings and levels, then squares for each kind.
/// Above the squares of a volume stands a VoxelSketch.
class Grid {
 public:
  static Slot slotOf(const Neighbourhood& neighbourhood);

  /// `box` has the slot's aspect.
  Grid(const Neighbourhood& neighbourhood, const QRectF& box);

  double cellSide() const { return cell_; }
  QRectF cell(const Neighbour& neighbour) const;
  /// The nearest candidate in `direction`, or `from` at the edge.
  Neighbour next(const Neighbour& from, QPoint direction) const;

  /// Empty cells, with the centres marked.
  void drawEmpty(Canvas& canvas) const;
  /// The names of the squares, in the slot's margins.
  void drawLabels(Canvas& canvas) const;
  void drawCell(Canvas& canvas, const Neighbour& neighbour, const QColor& fill, const QString& text,
                bool bold = false) const;
  /// A GridCell for every candidate. Its tip names it, then has what `describe` says.
  void addParts(Canvas& canvas, int panel, const PatternSpace& space,
                const std::function<QString(const Neighbour&)>& describe) const;

 private:
  /// The blocks of one channel, kind and frame, one above the other. Tests without a direction share a table.
  struct Column {
    Channel channel = Channel::Grey;
    std::optional<BitKind> kind;  ///< Absent for the table.
    int dt = 0;
    QSize size{0, 0};  ///< In cells, like `left`.
    double left = 0;
    std::set<int> scales;
    std::vector<BitKind> tabled;  ///< Its kinds, from left to right.
  };

  const Column* columnOf(const Neighbour& neighbour) const;
  static QPoint placeIn(const Column& column, const Neighbour& neighbour);
  QRectF block(const Column& column, int scale) const;
  /// The top edge of the columns that `belongs` accepts.
  QRectF span(const std::function<bool(const Column&)>& belongs) const;
  void drawTableLabels(Canvas& canvas, const Column& table) const;
  QRectF face(const QRectF& cell) const;

  Neighbourhood neighbourhood_;
  std::vector<Neighbour> candidates_;
  std::vector<Column> columns_;
  std::set<int> scales_;  ///< One for each row.
  QSizeF size_;           ///< In cells.
  QPointF origin_;
  double cell_ = 1;
  std::optional<VoxelSketch> sketch_;
};

/// The × at the pixel that a code describes.
void drawCentreMark(Canvas& canvas, QPointF centre, double cellSide);

}  // namespace lbpw::figures
