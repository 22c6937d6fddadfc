#pragma once

#include "ui/figures/draw/matrix.hpp"

namespace lbpw::figures {

constexpr double kNamePadding = 4;
constexpr double kLargestCell = 60;

/// Where the matrices go, and how their names are written.
struct MatrixLayout {
  std::vector<QString> names;
  int textSize = kTextSize;
  int stride = 1;         ///< Every so many names are written.
  bool numbered = false;  ///< Names are too long to stand under columns, so rows and columns carry numbers.
  bool keyed = false;     ///< Rows carry only numbers too, and a key below gives their names.
  bool legible = true;    ///< Every name and every number has room.
  bool turned = false;
  bool barBeside = false;
  double rowNames = 0;  ///< The room that they take.
  double columnNames = 0;
  double cell = 0;
  int keyColumns = 1;
  double keyHeight = 0;
  QRectF room;
  Tiling tiling;
  std::vector<QRectF> boxes;
};

/// The first arrangement in which all can be read: names upright, turned, numbered, smaller, then in a key.
MatrixLayout layOutMatrices(const MatrixPlot& plot, const QRectF& area, bool barBeside);
/// Of `offered`, what the matrices fill. If they cannot be read in that, they stand one above the other.
double matricesHeight(const MatrixPlot& plot, double width, double offered);

}  // namespace lbpw::figures
