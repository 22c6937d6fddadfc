#pragma once

#include <QScopedValueRollback>
#include <QStringList>

#include "core/store/figure_styling.hpp"

// The user's choices, as they reach all that measures or draws a figure.
namespace lbpw::figures {

/// The smallest text on the screen, where a figure can be zoomed.
constexpr int kLeastTextSize = 7;

/// What a figure offers to be shaped, and what it could not show, as found by drawing it.
struct Inventory {
  QStringList series;  ///< These and the rows can be hidden and reordered.
  QStringList rows;
  QStringList names;  ///< All that can be renamed.
  QString keyAxis;    ///< Labels of the axes that have numbers.
  QString valueAxis;
  int beyondAxes = 0;  ///< Points.
  int cramped = 0;     ///< Texts left out or shortened for want of room.
};

struct Look {
  const FigureStyling* styling = nullptr;
  const FigureShape* shape = nullptr;
  /// No text is smaller, save subscripts. On paper it is the size of ordinary text, so layouts must ask for it.
  int leastTextSize = kLeastTextSize;
  Inventory* inventory = nullptr;
};

const Look& look();

/// Puts a look in force on this thread while it lives.
struct LookScope : QScopedValueRollback<Look> {
  explicit LookScope(const Look& look);
};

/// What the user calls this method or class, or those in "A → B" and "A minus B". Call it while drawing or measuring.
QString shownName(const QString& name);
void noteCramped(int texts = 1);

}  // namespace lbpw::figures
