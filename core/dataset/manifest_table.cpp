#include "core/dataset/manifest_table.hpp"

#include <fmt/ranges.h>

#include <set>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/codecs/folder_walk.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/listed_files.hpp"
#include "core/dataset/numeric_labels.hpp"

namespace lbpw {
namespace {

constexpr std::size_t kNoColumn = ManifestTable::kNone;
constexpr std::string_view kPathHeadings =
    "path paths file files filename filenames filepath filepaths image images imagepath imagename imagefile img "
    "imgpath "
    "video clip fname imageid imgid fileid id name";
constexpr std::string_view kLabelHeadings = "labels class classes classname classlabel labelname category";
constexpr std::string_view kWeakLabelHeadings = "target classid labelid categoryid diagnosis dx";

/// "File name", "file_name" and "FileName" are one heading.
std::string headingKey(const std::string& heading) {
  std::string key = lowerCased(heading);
  std::erase_if(key, [](char letter) { return (letter < 'a' || letter > 'z') && (letter < '0' || letter > '9'); });
  return key;
}

std::size_t labelColumnOf(const TableRow& row) {
  return columnHeaded(row, {"label", kLabelHeadings, kWeakLabelHeadings});
}

/// Titles above the header are dropped. A table may have none, and then gets empty headings.
ManifestTable tableFromHeader(const fs::path& manifest, bool labelled) {
  const std::string text = readTextFile(manifest);
  const auto isUsualHeader = [&](const TableRow& row) {
    return columnHeaded(row, {kPathHeadings}) != kNoColumn && (labelColumnOf(row) != kNoColumn || !labelled);
  };
  const auto isWide = [](const TableRow& row) { return std::ssize(row.cells) - std::ranges::count(row.cells, "") > 1; };
  const auto namesAFile = [](const TableRow& row) {
    return std::ranges::any_of(row.cells, [](const auto& cell) { return hasMediaName(cell); });
  };
  ManifestTable widest;
  std::pair<bool, std::size_t> best;  // A decimal comma also makes two cells, but leaves no name of a file.
  for (const char separator : kCellSeparators) {
    std::vector<TableRow> rows = parseTable(text, separator);
    auto header = std::ranges::find_if(rows, isUsualHeader);
    if (header != rows.end()) return {*header, {header + 1, rows.end()}, separator};
    header = std::ranges::find_if(rows, [&](const TableRow& row) { return isWide(row) || namesAFile(row); });
    if (header == rows.end()) continue;
    const std::pair merit(std::any_of(header, rows.end(), namesAFile), header->cells.size());
    if (merit <= best) continue;
    best = merit;
    widest = namesAFile(*header)
                 ? ManifestTable{{0, std::vector<std::string>(header->cells.size())}, {header, rows.end()}, separator}
                 : ManifestTable{*header, {header + 1, rows.end()}, separator};
  }
  if (!widest.header.cells.empty()) return widest;
  throw Error(
      "{} has no header row with the columns 'path' and 'label'. A manifest starts with a line such as "
      "path,label,group,split (the last two are optional).",
      manifest.string());
}

void refuseRepeatedHeadings(const fs::path& manifest, const TableRow& header) {
  for (const char* name : {"path", "label", "group", "split", "mask"}) {
    if (std::ranges::count(header.cells, name, headingKey) > 1) {
      refuseLine(manifest, header.line, fmt::format("two columns are called '{}'. Rename or remove one.", name));
    }
  }
}

[[noreturn]] void refuseColumns(const fs::path& manifest, const TableRow& header, std::string_view missing) {
  const std::string found = header.line == 0
                                ? fmt::format("It has {} and no header row", countOf(header.cells.size(), "column"))
                                : fmt::format("Its columns are '{}'", fmt::join(header.cells, "', '"));
  throw Error("{} does not say which column holds the {}. {}: head that one '{}'{}.", manifest.string(),
              missing == "path" ? "files" : "labels", found, missing,
              missing == "path" ? "" : ", or name it as the target (--target)");
}

void findRegionColumns(ManifestTable& table) {
  const auto headed = [&](std::string_view names) { return columnHeaded(table.header, {names}); };
  const std::array corners{headed("xmin x1 left"), headed("ymin y1 top"), headed("xmax x2 right"),
                           headed("ymax y2 bottom")};
  const std::array sizes{headed("x left xmin"), headed("y top ymin"), headed("width w"), headed("height h")};
  table.boxByCorners = std::ranges::max(corners) != kNoColumn;
  if (table.boxByCorners || std::ranges::max(sizes) != kNoColumn) table.box = table.boxByCorners ? corners : sizes;
  // A column of this name may also say whether a person wears one.
  const std::size_t mask = headed("mask masks maskpath maskfile maskfilename maskname roi segmentation");
  if (std::ranges::any_of(table.column(mask), [](const std::string& cell) { return hasMediaName(cell); }))
    table.mask = mask;
}

std::vector<std::size_t> unusedColumns(const ManifestTable& table) {
  std::set<std::size_t> used{table.path, table.label, table.group, table.split, table.mask};
  if (table.box) used.insert(table.box->begin(), table.box->end());
  std::vector<std::size_t> unused;
  for (std::size_t index = 0; index < table.header.cells.size(); ++index) {
    const auto isBlank = [&](const TableRow& row) { return row.cell(index).empty(); };
    if (!used.contains(index) && !std::ranges::all_of(table.rows, isBlank)) unused.push_back(index);
  }
  return unused;
}

/// The column that names the most files; of equal ones, that with extensions, and then that with a usual heading.
std::size_t findPathColumn(const fs::path& manifest, const ManifestTable& table, const Job& job) {
  if (const std::size_t proper = columnHeaded(table.header, {"path"}); proper != kNoColumn) return proper;
  constexpr std::size_t kRowsTried = 64;
  constexpr std::size_t kColumnsTried = 16;
  std::size_t chosen = kNoColumn;
  std::tuple<bool, std::size_t, bool> best;
  for (const std::size_t index : unusedColumns(table)) {
    std::vector<std::string> names;
    for (std::size_t row = 0; row < std::min(kRowsTried, table.rows.size()); ++row)
      names.push_back(table.rows[row].cell(index));
    const bool extensions = std::ranges::any_of(names, [](const std::string& name) { return hasMediaName(name); });
    const bool headed = isOneOf(headingKey(table.header.cells[index]), kPathHeadings);
    if (!extensions && (std::get<0>(best) || (!headed && (chosen != kNoColumn || index >= kColumnsTried)))) continue;
    ListedFiles files(manifest, names, job);
    std::set<fs::path> found;
    for (const std::string& name : names) {
      if (const std::optional<fs::path> file = files.find(name)) found.insert(*file);
    }
    if (const std::tuple merit(extensions, found.size(), headed); merit > best) {
      best = merit;
      chosen = index;
    }
  }
  return chosen;
}

std::vector<std::size_t> possibleLabelColumns(const ManifestTable& table) {
  std::vector<std::size_t> columns = unusedColumns(table);
  // Row numbers, as pandas and R write them, and other names of the sample.
  std::erase_if(columns, [&](std::size_t index) {
    const std::string heading = headingKey(table.header.cells[index]);
    return table.header.line > 0 &&
           (table.header.cells[index].empty() || isOneOf(heading, "index unnamed0 id imageid width height"));
  });
  return columns;
}

/// A heading may be typed in another case, and without the unit in brackets that ends it.
std::size_t columnNamed(const fs::path& manifest, const TableRow& header, const std::string& name) {
  using Spelling = std::string (*)(const std::string&);
  const Spelling asItIs = [](const std::string& text) { return text; };
  const Spelling loosely = [](const std::string& text) {
    std::string folded = caseFolded(text);
    std::erase_if(folded, [](char letter) { return letter == ' ' || letter == '_' || letter == '-'; });
    return folded;
  };
  for (const auto& [spelt, unitMarks] : {std::pair(asItIs, ""), std::pair(loosely, ""), std::pair(loosely, "([/")}) {
    const auto found = indicesWhere(header.cells.size(), [&, spelt = spelt, marks = unitMarks](int column) {
      return spelt(header.cells[column].substr(0, header.cells[column].find_first_of(marks))) == spelt(name);
    });
    if (found.size() == 1) return found.front();
    if (found.size() > 1) refuseLine(manifest, header.line, fmt::format("several columns are called '{}'.", name));
  }
  if (header.line == 0) throw Error("{} has no header row, and so no column '{}'.", manifest.string(), name);
  throw Error("{} has no column '{}'. Its columns are '{}'.", manifest.string(), name, fmt::join(header.cells, "', '"));
}

/// The column of labels if it holds numbers, or else the only other one that does.
std::size_t findNumberColumn(const fs::path& manifest, const ManifestTable& table) {
  const auto holdsNumbers = [&](std::size_t index) { return areMostlyNumbers(table.column(index)); };
  if (table.label != kNoColumn && holdsNumbers(table.label)) return table.label;
  const std::vector<std::size_t> others = possibleLabelColumns(table);
  std::vector<std::size_t> columns = filtered(others, holdsNumbers);
  // A label map may yet turn grades into numbers.
  if (columns.empty()) columns = table.label != kNoColumn ? std::vector{table.label} : others;
  if (columns.empty()) columns = unusedColumns(table);
  if (columns.size() == 1) return columns.front();
  if (table.header.line == 0) refuseColumns(manifest, table.header, "label");
  throw Error("{} does not say which column holds the number to predict. Name one of '{}' as the target (--target).",
              manifest.string(), fmt::join(table.header.cells, "', '"));
}

void findLabelsByTheirCells(ManifestTable& table) {
  const std::vector<std::size_t> columns = possibleLabelColumns(table);
  const auto isYesOrNo = [&](std::size_t index) {
    return std::ranges::all_of(table.column(index), [](const std::string& cell) {
      return cell.empty() || isOneOf(lowerCased(cell), "0 1 0.0 1.0 true false");
    });
  };
  if (columns.size() == 1) {
    table.label = columns.front();
  } else if (table.header.line > 0 && std::ranges::all_of(columns, isYesOrNo)) {
    table.classColumns = columns;
  }
}

}  // namespace

std::size_t columnHeaded(const TableRow& row, std::initializer_list<std::string_view> sets) {
  for (const std::string_view names : sets) {
    const auto found =
        std::ranges::find_if(row.cells, [&](const auto& cell) { return isOneOf(headingKey(cell), names); });
    if (found != row.cells.end()) return found - row.cells.begin();
  }
  return kNoColumn;
}

std::vector<std::string> ManifestTable::column(std::size_t index) const {
  return mapped(rows, [&](const TableRow& row) { return row.cell(index); });
}

ManifestTable readManifestTable(const fs::path& manifest, const WantedLabels& wanted, const Job& job) {
  const bool labelled = wanted.kind == WantedLabels::Kind::Classes && wanted.column.empty();
  ManifestTable table = tableFromHeader(manifest, labelled);
  refuseRepeatedHeadings(manifest, table.header);
  std::erase_if(table.rows, [&](const TableRow& row) { return row.cells == table.header.cells; });  // Joined lists.
  if (table.rows.empty()) throw Error("{} has a header but lists no samples.", manifest.string());
  table.label =
      wanted.column.empty() ? labelColumnOf(table.header) : columnNamed(manifest, table.header, wanted.column);
  table.group = columnHeaded(table.header, {"group", "groups"});
  table.split = columnHeaded(table.header, {"split", "subset partition"});
  findRegionColumns(table);
  table.path = findPathColumn(manifest, table, job);
  if (table.path == kNoColumn) refuseColumns(manifest, table.header, "path");
  if (wanted.kind == WantedLabels::Kind::Numbers && wanted.column.empty())
    table.label = findNumberColumn(manifest, table);
  if (labelled && table.label == kNoColumn) findLabelsByTheirCells(table);
  if (labelled && table.label == kNoColumn && table.classColumns.empty())
    refuseColumns(manifest, table.header, "label");
  return table;
}

}  // namespace lbpw
