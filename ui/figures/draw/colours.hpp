#pragma once

#include <QColor>

#include "ui/figures/draw/figure.hpp"

namespace lbpw::figures {

/// So many series have colours of their own.
constexpr int kSeriesColours = 12;

/// The colours of one theme. They stay apart under colour blindness.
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

/// The `Series::style` of the method with this title: the same in every figure. MCMI and MmCMI have the first two, and
/// the others take theirs as they are first asked for. Any thread may call it.
int methodStyle(const std::string& title);
/// The titles by style, which a project keeps so that its methods keep their colours.
std::vector<std::string> methodOrder();
void setMethodOrder(const std::vector<std::string>& titles);

/// Of the class at this place in its dataset: the same in every figure and theme, as it is also drawn over pictures.
QColor classColour(int label);

/// Black or white, whichever can be read on `fill`.
QColor inkOn(const QColor& fill);
QColor withAlpha(QColor colour, double alpha);

}  // namespace lbpw::figures
