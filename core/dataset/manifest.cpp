#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "core/base/error.hpp"
#include "core/dataset/listing.hpp"
#include "core/io/names.hpp"
#include "core/io/text_table.hpp"

namespace lbpw {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kNoColumn = SIZE_MAX;

struct ManifestColumns {
  std::size_t path = kNoColumn;
  std::size_t label = kNoColumn;
  std::size_t group = kNoColumn;
  std::size_t split = kNoColumn;
};

/// "File name", "file_name" and "FileName" are one heading.
std::string headingKey(const std::string& heading) {
  std::string key = lowerCased(heading);
  std::erase_if(key, [](char letter) { return letter < 'a' || letter > 'z'; });
  return key;
}

/// The column with the proper name, or else the first with another usual name.
std::size_t columnHeaded(const TableRow& row, std::string_view proper, std::string_view others) {
  for (const std::string_view names : {proper, others}) {
    const auto found =
        std::ranges::find_if(row.cells, [&](const auto& cell) { return isOneOf(headingKey(cell), names); });
    if (found != row.cells.end()) return found - row.cells.begin();
  }
  return kNoColumn;
}

ManifestColumns columnsOf(const TableRow& row) {
  return {columnHeaded(row, "path", "paths file filename filepath image imagepath imagename video clip"),
          columnHeaded(row, "label", "labels class classname category"), columnHeaded(row, "group", "groups"),
          columnHeaded(row, "split", "subset partition")};
}

/// The header row and all below it, under whichever separator makes a header appear. Titles above it are dropped.
std::vector<TableRow> rowsFromHeader(const fs::path& manifest, bool labelled) {
  const std::string text = readTextFile(manifest);
  for (const char separator : kCellSeparators) {
    std::vector<TableRow> rows = parseTable(text, separator);
    const auto header = std::ranges::find_if(rows, [&](const TableRow& row) {
      const ManifestColumns columns = columnsOf(row);
      return columns.path != kNoColumn && (columns.label != kNoColumn || !labelled);
    });
    rows.erase(rows.begin(), header);
    if (!rows.empty()) return rows;
  }
  throw Error(
      fmt::format("{} has no header row with the columns 'path' and 'label'. A manifest starts with a line such as "
                  "path,label,group,split (the last two are optional).",
                  manifest.string()));
}

void refuseRepeatedHeadings(const fs::path& manifest, const TableRow& header) {
  for (const char* name : {"path", "label", "group", "split"}) {
    if (std::ranges::count(header.cells, name, headingKey) > 1) {
      refuseLine(manifest, header.line, fmt::format("two columns are called '{}'. Rename or remove one.", name));
    }
  }
}

void refuseMisalignedRow(const fs::path& manifest, const TableRow& row, const TableRow& header,
                         const ManifestColumns& columns) {
  for (std::size_t column = header.cells.size(); column < row.cells.size(); ++column) {
    if (row.cells[column].empty()) continue;
    refuseLine(manifest, row.line,
               "there are more cells than headings. Put quotes round a cell that holds the separator.");
  }
  for (const std::size_t column : {columns.path, columns.label, columns.group, columns.split}) {
    if (row.cell(column).find_first_of("\r\n") == std::string::npos) continue;
    refuseLine(manifest, row.line, "a cell runs over several lines. Look for a quote that is not closed.");
  }
}

/// A manifest may have been written on Windows, or for files that came from macOS.
fs::path locateListedFile(const fs::path& manifest, std::string name) {
  while (name.size() > 1 && name.ends_with('/')) name.pop_back();
  std::string slashed = name;
  std::ranges::replace(slashed, '\\', '/');
  const auto located = [&](const fs::path& listed) {
    fs::path path = manifest.parent_path();
    for (const fs::path& part : listed) {
      if (part != ".") path /= part;
    }
    return path;
  };
  std::error_code ignored;
  for (const std::string& spelling :
       {name, slashed, withAccents(slashed, Accents::Composed), withAccents(slashed, Accents::Decomposed)}) {
    if (fs::exists(located(spelling), ignored)) return located(spelling);
  }
  return located(slashed);
}

}  // namespace

Listing listManifest(const fs::path& manifest, bool labelled, const Job& job) {
  const std::vector<TableRow> rows = rowsFromHeader(manifest, labelled);
  const TableRow& header = rows.front();
  refuseRepeatedHeadings(manifest, header);
  const ManifestColumns columns = columnsOf(header);
  Listing listing;
  for (const TableRow& row : std::span(rows).subspan(1)) {
    job.throwIfCancelled();
    if (row.cells == header.cells) continue;  // Two manifests were joined.
    const std::string name = row.cell(columns.path);
    const std::string label = row.cell(columns.label);
    const fs::path path = locateListedFile(manifest, name);
    std::error_code ignored;
    if (row.cells.front().starts_with('#') && (name.empty() || !fs::exists(path, ignored))) continue;
    refuseMisalignedRow(manifest, row, header, columns);
    if (name.empty()) {
      listing.skipped.push_back({manifest, fmt::format("Line {} has no path.", row.line)});
    } else if (labelled && label.empty()) {
      listing.skipped.push_back({path, fmt::format("Line {} of the manifest gives no label.", row.line)});
    } else if (!fs::exists(path, ignored)) {
      listing.skipped.push_back({path, fmt::format("The file on line {} of the manifest does not exist.", row.line)});
    } else {
      const std::string split = row.cell(columns.split);
      const std::optional<SplitPart> part = split.empty() ? SplitPart::None : splitPartNamed(split);
      if (!part) refuseLine(manifest, row.line, fmt::format("the split is '{}'. Use train, test or val.", split));
      listing.entries.push_back({path, label, row.cell(columns.group), part.value_or(SplitPart::None)});
    }
  }
  return listing;
}

}  // namespace lbpw
