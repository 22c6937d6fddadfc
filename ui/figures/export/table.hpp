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

/// The numbers behind a figure. Text is UTF-8.
struct Table {
  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> rows;
};

/// A cell as plain text.
std::string shownText(const Cell& cell);
std::string toCsv(const Table& table);
/// A `tabular` with the rules of the booktabs package.
std::string toLatex(const Table& table);
std::string toHtml(const Table& table);
std::string htmlText(std::string_view utf8);

}  // namespace lbpw::figures
