#include "ui/figures/draw/matrix_layout.hpp"

#include <algorithm>
#include <cmath>

namespace lbpw::figures {
namespace {

constexpr double kMatrixGap = 14;

/// The side of a cell that holds the longest number, condensed, at the least size.
double cellForNumbers(const MatrixPlot& plot) {
  if (!plot.print) return 0;
  double widest = 0;
  for (const Matrix& matrix : plot.panels) {
    const auto [least, most] = std::ranges::minmax(matrix.values);
    for (const double value : {least, most}) widest = std::max(widest, textWidth(plot.print(value), kLeastTextSize));
  }
  return 1.1 * kNarrowestText * widest + 1;
}

}  // namespace

MatrixLayout layOutMatrices(const MatrixPlot& plot, const QRectF& area, bool barBeside) {
  const int count = int(plot.names.size());
  MatrixLayout layout{.names = plot.names, .barBeside = barBeside};
  std::ranges::transform(plot.names, layout.names.begin(), shownName);
  const int usual = legibleSize(kSmallTextSize);
  const double widthPerSize = widestText(layout.names, usual) / usual + 0.1;
  const double digitsPerSize = textWidth(QString::number(count), usual) / usual;
  const double forNumbers = cellForNumbers(plot);
  const auto arrange = [&](int size, bool turned, bool numbered = false, bool keyed = false) {
    const double widest = widthPerSize * size;
    const double digits = digitsPerSize * size;
    layout.textSize = size;
    layout.turned = turned;
    layout.keyed = keyed;
    layout.numbered = numbered || (turned && widest > 0.26 * area.height());
    layout.rowNames =
        keyed ? digits : std::min(widest, 0.36 * area.width()) + (layout.numbered ? digits + 0.85 * size : 0);
    layout.columnNames = (turned ? (layout.numbered ? digits : widest) : size) + 2 * kNamePadding;
    layout.keyColumns = std::max(1, int(area.width() / (widest + digits + kNamePadding + 2)));
    layout.keyHeight = keyed ? std::ceil(double(count) / layout.keyColumns) * 1.2 * size + kNamePadding : 0;
    layout.room = area.adjusted(kLine + layout.rowNames + kNamePadding, 0, barBeside ? -kColourBarHeight - 4 : 0,
                                -kLine - layout.keyHeight - (barBeside ? 0 : kColourBarHeight));
    layout.tiling = {.count = int(plot.panels.size()),
                     .header = plot.panels.front().title.isEmpty() ? 0 : kLine + 2,
                     .footer = layout.columnNames,
                     .gap = kMatrixGap,
                     .mostHeight = kLargestCell * count};
    layout.boxes = tile(layout.room, layout.tiling);
    layout.cell = layout.boxes.front().width() / count;
    return layout.cell >= std::max<double>(size, forNumbers);
  };
  if (arrange(usual, false) && layout.cell >= std::max(widthPerSize * usual + kNamePadding, kLine)) return layout;
  for (int size = usual; size >= look().leastTextSize; --size) {
    if (arrange(size, true) || arrange(size, true, true)) return layout;
  }
  if (arrange(look().leastTextSize, true, true, true)) return layout;
  layout.legible = false;
  arrange(look().leastTextSize, true);
  if (layout.cell >= layout.textSize) return layout;
  arrange(legibleSize(kLeastTextSize + 2), true);
  layout.stride = int(std::ceil(1.2 * layout.textSize / layout.cell));
  return layout;
}

double matricesHeight(const MatrixPlot& plot, double width, double offered) {
  constexpr double kMargins = 6;
  const auto layOut = [&](double height) { return layOutMatrices(plot, {0, 0, width - kMargins, height}, false); };
  const MatrixLayout usual = layOut(offered);
  double enough = double(plot.panels.size()) * (width + 120) + kLine * double(plot.names.size()) + 100;
  const MatrixLayout tall = usual.legible && !usual.keyed ? usual : layOut(enough);
  if ((usual.legible && !usual.keyed) || !tall.legible)
    return filledHeight(usual.room.size(), usual.tiling) + kLine + kColourBarHeight;
  // Cells need be no larger than one and a half lines of text.
  const double wanted = std::min(0.995 * tall.cell, 1.5 * tall.textSize);
  for (double tooLittle = 0; enough - tooLittle > 1;) {
    const double middle = (tooLittle + enough) / 2;
    const MatrixLayout tried = layOut(middle);
    (tried.legible && tried.keyed == tall.keyed && tried.cell >= wanted ? enough : tooLittle) = middle;
  }
  return enough + kMargins;
}

}  // namespace lbpw::figures
