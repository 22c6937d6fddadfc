#include "ui/figures/export/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "core/base/text.hpp"
#include "ui/figures/draw/wording.hpp"

namespace lbpw::figures {
namespace {

/// How one format writes a line of a table.
struct TableDialect {
  std::string (*escape)(std::string_view);
  int digits;
  std::string_view open;
  std::string_view between;
  std::string_view close;

  std::string cell(const Cell& value) const {
    if (const auto* text = std::get_if<std::string>(&value)) return escape(*text);
    if (const auto* count = std::get_if<std::int64_t>(&value)) return std::to_string(*count);
    if (const auto* real = std::get_if<double>(&value)) return fmt::format("{:.{}g}", *real, digits);
    if (const auto* rounded = std::get_if<Rounded>(&value)) {
      return fmt::format("{:.{}f}", rounded->value, rounded->decimals);
    }
    return {};
  }

  template <class Cells>
  std::string line(const Cells& cells) const {
    std::string text(open);
    for (std::size_t column = 0; column < cells.size(); ++column) {
      if (column > 0) text += between;
      text += cell(cells[column]);
    }
    return text.append(close);
  }

  std::string body(const Table& table) const {
    std::string text;
    for (const auto& row : table.rows) text += line(row);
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

std::string latexText(std::string_view utf8) {
  // Brackets and stars are braced because they would be options of the line break before them.
  static const std::map<char16_t, QString> kSpellings = {{'&', "\\&"},          {'%', "\\%"},
                                                         {'$', "\\$"},          {'#', "\\#"},
                                                         {'_', "\\_"},          {'{', "\\{"},
                                                         {'}', "\\}"},          {'~', "\\textasciitilde{}"},
                                                         {'<', "\\textless{}"}, {'^', "\\textasciicircum{}"},
                                                         {'|', "\\textbar{}"},  {'\\', "\\textbackslash{}"},
                                                         {'[', "{[}"},          {'>', "\\textgreater{}"},
                                                         {'*', "{*}"},          {u'−', "$-$"},
                                                         {u'χ', "$\\chi$"},     {u'γ', "$\\gamma$"},
                                                         {u'σ', "$\\sigma$"},   {u'⅛', "1/8"},
                                                         {u'κ', "$\\kappa$"},   {u'±', "$\\pm$"}};
  return withSubscripts(utf8, "\\textsubscript{", "}", [](const std::string& run) {
    QString escaped;
    for (const QChar letter : textOf(run)) {
      const auto spelling = kSpellings.find(letter.unicode());
      escaped += spelling == kSpellings.end() ? QString(letter) : spelling->second;
    }
    return escaped.toStdString();
  });
}

std::string htmlCellText(std::string_view utf8) { return withSubscripts(utf8, "<sub>", "</sub>", htmlText); }
std::string csvCellText(std::string_view utf8) { return csvText(withSubscripts(utf8, "_{", "}", std::identity())); }

bool isTextColumn(const Table& table, std::size_t column) {
  return std::ranges::any_of(table.rows,
                             [&](const auto& row) { return std::holds_alternative<std::string>(row[column]); });
}

}  // namespace

std::string htmlText(std::string_view utf8) { return textOf(std::string(utf8)).toHtmlEscaped().toStdString(); }

std::string shownText(const Cell& cell) {
  return TableDialect{[](std::string_view text) { return std::string(text); }, 4}.cell(cell);
}

std::string toCsv(const Table& table) {
  const TableDialect csv{csvCellText, 10, "", ",", "\n"};
  return csv.line(table.columns) + csv.body(table);
}

std::string toLatex(const Table& table) {
  const TableDialect latex{latexText, 5, "", " & ", " \\\\\n"};
  std::string alignments;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    alignments += isTextColumn(table, column) ? 'l' : 'r';
  }
  return "% Needs \\usepackage{booktabs}\n\\begin{tabular}{" + alignments + "}\n\\toprule\n" +
         latex.line(table.columns) + "\\midrule\n" + latex.body(table) + "\\bottomrule\n\\end{tabular}\n";
}

std::string toHtml(const Table& table) {
  const TableDialect head{htmlCellText, 5, "<tr><th>", "</th><th>", "</th></tr>\n"};
  const TableDialect html{htmlCellText, 5, "<tr><td>", "</td><td>", "</td></tr>\n"};
  return "<table>\n" + head.line(table.columns) + html.body(table) + "</table>\n";
}

}  // namespace lbpw::figures
