#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/number_text.hpp"

namespace lbpw::cli {

/// Columns padded to their widest cell. A column of numbers is aligned right, and one without any text is left out.
class TextTable {
 public:
  explicit TextTable(std::vector<std::string> headings) : rows_{std::move(headings)} {}

  void add(std::vector<std::string> row) { rows_.push_back(std::move(row)); }
  std::string text() const;

 private:
  std::vector<std::vector<std::string>> rows_;
};

/// Broken at spaces into lines that fit a terminal, each after `indent` spaces.
std::string wrapped(std::string_view text, int indent);

}  // namespace lbpw::cli
