#include "core/dataset/dataset.hpp"

#include <utility>

#include "core/base/error.hpp"
#include "core/codecs/folder_walk.hpp"
#include "core/codecs/image_writer.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/labels/class_names.hpp"
#include "core/dataset/layouts.hpp"
#include "core/dataset/numeric_labels.hpp"

namespace lbpw {
namespace {

/// The folder from which paths within a dataset start.
fs::path folderOf(const fs::path& data) {
  std::error_code ignored;
  if (fs::is_directory(data, ignored)) return data;
  return data.has_parent_path() ? data.parent_path() : ".";
}

/// To a task on pixels, the masks that a manifest names are labels and no regions.
Listing listManifestFor(const fs::path& path, const DataSource& source, TaskKind task, const Job& job) {
  using enum WantedLabels::Kind;
  const bool labelled = !labelsPixels(task) && source.labelPattern.empty();
  Listing listing = listManifest(path,
                                 {!labelled                   ? Optional
                                  : task == TaskKind::Regress ? Numbers
                                                              : Classes,
                                  source.target},
                                 job);
  listing.setMapsAside(job);
  listing.labelFiles = {path};
  for (Listing::Entry& entry : listing.entries) {
    fs::path& mask = entry.region.mask;
    if (!mask.empty() && !source.mapsAsLabels && isOurMap(mask)) listing.maps.push_back(std::exchange(mask, {}));
    if (!mask.empty()) listing.labelFiles.push_back(mask);
    if (!labelsPixels(task)) continue;
    if (!mask.empty()) entry.labels = {{.path = std::exchange(mask, {}), .rank = LabelFile::kListed}};
    if (task == TaskKind::Segment || entry.label.empty()) entry.label = kNoClass;
  }
  if (task == TaskKind::Segment)
    std::ranges::copy_if(readFolder(folderOf(path)).others, std::back_inserter(listing.labelFiles), namesClasses);
  return listing;
}

Listing listByKindOfPath(const fs::path& path, const DataSource& source, TaskKind task, const Job& job) {
  std::error_code failure;
  const fs::file_status status = fs::status(path, failure);
  if (status.type() == fs::file_type::not_found) throw Error("{} does not exist.", path.string());
  if (failure) throw Error("Cannot open {}: {}.", path.string(), failure.message());
  if (fs::is_directory(status)) {
    if (task == TaskKind::Regress && source.labelPattern.empty() && manifestOfValues(path) != path)
      return listManifestFor(manifestOfValues(path), source, task, job);
    if (!source.target.empty())
      throw Error("A target is a column of a manifest, and {} is a folder. Open the CSV file.", path.string());
    if (labelsPixels(task)) return listPixelFolders(path, source, task, job);
    const std::vector<fs::path> problems = outexProblemsIn(path);
    if (problems.empty()) return listFolders(path, source, job);
    if (problems.size() == 1) return listOutexProblem(problems.front(), job);
    throw Error("{} is an Outex suite with {}. Open one of them, such as {}.", path.string(),
                countOf(problems.size(), "problem"), problems.front().string());
  }
  if (hasMediaName(path)) {
    throw Error("{} is one sample, not a dataset. Open a folder of class folders, or a CSV manifest.", path.string());
  }
  return listManifestFor(path, source, task, job);
}

/// Leaves either no split, or Train and Test with unused validation samples as None. What is not marked is for
/// training.
void settleSplit(Listing& listing) {
  for (Listing::Entry& entry : listing.entries) {
    if (entry.part == SplitPart::None) entry.part = SplitPart::Train;
  }
  const SplitPart tested = listing.has(SplitPart::Test) ? SplitPart::Test : SplitPart::Validation;
  const bool split = listing.has(SplitPart::Train) && listing.has(tested);
  for (Listing::Entry& entry : listing.entries) {
    if (split && entry.part == SplitPart::Train) continue;
    entry.part = split && entry.part == tested ? SplitPart::Test : SplitPart::None;
  }
}

Listing listOnePath(const fs::path& path, const DataSource& source, TaskKind task, bool needsLabels, const Job& job) {
  if (path.empty()) throw Error("No dataset is given.");
  Listing listing = listByKindOfPath(path, source, task, job);
  if (!source.exclude.empty()) applyExclusion(listing, source.exclude, folderOf(path), job);
  if (!source.labelPattern.empty()) applyLabelPattern(listing, source.labelPattern, job);
  if (listing.entries.empty())
    throw Error("No samples were found in {}.{}", path.string(), skippedNote(listing.skipped));
  if (task == TaskKind::Segment) keepLabelledImages(listing, path, needsLabels, path != source.path);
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

void limitToMasks(Listing& listing, const fs::path& data) {
  std::vector<fs::path> whole;
  listing.skip([](const auto& entry) { return entry.labels.size() > 1; },
               "It has several masks. A manifest can give each a row of its own.");
  for (Listing::Entry& entry : listing.entries) {
    if (!entry.labels.empty()) entry.region.mask = entry.labels.front().path;
    if (entry.region.mask.empty()) whole.push_back(entry.path);
  }
  if (whole.size() == listing.entries.size()) {
    throw Error("No masks were found in {}. The mask of 1.png is 1_mask.png or masks/1.png.{}", data.string(),
                skippedNote(listing.skipped));
  }
  if (!whole.empty())
    listing.warnings.push_back(fmt::format("Used whole, for having no mask: {}.", countWithExample(whole, "sample")));
}

void applyCorrections(Listing& listing, const DataSource& source) {
  std::size_t relabelled = 0;
  std::map<std::string, std::string> unused = source.corrections;
  for (Listing::Entry& entry : listing.entries) {
    const auto found = source.corrections.find(correctionKey(source, {.path = entry.path, .region = entry.region}));
    if (found == source.corrections.end()) continue;
    unused.erase(found->first);
    if (found->second == entry.label) continue;
    entry.label = found->second;
    relabelled += entry.label.empty() ? 0 : 1;
  }
  const std::size_t excluded =
      std::erase_if(listing.entries, [](const Listing::Entry& entry) { return entry.label.empty(); });
  if (listing.entries.empty()) throw Error("Every sample of {} has been excluded.", source.path.string());
  if (!unused.empty()) {
    listing.warnings.push_back(fmt::format("There is no sample for {}, such as that of '{}'.",
                                           countOf(unused.size(), "correction"), unused.begin()->first));
  }
  if (excluded + relabelled == 0) return;
  listing.warnings.push_back(
      fmt::format("By your corrections: {} excluded, {} relabelled.", countOf(excluded, "sample"), relabelled));
}

void reportFilesLeftOut(Listing& listing, const DataSource& source, TaskKind task) {
  std::vector<std::string>& warnings = listing.warnings;
  if (!listing.maps.empty()) warnings.push_back(mapsNote(listing.maps));
  if (!labelsPixels(task) && !listing.masks.empty() && !source.masks) {
    warnings.push_back(fmt::format("Not taken as samples: {}. Ask for masks (--masks) to limit each sample to its own.",
                                   countWithExample(listing.masks, "mask")));
  }
  if (!listing.others.empty())
    warnings.push_back(
        fmt::format("Passed over as neither images nor clips: {}.", countWithExample(listing.others, "file")));
  if (!source.exclude.empty()) {
    warnings.push_back(listing.excluded == 0
                           ? fmt::format("The exclude pattern '{}' matches no file.", source.exclude)
                           : fmt::format("The exclude pattern leaves out {}.", countOf(listing.excluded, "file")));
  }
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

/// In natural order; for inspecting, "good" and then the kinds of defect as the test meets them.
std::vector<std::string> classesOf(const Listing& listing, TaskKind task) {
  if (task == TaskKind::Segment) return {};
  std::vector<std::string> classes;
  std::set<std::string> known;
  const auto add = [&](const std::string& name) {
    if (known.insert(name).second) classes.push_back(name);
  };
  if (task == TaskKind::Inspect) add(std::string(kGoodClass));
  for (const bool tested : {true, false}) {
    for (const Listing::Entry& entry : listing.entries) {
      if ((entry.part == SplitPart::Test) == tested) add(entry.label);
    }
  }
  if (task == TaskKind::Classify) std::ranges::sort(classes, naturalLess);
  return classes;
}

void applyStackOptions(const StackOptions& options, SampleRegion& region) {
  region.stack = {options.volumes, options.spacing, options.grid, std::move(region.stack.series)};
}

Dataset datasetOfListing(Listing listing, TaskKind task, const Job& job) {
  Dataset dataset{classesOf(listing, task), {}, std::move(listing.skipped), std::move(listing.warnings), task};
  if (labelsPixels(task)) {
    std::ranges::stable_sort(listing.entries, {}, [](const Listing::Entry& entry) {
      return std::pair(entry.part == SplitPart::None, entry.part);
    });
  }
  std::map<std::string, int> numbers{{kNoClass, -1}};
  for (int label = 0; label < std::ssize(dataset.classes); ++label) numbers[dataset.classes[label]] = label;
  dataset.samples = mapped(listing.entries, [&](Listing::Entry& entry) {
    Sample sample{std::move(entry.path), numbers[entry.label], std::move(entry.group)};
    sample.region = std::move(entry.region);
    sample.value = entry.value;
    if (entry.part != SplitPart::None) sample.role = entry.part == SplitPart::Train ? Role::Train : Role::Test;
    return sample;
  });
  warnOfLookalikeClasses(dataset);
  if (task == TaskKind::Segment) addSegmentTargets(dataset, listing, job);
  if (task == TaskKind::Inspect) addInspectTargets(dataset, listing);
  dataset.labelFiles = std::move(listing.masks);
  dataset.labelFiles.insert(dataset.labelFiles.end(), listing.labelFiles.begin(), listing.labelFiles.end());
  return dataset;
}

}  // namespace

StackOptions DataSource::stackOptions() const {
  StackOptions options = stack;
  if (frames && !options.volumes) options.volumes = false;
  return options;
}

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
  const auto tidy = [](const fs::path& path) { return (fs::current_path() / path).lexically_normal(); };
  const std::string key = tidy(sample.path).lexically_relative(tidy(folderOf(source.path))).string();
  const cv::Rect& box = sample.region.box;
  return box.empty() ? key : fmt::format("{} [{}, {}, {}×{}]", key, box.x, box.y, box.width, box.height);
}

std::string sampleNoun(const Dataset& dataset, MediaKind kind) {
  return dataset.volumes ? "volume" : kind == MediaKind::Clip ? "clip" : "image";
}

std::string targetText(const Dataset& dataset) {
  return dataset.task == TaskKind::Regress ? fmt::format(" with values of '{}'", dataset.classes.at(0))
                                           : " in " + countOf(dataset.classes.size(), "class");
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

Dataset listDataset(const DataSource& source, TaskKind task, const Job& job, bool needsLabels) try {
  if (task == TaskKind::Segment && !(source.labelPattern.empty() && source.labelMap.empty()))
    throw Error("A label pattern or map gives classes to whole samples. To name those of masks, use classes.csv.");
  Listing listing = listOnePath(source.path, source, task, needsLabels, job);
  if (!source.testPath.empty()) {
    listing = asOneSide(std::move(listing), SplitPart::Train, source.path);
    Listing test = listOnePath(source.testPath, source, task, needsLabels, job);
    listing.append(asOneSide(std::move(test), SplitPart::Test, source.testPath));
  }
  if (source.masks && !labelsPixels(task)) limitToMasks(listing, source.path);
  if (!source.groupPattern.empty()) applyGroupPattern(listing, source.groupPattern, job);
  if (!source.labelMap.empty()) applyLabelMap(listing, source.labelMap);
  if (task == TaskKind::Inspect) sortGoodFromDefective(listing, source.path, job);
  if (!source.corrections.empty()) applyCorrections(listing, source);
  if (task == TaskKind::Regress) readValues(listing, source.path);
  if (task == TaskKind::Classify) warnOfNumbersAsClasses(listing);
  reportFilesLeftOut(listing, source, task);
  listing.unifySpellings();
  for (Listing::Entry& entry : listing.entries) applyStackOptions(source.stackOptions(), entry.region);
  return datasetOfListing(std::move(listing), task, job);
} catch (const fs::filesystem_error& failure) {
  throw Error("Cannot read {}: {}.", failure.path1().string(), failure.code().message());
}

Dataset datasetOf(const std::vector<SampleSource>& images) {
  return {.samples = mapped(indicesBelow(images.size()), [&](int index) {
            const auto& [path, pixels, region] = images[index];
            return Sample{.path = path.empty() ? fmt::format("image {}", index + 1) : path.string(),
                          .pixels = pixels,
                          .region = region};
          })};
}

Dataset listFiles(const std::vector<fs::path>& paths, bool frames, const Job& job, const StackOptions& stack) {
  const DataSource source{.frames = frames, .stack = stack};
  Dataset dataset;
  std::vector<fs::path> maps;
  for (const fs::path& path : paths) {
    std::error_code ignored;
    if (!fs::exists(path, ignored)) {
      dataset.skipped.push_back({path, "The file does not exist."});
    } else if (!fs::is_directory(path, ignored)) {
      isOurMap(path) ? maps.push_back(path) : dataset.samples.push_back({path});
    } else {
      Listing found = listTree(path, source, job);
      FolderLayout(path, found, TaskKind::Classify).pairMasks(found, false);
      maps.insert(maps.end(), found.maps.begin(), found.maps.end());
      const auto isFolder = [&](const Listing::Entry& entry) { return fs::is_directory(entry.path, ignored); };
      const auto isSeries = [](const Listing::Entry& entry) { return !entry.region.stack.series.empty(); };
      if ((frames || stack.volumes == true) && !found.entries.empty() &&
          found.entries.size() == framesIn(readFolder(path)).size() && std::ranges::none_of(found.entries, isFolder) &&
          (frames || holdsSections(readFolder(path)))) {
        found.entries = {{path}};
      } else if (std::ranges::count_if(found.entries, isSeries) == 1) {
        Listing::Entry& series = *std::ranges::find_if(found.entries, isSeries);
        if (fs::equivalent(series.path.parent_path(), path, ignored)) series = {path};
      }
      if (found.entries.empty()) found.skipped.push_back({path, "The folder holds no images or clips."});
      for (const fs::path& mask : found.masks) found.skipped.push_back({mask, "It is the mask of another file."});
      for (const Listing::Entry& entry : found.entries)
        dataset.samples.push_back({.path = entry.path, .region = entry.region});
      dataset.skipped.insert(dataset.skipped.end(), found.skipped.begin(), found.skipped.end());
    }
  }
  for (Sample& sample : dataset.samples) applyStackOptions(source.stackOptions(), sample.region);
  if (!maps.empty()) dataset.warnings.push_back(mapsNote(maps));
  return dataset;
}

}  // namespace lbpw
