#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/base/error.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/listed_files.hpp"
#include "core/dataset/listing.hpp"
#include "core/dataset/manifest_table.hpp"
#include "core/image/limits.hpp"

namespace lbpw {
namespace {

namespace fs = std::filesystem;

/// The cell, or nothing where R, pandas, a spreadsheet or a database has written that the value is missing.
std::string valueIn(const TableRow& row, std::size_t column) {
  std::string cell = row.cell(column);
  return isOneOf(cell, "NA N/A n/a #N/A <NA> NaN nan NULL null \\N") ? std::string() : cell;
}

class ManifestReader {
 public:
  ManifestReader(const fs::path& manifest, bool labelled, const Job& job)
      : manifest_(manifest),
        labelled_(labelled),
        table_(readManifestTable(manifest, labelled, job)),
        files_(manifest, table_.column(table_.path), job),
        masks_(manifest, table_.column(table_.mask), job) {}

  Listing read(const Job& job) {
    for (const TableRow& row : table_.rows) {
      job.throwIfCancelled();
      readRow(row);
    }
    return std::move(listing_);
  }

 private:
  void readRow(const TableRow& row) {
    const std::string name = row.cell(table_.path);
    const std::optional<fs::path> path = files_.find(name);
    if (row.cells.front().starts_with('#') && !path) return;
    refuseMisaligned(row);
    const std::vector<std::string> labels = labelsIn(row);
    const std::string maskName = valueIn(row, table_.mask);
    const std::optional<fs::path> mask = maskName.empty() ? fs::path() : masks_.find(maskName);
    const auto skip = [&](std::string reason) {
      listing_.skipped.push_back({name.empty() ? manifest_ : path.value_or(files_.asWritten(name)), std::move(reason)});
    };
    if (name.empty()) return skip(fmt::format("Line {} has no path.", row.line));
    if (labelled_ && labels.empty()) return skip(fmt::format("Line {} of the manifest gives no label.", row.line));
    if (labels.size() > 1)
      return skip(fmt::format("Line {} of the manifest gives several labels: {}.", row.line, someNames(labels)));
    if (!path)
      return skip(fmt::format("The file on line {} of the manifest does not exist.{}", row.line, hint(files_, name)));
    if (!mask) return skip(fmt::format("Its mask {} does not exist.{}", maskName, hint(masks_, maskName)));

    const std::string split = valueIn(row, table_.split);
    const std::optional<SplitPart> part = split.empty() ? SplitPart::None : splitPartNamed(split);
    if (!part) refuseLine(manifest_, row.line, fmt::format("the split is '{}'. Use train, test or val.", split));
    listing_.entries.push_back({*path,
                                labels.empty() ? "" : labels.front(),
                                valueIn(row, table_.group),
                                part.value_or(SplitPart::None),
                                {boxIn(row), *mask}});
  }

  void refuseMisaligned(const TableRow& row) const {
    for (std::size_t column = table_.header.cells.size(); column < row.cells.size(); ++column) {
      if (row.cells[column].empty()) continue;
      refuseLine(manifest_, row.line,
                 "there are more cells than headings. Put quotes round a cell that holds the separator.");
    }
    for (const std::size_t column : {table_.path, table_.label, table_.group, table_.split, table_.mask}) {
      if (row.cell(column).find_first_of("\r\n") == std::string::npos) continue;
      refuseLine(manifest_, row.line, "a cell runs over several lines. Look for a quote that is not closed.");
    }
  }

  std::vector<std::string> labelsIn(const TableRow& row) const {
    std::vector<std::string> labels;
    if (std::string label = valueIn(row, table_.label); !label.empty()) labels.push_back(std::move(label));
    for (const std::size_t column : table_.classColumns) {
      if (isOneOf(lowerCased(row.cell(column)), "1 1.0 true")) labels.push_back(table_.header.cells[column]);
    }
    return labels;
  }

  cv::Rect boxIn(const TableRow& row) const {
    const auto isBlank = [&](std::size_t column) { return valueIn(row, column).empty(); };
    if (!table_.box || std::ranges::all_of(*table_.box, isBlank)) return {};
    std::array<int, 4> numbers{};
    for (std::size_t index = 0; index < numbers.size(); ++index) {
      const std::size_t column = (*table_.box)[index];
      std::string cell = row.cell(column);
      std::ranges::replace(cell, ',', '.');
      const double number = numberIn<double>(cell).value_or(NAN);
      if (!(std::abs(number) <= kLongestSide)) {
        refuseLine(
            manifest_, row.line,
            fmt::format("'{}' is '{}', and not a number of pixels.", table_.header.cells[column], row.cell(column)));
      }
      numbers[index] = int(std::lround(number));
    }
    const auto [x, y, third, fourth] = numbers;
    const cv::Rect box(x, y, table_.boxByCorners ? third - x : third, table_.boxByCorners ? fourth - y : fourth);
    if (!box.empty() && box.size() != cv::Size(1, 1)) return box;
    refuseLine(
        manifest_, row.line,
        fmt::format("the region is {}×{}. Give it in pixels, not as shares of the image.", box.width, box.height));
  }

  /// Searching is slow, and a few examples show what is wrong.
  std::string hint(ListedFiles& files, const std::string& name) {
    const fs::path nearest = hintsLeft_-- > 0 ? files.nearest(name) : fs::path();
    return nearest.empty() ? "" : fmt::format(" The nearest name is {}.", nearest.string());
  }

  fs::path manifest_;
  bool labelled_;
  ManifestTable table_;
  ListedFiles files_;
  ListedFiles masks_;
  Listing listing_;
  int hintsLeft_ = 20;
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

Listing listManifest(const fs::path& manifest, bool labelled, const Job& job) {
  Listing listing = ManifestReader(manifest, labelled, job).read(job);
  groupRegionsByFile(listing, manifest.parent_path());
  return listing;
}

}  // namespace lbpw
