
#include <fmt/format.h>

#include <cmath>

#include "core/codecs/names.hpp"
#include "core/dataset/listed_files.hpp"
#include "core/dataset/listing.hpp"
#include "core/dataset/manifest_table.hpp"
#include "core/image/picture.hpp"

namespace lbpw {
namespace {

/// The cell, or nothing where R, pandas, a spreadsheet or a database has written that the value is missing.
std::string valueIn(const TableRow& row, std::size_t column) {
  std::string cell = row.cell(column);
  return isOneOf(cell, "NA N/A n/a #N/A <NA> NaN nan NULL null \\N") ? std::string() : cell;
}

struct ManifestReader {
  const fs::path& manifest;
  const WantedLabels& wanted;
  const Job& job;
  ManifestTable table = readManifestTable(manifest, wanted, job);
  ListedFiles files{manifest, table.column(table.path), job};
  ListedFiles masks{manifest, table.column(table.mask), job};
  Listing listing;
  int hintsLeft = 20;

  void readRow(const TableRow& row) {
    const std::string name = row.cell(table.path);
    const std::optional<fs::path> path = files.find(name);
    if (row.cells.front().starts_with('#') && !path) return;
    refuseMisaligned(row);
    const std::vector<std::string> labels = labelsIn(row);
    const std::string maskName = valueIn(row, table.mask);
    const std::optional<fs::path> mask = maskName.empty() ? fs::path() : masks.find(maskName);
    const auto skip = [&](std::string reason) {
      listing.skipped.push_back({name.empty() ? manifest : path.value_or(files.asWritten(name)), std::move(reason)});
    };
    if (name.empty()) return skip(fmt::format("Line {} has no path.", row.line));
    if (wanted.kind != WantedLabels::Kind::Optional && labels.empty()) {
      return skip(fmt::format("Line {} of the manifest gives no {}.", row.line,
                              wanted.kind == WantedLabels::Kind::Numbers ? "value" : "label"));
    }
    if (labels.size() > 1)
      return skip(fmt::format("Line {} of the manifest gives several labels: {}.", row.line, someNames(labels)));
    if (!path)
      return skip(fmt::format("The file on line {} of the manifest does not exist.{}", row.line, hint(files, name)));
    if (!mask) return skip(fmt::format("Its mask {} does not exist.{}", maskName, hint(masks, maskName)));

    const std::string split = valueIn(row, table.split);
    const std::optional<SplitPart> part = split.empty() ? SplitPart::None : splitPartNamed(split);
    if (!part) refuseLine(manifest, row.line, fmt::format("the split is '{}'. Use train, test or val.", split));
    listing.entries.push_back({*path,
                               labels.empty() ? "" : labels.front(),
                               valueIn(row, table.group),
                               part.value_or(SplitPart::None),
                               {boxIn(row), *mask}});
  }

  void refuseMisaligned(const TableRow& row) const {
    for (std::size_t column = table.header.cells.size(); column < row.cells.size(); ++column) {
      if (row.cells[column].empty()) continue;
      refuseLine(manifest, row.line,
                 "there are more cells than headings. Put quotes round a cell that holds the separator.");
    }
    for (const std::size_t column : {table.path, table.label, table.group, table.split, table.mask}) {
      if (row.cell(column).find_first_of("\r\n") == std::string::npos) continue;
      refuseLine(manifest, row.line, "a cell runs over several lines. Look for a quote that is not closed.");
    }
  }

  std::vector<std::string> labelsIn(const TableRow& row) const {
    std::vector<std::string> labels;
    if (std::string label = valueIn(row, table.label); !label.empty()) labels.push_back(std::move(label));
    for (const std::size_t column : table.classColumns) {
      if (isOneOf(lowerCased(row.cell(column)), "1 1.0 true")) labels.push_back(table.header.cells[column]);
    }
    return labels;
  }

  cv::Rect boxIn(const TableRow& row) const {
    const auto isBlank = [&](std::size_t column) { return valueIn(row, column).empty(); };
    if (!table.box || std::ranges::all_of(*table.box, isBlank)) return {};
    std::array<int, 4> numbers{};
    for (std::size_t index = 0; index < numbers.size(); ++index) {
      const std::size_t column = (*table.box)[index];
      std::string cell = row.cell(column);
      std::ranges::replace(cell, ',', '.');
      const double number = numberIn<double>(cell).value_or(NAN);
      if (!(std::abs(number) <= kLongestSide)) {
        refuseLine(
            manifest, row.line,
            fmt::format("'{}' is '{}', and not a number of pixels.", table.header.cells[column], row.cell(column)));
      }
      numbers[index] = int(std::lround(number));
    }
    const auto [x, y, third, fourth] = numbers;
    const cv::Rect box(x, y, table.boxByCorners ? third - x : third, table.boxByCorners ? fourth - y : fourth);
    if (!box.empty() && box.size() != cv::Size(1, 1)) return box;
    refuseLine(
        manifest, row.line,
        fmt::format("the region is {}×{}. Give it in pixels, not as shares of the image.", box.width, box.height));
  }

  /// Searching is slow, and a few examples show what is wrong.
  std::string hint(ListedFiles& among, const std::string& name) {
    const fs::path nearest = hintsLeft-- > 0 ? among.nearest(name) : fs::path();
    return nearest.empty() ? "" : fmt::format(" The nearest name is {}.", nearest.string());
  }
};

/// Regions of one picture share its light and its specimen, so testing on some after training on others would flatter.
void groupRegionsByFile(Listing& listing, const fs::path& root) {
  constexpr std::size_t kLeastFiles = 5;
  std::map<fs::path, int> regions;
  for (const Listing::Entry& entry : listing.entries) {
    if (entry.region != SampleRegion{} && entry.group.empty()) ++regions[entry.path];
  }
  if (std::ranges::all_of(regions, [](const auto& file) { return file.second == 1; })) return;
  if (regions.size() < kLeastFiles) {
    listing.warnings.push_back(
        fmt::format("The regions come from only {}, so an accuracy will not hold for other pictures.",
                    countOf(regions.size(), "file")));
    return;
  }
  for (Listing::Entry& entry : listing.entries) {
    if (entry.group.empty() && regions.contains(entry.path))
      entry.group = entry.path.lexically_proximate(root).string();
  }
}

}  // namespace

Listing listManifest(const fs::path& manifest, const WantedLabels& wanted, const Job& job) {
  ManifestReader reader{manifest, wanted, job};
  reader.listing.heading = reader.table.header.cell(reader.table.label);
  reader.listing.decimalComma = reader.table.separator == ';';
  for (const TableRow& row : reader.table.rows) {
    job.throwIfCancelled();
    reader.readRow(row);
  }
  groupRegionsByFile(reader.listing, manifest.parent_path());
  return std::move(reader.listing);
}

}  // namespace lbpw
