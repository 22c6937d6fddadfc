#pragma once

#include <array>
#include <optional>

#include "core/codecs/text_table.hpp"
#include "core/dataset/listing.hpp"

namespace lbpw {

/// The rows of a manifest, and which column holds what.
struct ManifestTable {
  static constexpr std::size_t kNone = SIZE_MAX;

  TableRow header;
  std::vector<TableRow> rows;
  char separator = ',';
  std::size_t path = kNone;
  std::size_t label = kNone;
  std::size_t group = kNone;
  std::size_t split = kNone;
  std::size_t mask = kNone;
  std::optional<std::array<std::size_t, 4>> box;  ///< Left, top, and then width and height or right and bottom.
  bool boxByCorners = false;
  std::vector<std::size_t> classColumns;  ///< In place of a label: one column for each class, holding 0 or 1.

  std::vector<std::string> column(std::size_t index) const;
};

/// The first column with a heading from the first of these space-separated sets that has one; or `kNone`. Only a
/// heading's letters and digits count, in lower case.
std::size_t columnHeaded(const TableRow& row, std::initializer_list<std::string_view> sets);

/// Goes by the headings, and where they do not tell, by what the cells hold. Throws, naming the columns, unless one
/// reading fits.
ManifestTable readManifestTable(const std::filesystem::path& manifest, const WantedLabels& wanted, const Job& job);

}  // namespace lbpw
