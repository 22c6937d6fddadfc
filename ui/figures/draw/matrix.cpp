#include "ui/figures/draw/matrix.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/lists.hpp"
#include "ui/figures/draw/matrix_layout.hpp"

namespace lbpw::figures {
namespace {

void drawMatrixNames(Canvas& canvas, const MatrixLayout& layout, const QRectF& box, bool withRows) {
  const TextStyle style{.size = layout.textSize, .align = Qt::AlignRight};
  const bool bold = layout.numbered && !layout.keyed;
  const QString longest = QString::number(layout.names.size());
  const double digits = layout.numbered ? textWidth(longest + "   ", style.size) : 0;
  const bool upright =
      !layout.turned || (layout.numbered && layout.cell > textWidth(longest, style.size) + 0.3 * style.size);
  if (layout.stride > 1) noteCramped(int(layout.names.size() - layout.names.size() / layout.stride));
  for (std::size_t index = 0; index < layout.names.size(); index += layout.stride) {
    const double along = (double(index) + 0.5) * layout.cell;
    const QString number = QString::number(index + 1);
    const QString& heading = layout.numbered ? number : layout.names[index];
    const QPointF foot(box.left() + along, box.bottom() + kNamePadding);
    if (upright) {
      canvas.text({foot, QSizeF(0, style.size)}, heading, {.size = style.size, .bold = bold});
    } else {
      canvas.turnedText(foot, heading, {.size = style.size, .bold = bold, .align = Qt::AlignRight});
    }
    if (layout.stride > 1) canvas.line({foot.x(), box.bottom()}, foot - QPointF(0, 2), canvas.colours().faint, 0.6);
    if (!withRows) continue;

    const QRectF row(box.left() - kNamePadding - layout.rowNames, box.top() + along - layout.cell / 2, layout.rowNames,
                     layout.cell);
    if (!layout.keyed) canvas.fitText(row.adjusted(0, 0, -digits, 0), layout.names[index], style);
    if (layout.numbered) canvas.text(row, number, {.size = style.size, .bold = bold, .align = Qt::AlignRight});
    if (layout.stride > 1) {
      canvas.line({box.left() - 2, row.center().y()}, {box.left(), row.center().y()}, canvas.colours().faint, 0.6);
    }
  }
}

void drawMatrixKey(Canvas& canvas, const MatrixLayout& layout, const QRectF& strip) {
  const int count = int(layout.names.size());
  const int lines = (count + layout.keyColumns - 1) / layout.keyColumns;
  const QSizeF entry(strip.width() / layout.keyColumns, 1.2 * layout.textSize);
  for (int index = 0; index < count; ++index) {
    const auto [column, line] = std::div(index, lines);
    const QRectF box(strip.topLeft() + QPointF(column * entry.width(), kNamePadding + line * entry.height()), entry);
    canvas.text({box.topLeft(), QSizeF(layout.rowNames, box.height())}, QString::number(index + 1),
                {.size = layout.textSize, .colour = canvas.colours().faint, .align = Qt::AlignRight});
    canvas.fitText(box.adjusted(layout.rowNames + kNamePadding, 0, 0, 0), layout.names[index],
                   {.size = layout.textSize, .align = Qt::AlignLeft});
  }
}

void drawMatrixCells(Canvas& canvas, const MatrixPlot& plot, const Matrix& matrix, const QRectF& box) {
  // Cells of one shade are drawn together, which keeps large matrices quick and their files small.
  constexpr int kShades = 128;
  constexpr double kLeastVisible = 2;
  const int count = int(plot.names.size());
  const double cell = box.width() / count;
  const bool sparse = std::ranges::count(matrix.values, 0.0) > 0.9 * double(matrix.values.size());
  const double inset = cell >= 9 ? 0.4 : sparse ? std::min(0.0, (cell - kLeastVisible) / 2) : 0;
  const auto cellAt = [&](int entry) {
    const auto [row, column] = std::div(entry, count);
    return QRectF(box.left() + column * cell, box.top() + row * cell, cell, cell);
  };
  std::array<std::vector<QRectF>, kShades + 1> shades;
  for (int entry = 0; entry < count * count; ++entry) {
    const double value = matrix.values[entry];
    if (value == 0) continue;
    shades[std::lround(kShades * plot.scale.place(value))].push_back(
        cellAt(entry).adjusted(inset, inset, -inset, -inset));
  }
  canvas.fill(box, plot.scale.colour(canvas.colours(), 0));
  for (int line = 1; cell >= 9 && line < count; ++line) {
    const QColor& paper = canvas.colours().paper;
    canvas.line(box.topLeft() + QPointF(line * cell, 0), box.bottomLeft() + QPointF(line * cell, 0), paper, 0.8);
    canvas.line(box.topLeft() + QPointF(0, line * cell), box.topRight() + QPointF(0, line * cell), paper, 0.8);
  }
  for (int shade = 0; shade <= kShades; ++shade) {
    canvas.fill(shades[shade], plot.scale.colourAt(canvas.colours(), double(shade) / kShades));
  }
  canvas.outline(box, canvas.colours().rule, 0.8);

  if (plot.print && cell < look().leastTextSize) noteCramped();
  const int size = std::clamp(int(0.55 * cell), kLeastTextSize + 1, kTextSize + 1);
  for (int entry = 0; cell >= 4 && entry < count * count; ++entry) {
    const double value = matrix.values[entry];
    if (value == 0) continue;
    const QColor ink = inkOn(plot.scale.colour(canvas.colours(), value));
    const QPointF centre = cellAt(entry).center();
    if (plot.print && cell >= std::max(look().leastTextSize, kLeastTextSize + 1)) {
      canvas.cellText(cellAt(entry), plot.print(value), {.size = size, .colour = ink});
    } else if (value < 0 && plot.scale.signedValues) {
      canvas.line(centre - QPointF(0.2 * cell, 0), centre + QPointF(0.2 * cell, 0), ink, 0.8);
    }
  }
}

void drawMatrices(Canvas& canvas, const QRectF& area, const std::shared_ptr<const MatrixPlot>& plot) {
  // The colour bar goes below, as on a page, unless the height is better spent on cells.
  MatrixLayout layout = layOutMatrices(*plot, area, false);
  if (MatrixLayout wide = layOutMatrices(*plot, area, true);
      std::pair(wide.legible, wide.cell) > std::pair(layout.legible, 1.04 * layout.cell) && !wide.keyed) {
    layout = std::move(wide);
  }
  const int count = int(plot->names.size());
  QRectF all;
  for (int panel = 0; panel < int(layout.boxes.size()); ++panel) {
    const QRectF& box = layout.boxes[panel];
    all |= box;
    canvas.fitText(above(box, layout.tiling.header), shownName(plot->panels[panel].title), {.bold = true});
    drawMatrixCells(canvas, *plot, plot->panels[panel], box);
    drawMatrixNames(canvas, layout, box, box.left() == layout.boxes.front().left());
    canvas.addCells(box, count, count, [plot, panel](int column, int row) {
      return Part{
          .kind = Part::Kind::Cell, .panel = panel, .row = row, .column = column, .tip = plot->tip(panel, row, column)};
    });
  }
  canvas.turnedText({all.left() - kNamePadding - layout.rowNames - kLine / 2 - 1, all.center().y()}, plot->rowAxis, {});
  const double reach = std::min(all.center().x() - area.left(), area.right() - all.center().x());
  const QRectF caption(all.center().x() - reach, all.bottom() + layout.columnNames, 2 * reach, kLine);
  canvas.fitText(caption, plot->columnAxis);
  if (layout.barBeside) {
    drawUprightColourBar(canvas, all.adjusted(0, -layout.tiling.header, 0, layout.columnNames), plot->scale,
                         plot->scaleLabel, plot->wholeNumbers);
  } else {
    drawColourBar(canvas, below(caption, kColourBarHeight), plot->scale, plot->scaleLabel, plot->wholeNumbers);
  }
  if (layout.keyed) {
    drawMatrixKey(canvas, layout, {area.left(), caption.bottom() + kColourBarHeight, area.width(), layout.keyHeight});
  }
}

Table matrixTable(const MatrixPlot& plot) {
  const std::vector<std::string> names = mapped(plot.names, &QString::toStdString);
  const bool several = plot.panels.size() > 1;
  Table table{{plot.rowAxis.toStdString()}};
  if (several) table.columns.insert(table.columns.begin(), "Method");
  table.columns.insert(table.columns.end(), names.begin(), names.end());
  for (const Matrix& matrix : plot.panels) {
    for (std::size_t row = 0; row < names.size(); ++row) {
      auto& cells = table.rows.emplace_back();
      if (several) cells.emplace_back(matrix.title.toStdString());
      cells.emplace_back(names[row]);
      for (std::size_t column = 0; column < names.size(); ++column) {
        const double value = matrix.values[row * names.size() + column];
        cells.push_back(plot.wholeNumbers ? Cell(std::int64_t(value)) : Cell(value));
      }
    }
  }
  return table;
}

}  // namespace

Figure matrixFigure(const std::string& id, const QString& title, MatrixPlot plot) {
  if (plot.panels.empty() || plot.names.empty()) return {};
  const int panels = int(plot.panels.size());
  const int rows = (panels + 1) / 2;
  const double tallest = rows * (kLargestCell * 0.7 * double(plot.names.size()) + 60) + 90;
  const double aspect = panels == 1 ? 0.85 : 1.35 / rows;
  const auto shared = std::make_shared<const MatrixPlot>(std::move(plot));
  return Figure({.id = id,
                 .title = title,
                 .draw = [shared](Canvas& canvas, const QRectF& area) { drawMatrices(canvas, area, shared); },
                 .table = [shared] { return matrixTable(*shared); },
                 .height =
                     [=](double width) {
                       const double offered = std::min(tallest, std::max(width / aspect, 170.0 * rows + 110));
                       return matricesHeight(*shared, width, offered);
                     }});
}

}  // namespace lbpw::figures
