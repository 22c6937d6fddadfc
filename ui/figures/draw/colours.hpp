#pragma once

#include <QColor>

#include "ui/figures/draw/figure.hpp"

namespace lbpw::figures {

/// The colours of one theme. Hues are Okabe and Ito's, which stay apart under colour blindness.
struct Colours {
  QColor paper;
  QColor text;
  QColor faint;  ///< Text and marks of second rank.
  QColor rule;   ///< Grid lines.
  QColor well;   ///< An empty cell.
  QColor blue;
  QColor orange;  ///< Much lighter than `blue`, so the two differ in greyscale.
  bool dark = false;

  static const Colours& of(Theme theme);

  QColor series(int index) const;
  /// For a share in [0, 1]; its lightness only ever moves away from the paper's.
  QColor heat(double share) const;
  /// For a share in [−1, 1]: blue below zero, orange above. Greyscale loses the sign, so mark it as well.
  QColor signedHeat(double share) const;
};

/// Black or white, whichever can be read on `fill`.
QColor inkOn(const QColor& fill);
QColor withAlpha(QColor colour, double alpha);

}  // namespace lbpw::figures
