#include "ui/figures/export/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "core/base/lists.hpp"
#include "core/base/text.hpp"
#include "ui/figures/draw/wording.hpp"
#include "ui/figures/export/latex_text.hpp"

namespace lbpw::figures {
namespace {

/// How one format writes a line of a table.
struct TableDialect {
  std::string (*escape)(std::string_view);
  int digits;
  std::string_view open;
  std::string_view between;
  std::string_view close;
  std::string_view openBold;
  std::string_view closeBold;
  std::string (*typeset)(std::string) = [](std::string number) { return number; };

  std::string cell(const Cell& value) const {
    if (const auto* text = std::get_if<std::string>(&value)) return escape(*text);
    if (const auto* count = std::get_if<std::int64_t>(&value)) return typeset(std::to_string(*count));
    if (const auto* real = std::get_if<double>(&value)) return typeset(fmt::format("{:.{}g}", *real, digits));
    if (const auto* rounded = std::get_if<Rounded>(&value)) {
      return typeset(fmt::format("{:.{}f}", rounded->value, rounded->decimals));
    }
    return {};
  }

  template <class Cells>
  std::string line(const Cells& cells, const std::vector<bool>& bold = {}) const {
    std::string text(open);
    for (std::size_t column = 0; column < cells.size(); ++column) {
      if (column > 0) text += between;
      text += column < bold.size() && bold[column] ? fmt::format("{}{}{}", openBold, cell(cells[column]), closeBold)
                                                   : cell(cells[column]);
    }
    return text.append(close);
  }

  std::string body(const Table& table) const {
    const std::vector<std::vector<bool>> bold = table.bestCells();
    std::string text;
    for (std::size_t row = 0; row < table.rows.size(); ++row) text += line(table.rows[row], bold[row]);
    return text;
  }
};

/// Escapes each run of the text, and puts `open` and `close` around those that `subscript` has marked.
template <class Escape>
std::string withSubscripts(std::string_view utf8, std::string_view open, std::string_view close, const Escape& escape) {
  static const std::string kLower = QString(kLowerText).toStdString();
  static const std::string kRaise = QString(kRaiseText).toStdString();
  const std::size_t start = utf8.find(kLower);
  const std::size_t end = utf8.find(kRaise, start);
  if (end == std::string_view::npos) return escape(std::string(utf8));
  return fmt::format("{}{}{}{}{}", escape(std::string(utf8.substr(0, start))), open,
                     escape(std::string(utf8.substr(start + kLower.size(), end - start - kLower.size()))), close,
                     withSubscripts(utf8.substr(end + kRaise.size()), open, close, escape));
}

/// In a cell's text, where its second line starts.
constexpr char kSecondLine = '\x01';

std::string latexCellText(std::string_view utf8) {
  const std::size_t at = utf8.find(kSecondLine);
  if (at == std::string_view::npos || at == 0) return withSubscripts(utf8, "\\textsubscript{", "}", latexText);
  return "\\shortstack{" + latexCellText(utf8.substr(0, at - 1)) + "\\\\" + latexCellText(utf8.substr(at + 1)) + '}';
}

/// Breaks long text before its bracket, or else at the space nearest to its middle.
void breakInTwo(std::string& text) {
  constexpr qsizetype kLongestUnbroken = 8;
  const QString whole = QString::fromStdString(text);
  if (whole.size() <= kLongestUnbroken || whole.contains(kLowerText) || whole.contains(u'±')) return;
  std::size_t space = text.find(" (");
  for (std::size_t step = 0; space == std::string::npos && step < text.size() / 2; ++step) {
    for (const std::size_t place : {text.size() / 2 + step, text.size() / 2 - step})
      space = text[place] == ' ' ? place : space;
  }
  if (space != std::string::npos) text.insert(space + 1, 1, kSecondLine);
}

Table inTwoLines(Table table) {
  for (std::size_t column = 1; column < table.columns.size(); ++column) {
    breakInTwo(table.columns[column]);
    for (std::vector<Cell>& row : table.rows) {
      if (auto* text = std::get_if<std::string>(&row[column])) breakInTwo(*text);
    }
  }
  return table;
}

/// About how wide it is set.
qsizetype lettersAcross(const Table& table) {
  qsizetype letters = 0;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    std::vector<Cell> cells = mapped(table.rows, [&](const auto& row) { return row[column]; });
    cells.emplace_back(table.columns[column]);
    qsizetype widest = 0;
    for (const Cell& cell : cells) {
      for (const QString& line : QString::fromStdString(shownText(cell)).split(kSecondLine))
        widest = std::max(widest, line.size());
    }
    letters += widest + 2;
  }
  return letters;
}

std::string htmlCellText(std::string_view utf8) { return withSubscripts(utf8, "<sub>", "</sub>", htmlText); }
std::string csvCellText(std::string_view utf8) { return csvText(withSubscripts(utf8, "_{", "}", std::identity())); }

/// Of "88.3 ± 6.0", the first.
std::optional<double> leadingNumber(const Cell& cell) {
  bool valid = false;
  const double value = QString::fromStdString(shownText(cell)).replace(u'−', '-').section(' ', 0, 0).toDouble(&valid);
  return valid ? std::optional(value) : std::nullopt;
}

/// The places of the best among `cells`.
std::vector<int> bestAmong(const std::vector<Cell>& cells, Best which) {
  const auto values = mapped(cells, leadingNumber);
  const auto known = filtered(values, [](const std::optional<double>& value) { return value.has_value(); });
  if (known.empty()) return {};
  const auto ends = std::ranges::minmax(known);
  const std::optional<double> wanted = which == Best::Highest ? ends.max : ends.min;
  return indicesWhere(values.size(), [&](int place) { return ends.min != ends.max && values[place] == wanted; });
}

}  // namespace

std::vector<std::vector<bool>> Table::bestCells() const {
  std::vector marks(rows.size(), std::vector<bool>(columns.size()));
  for (std::size_t column = 0; column < best.size(); ++column) {
    if (best[column] == Best::None) continue;
    for (const int row : bestAmong(mapped(rows, [&](const auto& cells) { return cells[column]; }), best[column]))
      marks[row][column] = true;
  }
  for (std::size_t row = 0; bestInRow != Best::None && row < rows.size(); ++row) {
    for (const int place : bestAmong({rows[row].begin() + 1, rows[row].end()}, bestInRow)) marks[row][place + 1] = true;
  }
  return marks;
}

bool isTextColumn(const Table& table, std::size_t column) {
  return std::ranges::any_of(table.rows, [&](const auto& row) {
    const auto* text = std::get_if<std::string>(&row[column]);
    return text && (column == 0 || (!text->empty() && !text->starts_with('<') && !leadingNumber(*text)));
  });
}

std::string htmlText(std::string_view utf8) { return textOf(std::string(utf8)).toHtmlEscaped().toStdString(); }

std::string shownText(const Cell& cell) {
  return TableDialect{[](std::string_view text) { return std::string(text); }, 4}.cell(cell);
}

std::string toCsv(const Table& table) {
  const TableDialect csv{csvCellText, 10, "", ",", "\n"};
  return csv.line(table.columns) + csv.body(table);
}

std::string toLatex(const Table& table) {
  // What fits across an article's page in ordinary type, and in small type.
  constexpr qsizetype kOrdinaryLetters = 64;
  constexpr qsizetype kSmallLetters = 82;
  const TableDialect latex{latexCellText, 5, "", " & ", " \\\\\n", "\\textbf{", "}", latexNumber};
  const Table set = lettersAcross(table) > kSmallLetters ? inTwoLines(table) : table;
  std::string alignments;
  for (std::size_t column = 0; column < table.columns.size(); ++column)
    alignments += isTextColumn(table, column) ? 'l' : 'r';
  std::string tabular = "\\begin{tabular}{" + alignments + "}\n\\toprule\n" + latex.line(set.columns) + "\\midrule\n" +
                        latex.body(set) + "\\bottomrule\n\\end{tabular}";
  if (lettersAcross(table) > kOrdinaryLetters) {
    tabular = fmt::format("{{\\{}\\setlength{{\\tabcolsep}}{{3pt}}%\n{}}}",
                          lettersAcross(set) > kSmallLetters ? "scriptsize" : "footnotesize", tabular);
  }
  return "% Needs \\usepackage{booktabs}\n" + tabular + "\n";
}

std::string toHtml(const Table& table) {
  const TableDialect head{htmlCellText, 5, "<tr><th>", "</th><th>", "</th></tr>\n"};
  const TableDialect html{htmlCellText, 5, "<tr><td>", "</td><td>", "</td></tr>\n", "<b>", "</b>"};
  return "<table>\n" + head.line(table.columns) + html.body(table) + "</table>\n";
}

}  // namespace lbpw::figures
