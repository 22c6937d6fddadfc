#include "ui/figures/draw/matrix.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace lbpw::figures {
namespace {

constexpr double kMatrixGap = 14;
constexpr double kNamePadding = 4;
constexpr double kLargestCell = 60;

/// Where the matrices go, and how their names are written.
struct MatrixLayout {
  int textSize = kTextSize;
  int stride = 1;         ///< Every so many names are written.
  bool numbered = false;  ///< Names are too long to stand under columns, so rows and columns carry numbers.
  bool turned = false;
  bool barBeside = false;
  double rowNames = 0;  ///< The room that they take.
  double columnNames = 0;
  double cell = 0;
  QRectF room;
  Tiling tiling;
  std::vector<QRectF> boxes;
};

MatrixLayout layOutMatrices(const MatrixPlot& plot, const QRectF& area, bool barBeside) {
  const int count = int(plot.names.size());
  const double widthPerSize = widestText(plot.names) / kTextSize + 0.1;
  const double digitsPerSize = textWidth(QString::number(count)) / kTextSize;
  MatrixLayout layout{.barBeside = barBeside};
  const auto arrange = [&](int size, bool turned) {
    const double widest = widthPerSize * size;
    layout.textSize = size;
    layout.turned = turned;
    layout.numbered = turned && widest > 0.26 * area.height();
    layout.rowNames = std::min(widest, 0.36 * area.width()) + (layout.numbered ? (digitsPerSize + 0.85) * size : 0);
    layout.columnNames = (turned ? (layout.numbered ? digitsPerSize * size : widest) : size) + 2 * kNamePadding;
    layout.room = area.adjusted(kLine + layout.rowNames + kNamePadding, 0, barBeside ? -kColourBarHeight - 4 : 0,
                                -kLine - (barBeside ? 0 : kColourBarHeight));
    layout.tiling = {.count = int(plot.panels.size()),
                     .header = plot.panels.front().title.isEmpty() ? 0 : kLine + 2,
                     .footer = layout.columnNames,
                     .gap = kMatrixGap,
                     .mostHeight = kLargestCell * count};
    layout.boxes = tile(layout.room, layout.tiling);
    layout.cell = layout.boxes.front().width() / count;
  };
  arrange(kSmallTextSize, false);
  if (layout.cell >= widthPerSize * kSmallTextSize + kNamePadding && layout.cell >= kLine) return layout;
  for (int size = kSmallTextSize; size >= kLeastTextSize; --size) {
    arrange(size, true);
    if (layout.cell >= size) return layout;
  }
  arrange(kLeastTextSize + 2, true);
  layout.stride = int(std::ceil(1.2 * layout.textSize / layout.cell));
  return layout;
}

void drawMatrixNames(Canvas& canvas, const MatrixPlot& plot, const MatrixLayout& layout, const QRectF& box,
                     bool withRows) {
  const TextStyle style{.size = layout.textSize, .align = Qt::AlignRight};
  const bool bold = layout.numbered;
  const double digits = layout.numbered ? textWidth(QString::number(plot.names.size()) + "   ", style.size) : 0;
  for (std::size_t index = 0; index < plot.names.size(); index += layout.stride) {
    const double along = (double(index) + 0.5) * layout.cell;
    const QString number = QString::number(index + 1);
    const QPointF foot(box.left() + along, box.bottom() + kNamePadding);
    if (layout.turned && !(layout.numbered && layout.cell > digits)) {
      canvas.turnedText(foot, layout.numbered ? number : plot.names[index],
                        {.size = style.size, .bold = bold, .align = Qt::AlignRight});
    } else {
      canvas.text({foot, QSizeF(0, style.size)}, layout.numbered ? number : plot.names[index],
                  {.size = style.size, .bold = bold});
    }
    if (layout.stride > 1) canvas.line({foot.x(), box.bottom()}, foot - QPointF(0, 2), canvas.colours().faint, 0.6);
    if (!withRows) continue;

    const QRectF row(box.left() - kNamePadding - layout.rowNames, box.top() + along - layout.cell / 2, layout.rowNames,
                     layout.cell);
    canvas.fitText(row.adjusted(0, 0, -digits, 0), plot.names[index], style);
    if (layout.numbered) canvas.text(row, number, {.size = style.size, .bold = true, .align = Qt::AlignRight});
    if (layout.stride > 1) {
      canvas.line({box.left() - 2, row.center().y()}, {box.left(), row.center().y()}, canvas.colours().faint, 0.6);
    }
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

  const int size = std::clamp(int(0.55 * cell), kLeastTextSize + 1, kTextSize + 1);
  for (int entry = 0; cell >= 4 && entry < count * count; ++entry) {
    const double value = matrix.values[entry];
    if (value == 0) continue;
    const QColor ink = inkOn(plot.scale.colour(canvas.colours(), value));
    const QPointF centre = cellAt(entry).center();
    if (plot.print && cell >= kLeastTextSize + 1) {
      canvas.cellText(cellAt(entry), plot.print(value), {.size = size, .colour = ink});
    } else if (value < 0 && plot.scale.signedValues) {
      canvas.line(centre - QPointF(0.2 * cell, 0), centre + QPointF(0.2 * cell, 0), ink, 0.8);
    }
  }
}

void drawMatrices(Canvas& canvas, const QRectF& area, const std::shared_ptr<const MatrixPlot>& plot) {
  // The colour bar goes below, as on a page, unless the height is better spent on cells.
  MatrixLayout layout = layOutMatrices(*plot, area, false);
  if (MatrixLayout wide = layOutMatrices(*plot, area, true); wide.cell > 1.04 * layout.cell) layout = std::move(wide);
  const int count = int(plot->names.size());
  QRectF all;
  for (int panel = 0; panel < int(layout.boxes.size()); ++panel) {
    const QRectF& box = layout.boxes[panel];
    all |= box;
    canvas.fitText(above(box, layout.tiling.header), plot->panels[panel].title, {.bold = true});
    drawMatrixCells(canvas, *plot, plot->panels[panel], box);
    drawMatrixNames(canvas, *plot, layout, box, box.left() == layout.boxes.front().left());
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
}

Table matrixTable(const MatrixPlot& plot) {
  std::vector<std::string> names(plot.names.size());
  std::ranges::transform(plot.names, names.begin(), &QString::toStdString);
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
        if (plot.wholeNumbers) {
          cells.emplace_back(std::int64_t(value));
        } else {
          cells.emplace_back(value);
        }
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
                 .aspect = aspect,
                 .draw = [shared](Canvas& canvas, const QRectF& area) { drawMatrices(canvas, area, shared); },
                 .table = [shared] { return matrixTable(*shared); },
                 .height =
                     [=](double width) {
                       const double offered = std::min(tallest, std::max(width / aspect, 170.0 * rows + 110));
                       const MatrixLayout layout = layOutMatrices(*shared, {0, 0, width, offered}, false);
                       return filledHeight(layout.room.size(), layout.tiling) + kLine + kColourBarHeight;
                     }});
}

}  // namespace lbpw::figures
