#include "core/dataset/dataset.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/base/error.hpp"
#include "core/dataset/listing.hpp"
#include "core/io/folder_walk.hpp"
#include "core/io/names.hpp"

namespace lbpw {
namespace {

namespace fs = std::filesystem;

Listing listByKindOfPath(const fs::path& path, const DataSource& source, const Job& job) {
  std::error_code failure;
  const fs::file_status status = fs::status(path, failure);
  if (status.type() == fs::file_type::not_found) throw Error(fmt::format("{} does not exist.", path.string()));
  if (failure) throw Error(fmt::format("Cannot open {}: {}.", path.string(), failure.message()));
  const bool labelled = source.labelPattern.empty();
  if (fs::is_directory(status)) {
    return isOutexProblem(path) ? listOutexProblem(path, job) : listFolders(path, source.frames, labelled, job);
  }
  if (hasMediaName(path)) {
    throw Error(fmt::format("{} is one sample, not a dataset. Open a folder of class folders, or a CSV manifest.",
                            path.string()));
  }
  return listManifest(path, labelled, job);
}

/// Leaves either no split, or Train and Test with the samples that are in neither as None.
void settleSplit(Listing& listing) {
  const SplitPart tested = listing.has(SplitPart::Test) ? SplitPart::Test : SplitPart::Validation;
  const bool split = listing.has(SplitPart::Train) && listing.has(tested);
  for (Listing::Entry& entry : listing.entries) {
    if (split && entry.part == SplitPart::Train) continue;
    entry.part = split && entry.part == tested ? SplitPart::Test : SplitPart::None;
  }
}

Listing listOnePath(const fs::path& path, const DataSource& source, const Job& job) {
  if (path.empty()) throw Error("No dataset is given.");
  Listing listing = listByKindOfPath(path, source, job);
  if (!source.labelPattern.empty()) applyLabelPattern(listing, source.labelPattern, job);
  if (listing.entries.empty())
    throw Error(fmt::format("No samples were found in {}.{}", path.string(), skippedNote(listing.skipped)));
  settleSplit(listing);
  return listing;
}

/// Puts the whole listing on one side; of a listing with a split of its own, only that side is used.
Listing asOneSide(Listing listing, SplitPart side, const fs::path& path) {
  if (listing.has(side)) {
    std::erase_if(listing.entries, [&](const Listing::Entry& entry) { return entry.part != side; });
    listing.warnings.push_back(fmt::format("Only the {} samples of {} are used, as a separate test set is given.",
                                           side == SplitPart::Train ? "training" : "test", path.string()));
  }
  for (Listing::Entry& entry : listing.entries) entry.part = side;
  return listing;
}

void warnOfLookalikeClasses(Dataset& dataset) {
  std::map<std::string, std::string> spellings;
  for (const std::string& name : dataset.classes) {
    const auto [first, isNew] = spellings.emplace(gistOf(name), name);
    if (isNew) continue;
    dataset.warnings.push_back(
        fmt::format("'{}' and '{}' differ only in letter case, width or punctuation but are two classes. A label map "
                    "can merge them.",
                    first->second, name));
  }
}

Dataset numberClasses(Listing listing) {
  Dataset dataset{.skipped = std::move(listing.skipped), .warnings = std::move(listing.warnings)};
  std::map<std::string, int, decltype(&naturalLess)> numbers(naturalLess);
  for (const Listing::Entry& entry : listing.entries) numbers.emplace(entry.label, 0);
  for (auto& [name, number] : numbers) {
    number = int(dataset.classes.size());
    dataset.classes.push_back(name);
  }
  for (Listing::Entry& entry : listing.entries) {
    Sample sample{std::move(entry.path), numbers[entry.label], std::move(entry.group)};
    if (entry.part != SplitPart::None) sample.role = entry.part == SplitPart::Train ? Role::Train : Role::Test;
    dataset.samples.push_back(std::move(sample));
  }
  warnOfLookalikeClasses(dataset);
  return dataset;
}

}  // namespace

std::vector<int> Dataset::classSizes() const {
  std::vector<int> sizes(classes.size());
  for (const Sample& sample : samples) {
    if (sample.label >= 0) ++sizes[sample.label];
  }
  return sizes;
}

bool Dataset::bringsSplit() const {
  return std::ranges::any_of(samples, [](const Sample& sample) { return sample.role != Role::Unassigned; });
}

bool Dataset::hasGroups() const {
  return std::ranges::any_of(samples, [](const Sample& sample) { return !sample.group.empty(); });
}

std::string correctionKey(const DataSource& source, const Sample& sample) {
  const auto tidy = [](const fs::path& path) { return fs::absolute(path).lexically_normal(); };
  const std::string key = tidy(sample.path).lexically_relative(tidy(source.path)).string();
  const cv::Rect& box = sample.region.box;
  return box.empty() ? key : fmt::format("{} [{}, {}, {}×{}]", key, box.x, box.y, box.width, box.height);
}

std::string skippedNote(const std::vector<SkippedFile>& skipped) {
  constexpr std::size_t kMostNamed = 3;
  if (skipped.empty()) return {};
  std::string note = fmt::format(" {} had to be skipped{}", countOf(skipped.size(), "file"),
                                 skipped.size() > kMostNamed ? ", such as" : ":");
  for (std::size_t index = 0; index < std::min(skipped.size(), kMostNamed); ++index)
    note += fmt::format(" {}: {}", skipped[index].path.string(), skipped[index].reason);
  return note;
}

Dataset listDataset(const DataSource& source, const Job& job) try {
  Listing listing = listOnePath(source.path, source, job);
  if (!source.testPath.empty()) {
    listing = asOneSide(std::move(listing), SplitPart::Train, source.path);
    listing.append(asOneSide(listOnePath(source.testPath, source, job), SplitPart::Test, source.testPath));
  }
  if (!source.labelMap.empty()) applyLabelMap(listing, source.labelMap);
  listing.unifySpellings();
  return numberClasses(std::move(listing));
} catch (const fs::filesystem_error& failure) {
  throw Error(fmt::format("Cannot read {}: {}.", failure.path1().string(), failure.code().message()));
}

Dataset listFiles(const std::vector<fs::path>& paths, bool frames, const Job& job) {
  Dataset dataset;
  for (const fs::path& path : paths) {
    std::error_code ignored;
    if (!fs::exists(path, ignored)) {
      dataset.skipped.push_back({path, "The file does not exist."});
    } else if (!fs::is_directory(path, ignored)) {
      dataset.samples.push_back({path});
    } else {
      std::vector<FoundSample> found = findSamples(path, frames, dataset.skipped, job);
      if (frames && !found.empty() && found.size() == framesIn(readFolder(path)).size() &&
          std::ranges::none_of(found,
                               [&](const FoundSample& sample) { return fs::is_directory(sample.path, ignored); })) {
        found = {{path}};
      }
      if (found.empty()) dataset.skipped.push_back({path, "The folder holds no images or clips."});
      for (const FoundSample& sample : found) dataset.samples.push_back({sample.path});
    }
  }
  return dataset;
}

void refuseToOverwriteInput(const fs::path& output, const DataSource& source, const Dataset& dataset) {
  std::error_code ignored;
  if (!fs::exists(output, ignored)) return;
  const auto check = [&](const fs::path& input) {
    if (!fs::equivalent(output, input, ignored)) return;
    throw Error(
        fmt::format("Writing {} would overwrite the input {}. Choose another name.", output.string(), input.string()));
  };
  check(source.labelMap);
  for (const fs::path& path : {source.path, source.testPath}) {
    check(path);
    if (!path.empty() && isOutexProblem(path)) std::ranges::for_each(outexLists(path), check);
  }
  const auto checkSample = [&](const fs::path& path) {
    check(path);
    if (fs::is_directory(path, ignored)) std::ranges::for_each(readFolder(path).media, check);
  };
  std::ranges::for_each(dataset.samples, checkSample, &Sample::path);
  std::ranges::for_each(dataset.skipped, checkSample, &SkippedFile::path);
}

}  // namespace lbpw
