#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace lbpw::figures {

/// A measurement that is printed with so many decimals.
struct Rounded {
  double value = 0;
  int decimals = 1;
};

/// Nothing, text, a count or a measurement.
using Cell = std::variant<std::monostate, std::string, std::int64_t, double, Rounded>;

inline Cell cellOf(const std::optional<double>& value) { return value ? Cell(*value) : Cell(); }

enum class Best { None, Highest, Lowest };

/// The numbers behind a figure. Text is UTF-8.
struct Table {
  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> rows;
  std::vector<Best> best;       ///< Of the first so many columns: which value is printed in bold.
  Best bestInRow = Best::None;  ///< The same, where the methods are columns.

  void markBest(std::size_t column, Best which) {
    best.resize(columns.size());
    best.at(column) = which;
  }
  /// For each row and column. Values are compared as printed, and text by the number that it starts with. Where all are
  /// equal, none is best.
  std::vector<std::vector<bool>> bestCells() const;
};

/// The others are aligned to the right.
bool isTextColumn(const Table& table, std::size_t column);
/// A cell as plain text.
std::string shownText(const Cell& cell);
std::string toCsv(const Table& table);
/// A `tabular` that compiles under every engine with the booktabs package alone.
std::string toLatex(const Table& table);
std::string toHtml(const Table& table);
std::string htmlText(std::string_view utf8);

}  // namespace lbpw::figures
