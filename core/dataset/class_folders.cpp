
#include <utility>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/codecs/folder_walk.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/layouts.hpp"

namespace lbpw {
namespace {

std::vector<std::string> lastNamesOf(const std::vector<fs::path>& paths) {
  return mapped(paths, [](const fs::path& path) { return path.filename().string(); });
}

[[noreturn]] void refuseFolderWithoutClasses(const fs::path& root, const FolderContents& contents) {
  if (!contents.tables.empty()) {
    throw Error("{} has no class folders. If {} lists the samples and their labels, open that file.", root.string(),
                contents.tables.front().string());
  }
  if (contents.media.empty()) {
    const std::string cause = contents.skipped.empty() ? "" : " " + contents.skipped.front().reason;
    throw Error("No images or clips were found in {}.{} Open a folder that holds one folder for each class.",
                root.string(), cause);
  }
  throw Error(
      "{} holds {} but no class folders. If it is one class, open the folder above it, {}. If the labels are in the "
      "file names, give a label pattern (--label-pattern).",
      root.string(), countOf(contents.media.size(), "file"), fs::canonical(root).parent_path().string());
}

/// The folder that holds a sample at this depth below `root`, 0 being the first; empty if it lies higher up.
std::string folderAtDepth(const fs::path& sample, const fs::path& root, int depth) {
  for (const fs::path& part : sample.lexically_relative(root).parent_path()) {
    if (depth-- == 0) return part.string();
  }
  return {};
}

std::vector<std::string> distinct(const Listing& listing, std::string Listing::Entry::*field) {
  std::set<std::string, decltype(&naturalLess)> names(naturalLess);
  for (const Listing::Entry& entry : listing.entries) {
    if (!(entry.*field).empty()) names.insert(entry.*field);
  }
  return {names.begin(), names.end()};
}

/// One folder is not much of a dataset: more often it is the dataset itself, or the images of a manifest.
void refuseWrapperFolder(const fs::path& root, const FolderContents& contents, const Listing& listing) {
  if (!contents.tables.empty() || contents.media.size() > listing.entries.size())
    refuseFolderWithoutClasses(root, contents);
  const std::vector<std::string> inner = distinct(listing, &Listing::Entry::group);
  if (inner.empty() && !listing.masks.empty())
    throw Error("{} holds images and their masks but no classes: it is a dataset to segment.", root.string());
  if (inner.empty()) return;
  const fs::path only = root / listing.entries.front().label;
  throw Error("{} has samples in only one folder, which holds {} ({}). It is one level too high: open {}.",
              root.string(), countOf(inner.size(), "folder"), someNames(inner), only.string());
}

/// Each class holds its own train and test folders. With a test folder alone, all beside it is for training.
void splitByInnerFolders(const fs::path& root, const std::map<std::string, SplitPart>& parts, Listing& listing) {
  if (hasTrainPart(parts))
    listing.skip([&](const auto& entry) { return !parts.contains(entry.group); },
                 "It is not inside a train or test folder.");
  for (Listing::Entry& entry : listing.entries) {
    if (!parts.contains(entry.group)) continue;
    entry.part = parts.at(entry.group);
    entry.group = folderAtDepth(entry.path, root, 2);
  }
}

/// The folders inside class folders are groups, unless they are a split, or are all called "images".
void interpretInnerFolders(const fs::path& root, Listing& listing) {
  const std::vector<std::string> inner = distinct(listing, &Listing::Entry::group);
  std::map<std::string, SplitPart> parts = splitFoldersAmong(inner);
  if (isSplit(parts) && (hasTrainPart(parts) || distinct(listing, &Listing::Entry::label).size() > 1))
    splitByInnerFolders(root, parts, listing);
  std::map<std::string, std::set<std::string>> classesOf;
  for (const Listing::Entry& entry : listing.entries) classesOf[entry.group].insert(entry.label);
  const auto recurs = [](const auto& group) { return group.first.empty() || group.second.size() > 1; };
  if (classesOf.size() == 1) {
    for (Listing::Entry& entry : listing.entries) entry.group.clear();
  } else if (parts.empty() && std::ranges::none_of(classesOf, recurs)) {
    const Listing::Entry& first = listing.entries.front();
    listing.warnings.push_back(
        fmt::format("The folders inside each class, such as '{}', are taken as groups. If they are the classes, {} is "
                    "one level too high: open a folder such as {}.",
                    first.group, root.string(), (root / first.label).string()));
  }
}

/// Takes labels and groups from the first two folders below `root`.
void labelByFolders(const fs::path& root, Listing& listing) {
  for (Listing::Entry& entry : listing.entries) {
    entry.label = folderAtDepth(entry.path, root, 0);
    entry.group = folderAtDepth(entry.path, root, 1);
  }
}

/// A test folder beside the classes that holds folders named like them is no class.
void adoptTestFolder(const fs::path& root, Listing& listing) {
  const std::vector<std::string> classes = distinct(listing, &Listing::Entry::label);
  for (const auto& [name, part] : splitFoldersAmong(classes)) {
    const auto isSorted = [&, &name = name](const Listing::Entry& entry) {
      return entry.label == name && entry.group != name &&
             std::ranges::binary_search(classes, entry.group, naturalLess);
    };
    if (part == SplitPart::Train || std::ranges::none_of(listing.entries, isSorted)) continue;
    for (Listing::Entry& entry : listing.entries) {
      if (entry.label != name || entry.part != SplitPart::None) continue;
      entry.label = std::exchange(entry.group, folderAtDepth(entry.path, root, 2));
      entry.part = part;
    }
  }
}

Listing listClassFolders(const fs::path& given, const DataSource& source, const Job& job) {
  const FolderContents contents = readFolder(given);
  Listing listing{.skipped = contents.skipped};
  std::vector<fs::path> empty;
  for (const fs::path& folder : contents.folders) {
    const Listing found = listTree(folder, source, job);
    if (found.entries.empty() && found.maps.empty()) empty.push_back(folder);
    listing.append(found);
  }
  if (listing.entries.empty()) refuseFolderWithoutClasses(given, contents);
  FolderLayout(given, listing, TaskKind::Classify).pairMasks(listing, source.mapsAsLabels);
  fs::path root = given;
  labelByFolders(root, listing);
  if (distinct(listing, &Listing::Entry::label).size() == 1) {
    const bool besideItsMasks =
        !listing.masks.empty() && folderAtDepth(listing.masks.front(), root, 0) != listing.entries.front().label;
    if (!besideItsMasks || distinct(listing, &Listing::Entry::group).size() < 2) {
      refuseWrapperFolder(root, contents, listing);
    } else {
      root /= listing.entries.front().label;
      labelByFolders(root, listing);
    }
  }
  adoptTestFolder(root, listing);
  if (!empty.empty()) {
    listing.warnings.push_back(fmt::format("Left out for holding no images or clips: {} in {}.",
                                           someNames(lastNamesOf(empty)), given.string()));
  }
  constexpr const char* kLoose = "It is not inside a class folder.";
  for (const fs::path& file : contents.media) listing.skipped.push_back({file, kLoose});
  listing.skip([](const auto& entry) { return entry.label.empty(); }, kLoose);
  interpretInnerFolders(root, listing);
  return listing;
}

Listing listLooseFiles(const fs::path& root, const DataSource& source, const Job& job) {
  Listing listing = listTree(root, source, job);
  FolderLayout(root, listing, TaskKind::Classify).pairMasks(listing, source.mapsAsLabels);
  return listing;
}

/// The parts of the split that the folders in `root` are; none if they are classes.
std::map<std::string, SplitPart> splitFoldersIn(const fs::path& root, const FolderContents& contents, bool labelled) {
  const std::vector<std::string> names = filtered(lastNamesOf(contents.folders), std::not_fn(isMaskFolderName));
  std::map<std::string, SplitPart> parts = splitFoldersAmong(names);
  if (!hasTrainPart(parts) || !isSplit(parts)) return {};
  const fs::path train =
      root / std::ranges::find(parts, SplitPart::Train, [](const auto& part) { return part.second; })->first;
  if (!labelled || !readFolder(train).folders.empty()) return parts;
  if (!contents.tables.empty()) refuseFolderWithoutClasses(root, contents);
  if (const FolderContents inner = readFolder(train); !inner.tables.empty()) refuseFolderWithoutClasses(train, inner);
  if (parts.size() < names.size()) return {};  // Among "bus" and "car", "train" is a class.
  throw Error(
      "{} holds no class folders. Sort its samples into one folder for each class, or, if the labels are in the file "
      "names, give a label pattern (--label-pattern).",
      train.string());
}

}  // namespace

Listing listTree(const fs::path& root, const DataSource& source, const Job& job) {
  FoundFiles found = findFiles(root, source.frames, job, source.stackOptions().volumes);
  const auto entryOf = [&](fs::path& path) {
    Listing::Entry entry{std::move(path)};
    if (const auto series = found.series.find(entry.path); series != found.series.end())
      entry.region.stack.series = series->second;
    return entry;
  };
  Listing listing{.entries = mapped(found.samples, entryOf),
                  .skipped = std::move(found.skipped),
                  .others = std::move(found.others)};
  listing.setMapsAside(job);
  return listing;
}

Listing listFolders(const fs::path& root, const DataSource& source, const Job& job) {
  const bool labelled = source.labelPattern.empty();
  const auto listPart = labelled ? listClassFolders : listLooseFiles;
  const FolderContents contents = readFolder(root);
  const std::map<std::string, SplitPart> parts = splitFoldersIn(root, contents, labelled);
  if (parts.empty()) return listPart(root, source, job);

  Listing listing{.skipped = contents.skipped};
  for (const fs::path& file : contents.media)
    listing.skipped.push_back({file, "It is not inside a train or test folder."});
  for (const fs::path& folder : contents.folders) {
    const auto part = parts.find(folder.filename().string());
    if (part == parts.end()) {
      listing.warnings.push_back(
          fmt::format("{} is left out: it is neither a train nor a test folder.", folder.string()));
    } else if (labelled && part->second != SplitPart::Train && readFolder(folder).folders.empty()) {
      listing.warnings.push_back(fmt::format("{} is left out: it has no class folders.", folder.string()));
    } else {
      // Some archives unpack as train/train/….
      const fs::path twice = folder / folder.filename();
      Listing side = listPart(readFolder(folder).folders == std::vector{twice} ? twice : folder, source, job);
      for (Listing::Entry& entry : side.entries) entry.part = part->second;
      listing.append(side);
    }
  }
  return listing;
}

}  // namespace lbpw
