#pragma once

#include "ui/figures/draw/canvas.hpp"

namespace lbpw::figures {

/// Titled panels of one size in rows, as many abreast as fit.
struct SmallMultiples {
  std::vector<QString> titles;  ///< Under the user's names when they are drawn.
  double leastWidth = 0;
  double height = 0;  ///< Of one, without its title.

  double heightFor(double width) const;
  /// Draws the titles, and returns the box under each.
  std::vector<QRectF> place(Canvas& canvas, const QRectF& area) const;
};

}  // namespace lbpw::figures
