#pragma once

#include <QMarginsF>

#include "ui/figures/draw/decorations.hpp"

// Drawings of different shapes in rows, all at one scale, and the caption under a figure.
namespace lbpw::figures {

/// What one drawing needs. The scale is the side of an ordinary cell.
struct Slot {
  QSizeF size;             ///< In cells.
  QMarginsF margins;       ///< For its labels, whatever the scale.
  double leastScale = 18;  ///< At which its numbers can be read on paper.
  double mostScale = 64;
  double leastWidth = 0;  ///< For its title and notes.

  double aspect() const { return size.width() / size.height(); }
};

struct PlacedPanel {
  QRectF header;
  QRectF box;
  QRectF footer;
};

struct PanelFlow {
  std::vector<Slot> panels;
  double header = 0;
  double footer = 0;

  /// As large as fits, in the middle of `area`.
  std::vector<PlacedPanel> place(const QRectF& area) const;
  /// With as few rows as leave all of them legible.
  double heightFor(double width) const;
};

/// `figure` with a line of small print beneath it, which the export dialog can hide like a series.
Figure captioned(const Figure& figure, const QString& caption);

}  // namespace lbpw::figures
