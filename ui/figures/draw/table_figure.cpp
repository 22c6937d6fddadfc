#include "ui/figures/draw/table_figure.hpp"

#include <algorithm>

#include "core/base/lists.hpp"
#include "ui/figures/draw/canvas.hpp"
#include "ui/figures/draw/look.hpp"
#include "ui/figures/draw/wording.hpp"

namespace lbpw::figures {
namespace {

constexpr double kTableGap = 12;

/// A table as the user wants it, in columns that share a width.
struct TableLayout {
  Table table;
  std::vector<std::vector<QString>> lines;  ///< The headings, then the rows.
  std::vector<double> widths;
  std::vector<double> heights;

  TableLayout(const Table& whole, double width)
      : table(look().shape ? styledTable(whole, *look().styling, *look().shape) : whole), widths(table.columns.size()) {
    const auto text = [](const Cell& cell) {
      const QString shown = QString::fromStdString(shownText(cell));
      return shown.contains(kLowerText) ? shown : textOf(shownText(cell));
    };
    lines.push_back(mapped(table.columns, text));
    for (const auto& row : table.rows) lines.push_back(mapped(row, text));
    for (const auto& line : lines) {
      for (std::size_t column = 0; column < widths.size(); ++column)
        widths[column] = std::max(widths[column], textWidth(line[column], kTextSize, true) + 2);
    }
    // The widest columns give way first, and wrap.
    const double room = width - kTableGap * double(widths.size() - 1);
    for (double most = std::ranges::max(widths); totalOf(widths) > room && most > 1; most *= 0.97) {
      for (double& own : widths) own = std::min(own, most);
    }
    for (const auto& line : lines) {
      qsizetype count = 1;
      for (std::size_t column = 0; column < widths.size(); ++column)
        count = std::max(count, wrapText(line[column], widths[column], 3, kTextSize, true).size());
      heights.push_back(kLine * double(count) + 6);
    }
  }
};

void drawTable(Canvas& canvas, const QRectF& area, const Table& whole) {
  if (Inventory* inventory = look().inventory) {
    for (const auto& row : whole.rows) inventory->rows << textOf(shownText(row.front()));
    for (const std::string& column : whole.columns) inventory->series << textOf(column);
    inventory->series.removeAll(textOf(whole.columns.front()));
  }
  const auto [table, lines, widths, heights] = TableLayout(whole, area.width());
  const std::vector<std::vector<bool>> best = table.bestCells();
  const double gaps = double(std::max<std::size_t>(widths.size() - 1, 1));
  const double gap = std::clamp((area.width() - totalOf(widths)) / gaps, 0.0, 4 * kTableGap);
  const double width = totalOf(widths) + gap * gaps;
  const double left = area.center().x() - width / 2;
  double top = area.top() + std::max(1.0, (area.height() - totalOf(heights)) / 2);
  const auto rule = [&](double thickness) {
    canvas.line({left, top}, {left + width, top}, canvas.colours().text, thickness);
  };
  rule(1.1);
  for (std::size_t line = 0; line < lines.size(); ++line) {
    if (top + heights[line] > area.bottom()) return noteCramped(int(lines.size() - line));
    double x = left;
    for (std::size_t column = 0; column < widths.size(); x += widths[column++] + gap) {
      canvas.fitText({x, top, widths[column], heights[line]}, lines[line][column],
                     {.bold = line > 0 && best[line - 1][column],
                      .align = Qt::AlignVCenter | (isTextColumn(table, column) ? Qt::AlignLeft : Qt::AlignRight)});
    }
    top += heights[line];
    if (line == 0) rule(0.6);
  }
  rule(1.1);
}

}  // namespace

Figure tableFigure(const std::string& id, const QString& title, const Table& table) {
  if (table.rows.empty()) return {};
  const auto shared = std::make_shared<const Table>(table);
  return Figure({.id = id,
                 .title = title,
                 .draw = [shared](Canvas& canvas, const QRectF& area) { drawTable(canvas, area, *shared); },
                 .table = [shared] { return *shared; },
                 .height = [shared](double width) { return totalOf(TableLayout(*shared, width - 8).heights) + 12; },
                 .isTable = true});
}

Figure listingFigure(const std::string& id, const QString& title, const QString& summary,
                     std::function<std::string()> csv) {
  return Figure({.id = id,
                 .title = title,
                 .aspect = 4,
                 .draw = [summary](Canvas& canvas, const QRectF& area) { canvas.fitText(area, summary); },
                 .table = [] { return Table(); },
                 .listing = std::move(csv)});
}

}  // namespace lbpw::figures
