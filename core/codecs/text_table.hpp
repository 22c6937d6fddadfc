#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace lbpw {

/// What spreadsheets put between cells, depending on their language.
constexpr std::string_view kCellSeparators = ",;\t|";

struct TableRow {
  int line = 0;
  std::vector<std::string> cells;  ///< Without the space around them.

  /// Empty beyond the end of the row.
  std::string cell(std::size_t column) const { return column < cells.size() ? cells[column] : std::string(); }
};

/// A UTF-8 or UTF-16 file as UTF-8 without a byte order mark.
std::string readTextFile(const std::filesystem::path& file);

/// The rows of CSV text that are not blank.
std::vector<TableRow> parseTable(std::string_view text, char separator);

/// Throws an Error that names the file and the line.
[[noreturn]] void refuseLine(const std::filesystem::path& file, int line, const std::string& cause);

}  // namespace lbpw
