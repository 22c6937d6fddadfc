

#include "core/base/error.hpp"
#include "core/codecs/names.hpp"
#include "core/codecs/text_table.hpp"
#include "core/dataset/listing.hpp"

namespace lbpw {
namespace {

bool isOldNameHeading(const std::string& cell) {
  const std::string heading = lowerCased(cell);
  return isOneOf(heading.substr(0, heading.find_first_of(" _-")), "from old original source class label name folder");
}

/// Puts the old names first and the new names second, wherever the table lies in the sheet.
void alignLabelMapColumns(std::vector<TableRow>& rows) {
  std::size_t from = SIZE_MAX;
  for (const TableRow& row : rows) {
    from = std::min<std::size_t>(from, std::ranges::find_if_not(row.cells, &std::string::empty) - row.cells.begin());
  }
  std::size_t to = from + 1;
  for (const TableRow& row : rows) {
    const auto column = [&](const char* name) -> std::size_t {
      return std::ranges::find(row.cells, name, lowerCased) - row.cells.begin();
    };
    if (std::max(column("from"), column("to")) == row.cells.size()) continue;
    from = column("from");
    to = column("to");
    break;
  }
  for (TableRow& row : rows) {
    std::vector<std::string> cells{spellingKey(row.cell(from))};
    if (to < row.cells.size()) cells.push_back(row.cells[to]);
    row.cells = std::move(cells);
  }
}

/// Drops the header and all above it; where there is no header, only the first rows that have a single cell.
std::vector<TableRow> withoutTitles(std::vector<TableRow> rows, const std::set<std::string>& classes) {
  const auto known = std::ranges::find_if(rows, [&](const TableRow& row) { return classes.contains(row.cell(0)); });
  const auto header = std::find_if(
      rows.begin(), known, [](const TableRow& row) { return isOldNameHeading(row.cell(0)) && !row.cell(1).empty(); });
  const auto isPair = [](const TableRow& row) { return row.cells.size() > 1 && row.cell(0) != "sep="; };
  rows.erase(rows.begin(), header != known ? header + 1 : std::find_if(rows.begin(), known, isPair));
  return rows;
}

/// The map's rows under the separator that makes most of them start with a class.
std::vector<TableRow> labelMapRows(const std::filesystem::path& map, const std::set<std::string>& classes) {
  const std::string text = readTextFile(map);
  std::vector<TableRow> best;
  std::ptrdiff_t mostKnown = 0;
  for (const char separator : kCellSeparators) {
    std::vector<TableRow> rows = parseTable(text, separator);
    alignLabelMapColumns(rows);
    const auto known = std::ranges::count_if(rows, [&](const TableRow& row) { return classes.contains(row.cell(0)); });
    if (known > mostKnown) best = std::move(rows);
    mostKnown = std::max(mostKnown, known);
  }
  if (mostKnown > 0) return withoutTitles(std::move(best), classes);
  throw Error(
      "The label map {} names none of the classes ({}). Its two columns, from and to, hold a class and its new name.",
      map.string(), someNames({classes.begin(), classes.end()}));
}

}  // namespace

void applyLabelMap(Listing& listing, const std::filesystem::path& map) {
  listing.labelFiles.push_back(map);
  std::set<std::string> classes;
  for (const Listing::Entry& entry : listing.entries) classes.insert(spellingKey(entry.label));
  std::map<std::string, std::string> newNames;
  std::vector<std::string> unknown;
  for (const TableRow& row : labelMapRows(map, classes)) {
    const std::string from = row.cell(0);
    const std::string to = row.cell(1);
    if (!classes.contains(from)) {
      if (!from.starts_with('#') && from != "from") unknown.push_back(from);
      continue;
    }
    if (row.cells.size() < 2) {
      refuseLine(map, row.line, fmt::format("'{0}' has no new name. To leave the class out, write '{0},'.", from));
    }
    if (to.find_first_of("\r\n") != std::string::npos) refuseLine(map, row.line, "a quote is not closed.");
    if (const std::string& earlier = newNames.emplace(from, to).first->second; earlier != to) {
      refuseLine(map, row.line, fmt::format("'{}' becomes '{}' here but '{}' further up.", from, to, earlier));
    }
  }
  if (!unknown.empty()) {
    listing.warnings.push_back(fmt::format("The label map names classes that the data lacks: {}.", someNames(unknown)));
  }
  std::vector<std::string> dropped;
  for (const auto& [from, to] : newNames) {
    if (to.empty()) dropped.push_back(from);
  }
  if (!dropped.empty()) listing.warnings.push_back(fmt::format("The label map leaves out {}.", someNames(dropped)));
  for (Listing::Entry& entry : listing.entries) {
    const auto found = newNames.find(spellingKey(entry.label));
    if (found != newNames.end()) entry.label = found->second;
  }
  std::erase_if(listing.entries, [](const Listing::Entry& entry) { return entry.label.empty(); });
  if (listing.entries.empty()) throw Error("The label map {} leaves out every class.", map.string());
}

}  // namespace lbpw
