#include "app/lbpw/output/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/base/text.hpp"

namespace lbpw::cli {
namespace {

/// In terminal columns, which fmt knows from how much it pads.
std::size_t shownWidth(const std::string& text) {
  return 2 * text.size() - fmt::formatted_size("{:<{}}", text, text.size());
}

bool readsAsNumber(const std::string& cell) { return cell.find_first_not_of("0123456789.%-−±e ") == std::string::npos; }

}  // namespace

std::string TextTable::text() const {
  std::vector<std::string> lines(rows_.size());
  for (std::size_t column = 0; column < rows_.front().size(); ++column) {
    std::size_t width = 0;
    bool numbers = true;
    for (std::size_t row = 1; row < rows_.size(); ++row) {
      width = std::max(width, shownWidth(rows_[row][column]));
      numbers = numbers && readsAsNumber(rows_[row][column]);
    }
    if (width == 0) continue;
    width = std::max(width, shownWidth(rows_.front()[column]));
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      const std::string& cell = rows_[row][column];
      lines[row] += numbers ? fmt::format("{:>{}}  ", cell, width) : fmt::format("{:<{}}  ", cell, width);
    }
  }
  std::string table;
  for (const std::string& line : lines) table += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  return table;
}

std::string wrapped(std::string_view text, int indent) {
  constexpr std::size_t kLineWidth = 100;
  std::string lines;
  std::string line;
  const auto endLine = [&] { lines += std::string(indent, ' ') + std::exchange(line, {}) + "\n"; };
  for (const std::string& word : splitAt(text, ' ')) {
    if (!line.empty() && indent + shownWidth(line) + shownWidth(word) >= kLineWidth) endLine();
    line += (line.empty() ? "" : " ") + word;
  }
  endLine();
  return lines;
}

}  // namespace lbpw::cli
