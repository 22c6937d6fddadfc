#include "core/dataset/labels/class_names.hpp"

#include <fmt/format.h>

#include <cmath>
#include <regex>
#include <set>

#include "core/base/atomic_file.hpp"
#include "core/base/text.hpp"
#include "core/codecs/names.hpp"
#include "core/codecs/text_table.hpp"
#include "core/dataset/manifest_table.hpp"

namespace lbpw {
namespace {

constexpr std::string_view kNameHeadings = "name names classname labelname title";
constexpr std::string_view kClassHeadings = "class classes label category";
constexpr std::string_view kValueHeadings = "value pixelvalue pixel grey gray";
constexpr std::string_view kIndexHeadings = "id index classid labelid code";

std::optional<int> valueInCell(const std::string& cell) {
  const double number = numberIn<double>(cell).value_or(NAN);
  return std::abs(number) < 1e9 && number == std::floor(number) ? std::optional(int(number)) : std::nullopt;
}

/// "#ff8000", or three numbers as in "255,128,0" and "(255, 128, 0)".
std::optional<std::uint32_t> colourInCell(const std::string& cell) {
  static const std::regex colour(R"(#([0-9a-f]{6})|(?:rgb)?[(\[]?(\d{1,3})[, ]+(\d{1,3})[, ]+(\d{1,3})[)\]]?)");
  const std::string text = lowerCased(cell.substr(0, 32));
  std::smatch match;
  if (!std::regex_match(text, match, colour)) return std::nullopt;
  if (match[1].matched) return std::uint32_t(std::stoi(match[1], nullptr, 16));
  const int red = std::stoi(match[2]);
  const int green = std::stoi(match[3]);
  const int blue = std::stoi(match[4]);
  return (red | green | blue) > 255 ? std::nullopt : std::optional<std::uint32_t>(red << 16 | green << 8 | blue);
}

bool isKeyCell(const std::string& cell) { return valueInCell(cell) || colourInCell(cell); }

/// A spreadsheet's error, such as #REF! or #N/A, starts as a comment does.
bool isCommentRow(const TableRow& row) {
  const std::string first = row.cell(0);
  const bool error =
      first == "#N/A" || (first.find(' ') == std::string::npos && (first.ends_with('!') || first.ends_with('?')));
  return first.starts_with('#') && !isKeyCell(first) && !error;
}

bool isNamingRow(const TableRow& row) {
  return std::ranges::any_of(row.cells, isKeyCell) && std::ssize(row.cells) - std::ranges::count(row.cells, "") > 1;
}

/// The rows under the separator that gives most of them a key and a name.
std::vector<TableRow> classRows(const std::filesystem::path& file) {
  const std::string text = readTextFile(file);
  std::vector<TableRow> best;
  std::ptrdiff_t most = -1;
  for (const char separator : file.extension() == ".txt" ? std::string_view(":\t ") : kCellSeparators) {
    std::vector<TableRow> rows = parseTable(text, separator);
    std::erase_if(rows, isCommentRow);
    const auto count = std::ranges::count_if(rows, isNamingRow);
    if (count > most) best = std::move(rows);
    most = std::max(most, count);
  }
  return best;
}

/// Goes by the headings, and where they do not tell, by what the first row holds.
struct ClassColumns {
  std::size_t name = ManifestTable::kNone;
  std::vector<std::size_t> keys;   ///< Each holds a value or a colour.
  std::vector<std::size_t> bands;  ///< Red, green and blue, or none.

  ClassColumns(const TableRow& header, const TableRow& first) {
    const auto isText = [&](std::size_t column) {
      return !first.cell(column).empty() && !isKeyCell(first.cell(column));
    };
    name = columnHeaded(header, {kNameHeadings});
    if (const std::size_t other = columnHeaded(header, {kClassHeadings}); name == ManifestTable::kNone && isText(other))
      name = other;
    for (std::size_t column = 0; column < first.cells.size(); ++column) {
      if (name == ManifestTable::kNone && isText(column)) name = column;
      if (column != name && isKeyCell(first.cells[column])) keys.push_back(column);
    }
    bands = {columnHeaded(header, {"r red"}), columnHeaded(header, {"g green"}), columnHeaded(header, {"b blue"})};
    if (header.cells.empty() && keys.size() >= 3) bands.assign(keys.end() - 3, keys.end());
    if (std::ranges::max(bands) == ManifestTable::kNone) bands.clear();
    const std::size_t alpha = columnHeaded(header, {"a alpha"});
    std::erase_if(keys, [&](std::size_t column) { return column == alpha || std::ranges::count(bands, column) > 0; });
    // The headed value comes before row numbers, and a number may be a name.
    const std::size_t value = columnHeaded(header, {kValueHeadings, kIndexHeadings});
    std::ranges::stable_sort(
        keys, {}, [&](std::size_t column) { return std::pair(column != value, header.cell(column).empty()); });
    if (name != ManifestTable::kNone || keys.empty() || colourInCell(first.cell(keys.back()))) return;
    name = keys.back();
    keys.pop_back();
  }
};

}  // namespace

bool namesClasses(const std::filesystem::path& file) {
  return isOneOf(lowerCased(file.filename().string()),
                 "classes.csv _classes.csv class_dict.csv labelmap.txt label_colors.txt class_names.txt");
}

std::vector<ClassName> readClassNames(const std::filesystem::path& file) {
  std::vector<ClassName> names;
  const std::vector<TableRow> rows = classRows(file);
  auto row = std::ranges::find_if(rows, isNamingRow);
  if (file.filename() == "class_names.txt") {  // LabelMe's has a name a line.
    for (const TableRow& line : parseTable(readTextFile(file), '\t')) {
      if (line.cell(0) == kIgnoredClass) continue;
      names.push_back({line.cell(0) == "_background_" ? kBackgroundClass : line.cell(0), int(names.size())});
    }
    return names;
  }
  constexpr const char* kNeeds = "Each row needs a name, and a value or a colour like #ff8000.";
  const auto header = std::ranges::find_if(rows, [](const TableRow& one) {
    return !isNamingRow(one) && std::ssize(one.cells) - std::ranges::count(one.cells, "") > 1 &&
           columnHeaded(one, {kNameHeadings, kClassHeadings, kValueHeadings, "r red"}) != ManifestTable::kNone;
  });
  if (header != rows.end()) row = std::find_if(header, rows.end(), isNamingRow);
  if (row == rows.end()) refuseLine(file, 1, kNeeds);
  const ClassColumns columns(header == rows.end() ? TableRow() : *header, *row);
  if (header != rows.end()) row = header + 1;
  std::set<std::string> keys;
  for (; row != rows.end(); ++row) {
    if (header != rows.end() && row->cells == header->cells) continue;
    ClassName& one = names.emplace_back(ClassName{row->cell(columns.name)});
    for (const std::size_t column : columns.keys) {
      if (!one.value) one.value = valueInCell(row->cell(column));
      if (!one.colour) one.colour = colourInCell(row->cell(column));
    }
    const auto band = [&](std::size_t index) { return valueInCell(row->cell(columns.bands[index])).value_or(-1); };
    if (!columns.bands.empty()) one.colour = colourInCell(fmt::format("{},{},{}", band(0), band(1), band(2)));
    if (one.name.empty() || (!one.value && !one.colour)) refuseLine(file, row->line, kNeeds);
    for (const std::size_t column : columns.keys) {
      if (const std::string cell = row->cell(column); !cell.empty() && !isKeyCell(cell))
        refuseLine(file, row->line, fmt::format("{} is neither a value nor a colour.", cell));
    }
    const std::string key = keyInMask({{}, one.value.value_or(0), one.colour.value_or(0)},
                                      one.value ? MaskCoding::Values : MaskCoding::Colours);
    if (!keys.insert(key).second) refuseLine(file, row->line, key + " is named twice.");
  }
  return names;
}

void writeClassNames(const std::filesystem::path& file, const ClassLegend& legend) {
  std::string text = legend.coding == MaskCoding::Colours ? "colour,name\n" : "value,name\n";
  for (const PixelClass& one : legend.classes)
    text += fmt::format("{},{}\n", keyInMask(one, legend.coding), csvText(one.name));
  writeAtomically(file, text);
}

std::string keyInMask(const PixelClass& one, MaskCoding coding) {
  return coding == MaskCoding::Colours ? fmt::format("#{:06x}", one.colour) : std::to_string(one.value);
}

}  // namespace lbpw
