#pragma once

#include "core/pattern/layout.hpp"
#include "ui/figures/draw/decorations.hpp"

namespace lbpw::figures {

/// A neighbourhood in a box of its own aspect: one square of cells for each time slice, in a row.
class Grid {
 public:
  static double aspectOf(const Neighbourhood& neighbourhood);
  /// The room that `drawSliceNames` needs under the box.
  static double footerOf(const Neighbourhood& neighbourhood) { return neighbourhood.timeRadius > 0 ? kLine : 0; }

  Grid(const Neighbourhood& neighbourhood, const QRectF& box);

  double cellSide() const { return cell_; }
  QRectF cell(const Neighbour& offset) const;

  /// Empty cells, with the centre marked.
  void drawEmpty(Canvas& canvas) const;
  void drawCell(Canvas& canvas, const Neighbour& offset, const QColor& fill, const QString& text,
                bool bold = false) const;
  /// A small arrowhead at the edge of the cell `from`, aimed at the cell `to`.
  void drawPointer(Canvas& canvas, const Neighbour& from, const Neighbour& to, const QColor& colour) const;
  /// The neighbours in one colour, numbered from 1.
  void drawStructure(Canvas& canvas, const Structure& structure, const QColor& fill) const;
  void drawSliceNames(Canvas& canvas) const;
  /// A GridCell for every candidate. Its tip is its offset, then what `describe` says.
  void addParts(Canvas& canvas, int panel, const std::function<QString(const Neighbour&)>& describe) const;

 private:
  QRectF slice(int dt) const;
  QRectF face(const Neighbour& offset) const;

  Neighbourhood neighbourhood_;
  QPointF origin_;
  double cell_;
};

/// Patches of a layout that lie side by side without overlap: one grid of a pyramid, or one time slice.
struct PatchGroup {
  struct Member {
    int index = 0;  ///< Into `Layout::patches()`.
    int row = 0;
    int column = 0;
    QRectF extent;  ///< In the unit square.
    QString name;
  };
  QString name;
  int rows = 0;
  int columns = 0;
  std::vector<Member> members;
};

std::vector<PatchGroup> patchGroups(const Layout& layout);

}  // namespace lbpw::figures
