#pragma once

#include "ui/figures/draw/decorations.hpp"

namespace lbpw::figures {

struct Matrix {
  QString title;
  std::vector<double> values;  ///< Row by row.
};

/// Square matrices over the same names, on one colour scale.
struct MatrixPlot {
  std::vector<QString> names;
  std::vector<Matrix> panels;
  QString rowAxis;
  QString columnAxis;
  HeatScale scale;
  QString scaleLabel;
  bool wholeNumbers = false;
  /// What a cell says where there is room; empty for nothing. Without it, cells below zero get a minus sign.
  std::function<QString(double)> print;
  std::function<QString(int panel, int row, int column)> tip;
};

/// Parts: Cell.
Figure matrixFigure(const std::string& id, const QString& title, MatrixPlot plot);

}  // namespace lbpw::figures
