#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/base/error.hpp"
#include "core/dataset/listing.hpp"
#include "core/io/folder_walk.hpp"
#include "core/io/names.hpp"

namespace lbpw {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> lastNamesOf(const std::vector<fs::path>& paths) {
  std::vector<std::string> names;
  names.reserve(paths.size());
  for (const fs::path& path : paths) names.push_back(path.filename().string());
  return names;
}

void refuseOutexSuite(const fs::path& root, const FolderContents& contents) {
  std::vector<fs::path> problems;
  std::ranges::copy_if(contents.folders, std::back_inserter(problems), isOutexProblem);
  if (problems.empty()) return;
  throw Error(fmt::format("{} is an Outex suite with {}: {}. Open one problem, such as {}.", root.string(),
                          countOf(problems.size(), "problem"), someNames(lastNamesOf(problems)),
                          problems.front().string()));
}

[[noreturn]] void refuseFolderWithoutClasses(const fs::path& root, const FolderContents& contents) {
  if (!contents.tables.empty()) {
    throw Error(fmt::format("{} has no class folders. If {} lists the samples and their labels, open that file.",
                            root.string(), contents.tables.front().string()));
  }
  if (contents.media.empty()) {
    const std::string cause = contents.skipped.empty() ? "" : " " + contents.skipped.front().reason;
    throw Error(
        fmt::format("No images or clips were found in {}.{} Open a folder that holds one folder for each class.",
                    root.string(), cause));
  }
  throw Error(fmt::format(
      "{} holds {} but no class folders. If it is one class, open the folder above it, {}. If the labels are in the "
      "file names, give a label pattern (--label-pattern).",
      root.string(), countOf(contents.media.size(), "file"), fs::canonical(root).parent_path().string()));
}

/// One folder is not much of a dataset: more often it is the dataset itself, or the images of a manifest.
void refuseWrapperFolder(const fs::path& root, const FolderContents& contents, const Listing& listing) {
  if (!contents.tables.empty()) refuseFolderWithoutClasses(root, contents);
  std::vector<std::string> inner;
  for (const Listing::Entry& entry : listing.entries) {
    if (!entry.group.empty() && (inner.empty() || inner.back() != entry.group)) inner.push_back(entry.group);
  }
  if (inner.empty()) return;
  const fs::path only = root / listing.entries.front().label;
  throw Error(fmt::format("{} has samples in only one folder, which holds {} ({}). It is one level too high: open {}.",
                          root.string(), countOf(inner.size(), "folder"), someNames(inner), only.string()));
}

/// The folders inside class folders are groups, unless they are all called "train" and "test", or all "images".
void interpretInnerFolders(const fs::path& root, Listing& listing) {
  std::map<std::string, std::set<std::string>> classesOf;
  for (const Listing::Entry& entry : listing.entries) classesOf[entry.group].insert(entry.label);
  const bool isSplit =
      std::ranges::all_of(classesOf, [](const auto& group) { return splitPartNamed(group.first).has_value(); });
  const auto recurs = [](const auto& group) { return group.first.empty() || group.second.size() > 1; };
  if (isSplit || classesOf.size() == 1) {
    for (Listing::Entry& entry : listing.entries) {
      entry.part = splitPartNamed(std::exchange(entry.group, "")).value_or(SplitPart::None);
    }
  } else if (std::ranges::none_of(classesOf, recurs)) {
    const Listing::Entry& first = listing.entries.front();
    listing.warnings.push_back(
        fmt::format("The folders inside each class, such as '{}', are taken as groups. If they are the classes, {} is "
                    "one level too "
                    "high: open a folder such as {}.",
                    first.group, root.string(), (root / first.label).string()));
  }
}

Listing listClassFolders(const fs::path& root, bool frames, const Job& job) {
  const FolderContents contents = readFolder(root);
  refuseOutexSuite(root, contents);
  Listing listing{.skipped = contents.skipped};
  std::vector<fs::path> empty;
  for (const fs::path& folder : contents.folders) {
    const std::vector<FoundSample> found = findSamples(folder, frames, listing.skipped, job);
    if (found.empty()) empty.push_back(folder);
    for (const FoundSample& sample : found) {
      listing.entries.push_back({sample.path, folder.filename().string(), sample.branch});
    }
  }
  if (listing.entries.empty()) refuseFolderWithoutClasses(root, contents);
  if (contents.folders.size() - empty.size() == 1) {
    if (contents.media.size() > listing.entries.size()) refuseFolderWithoutClasses(root, contents);
    refuseWrapperFolder(root, contents, listing);
  }
  if (!empty.empty()) {
    listing.warnings.push_back(fmt::format("Left out for holding no images or clips: {} in {}.",
                                           someNames(lastNamesOf(empty)), root.string()));
  }
  for (const fs::path& file : contents.media) listing.skipped.push_back({file, "It is not inside a class folder."});
  interpretInnerFolders(root, listing);
  return listing;
}

Listing listLooseFiles(const fs::path& root, bool frames, const Job& job) {
  Listing listing;
  for (const FoundSample& sample : findSamples(root, frames, listing.skipped, job))
    listing.entries.push_back({sample.path});
  return listing;
}

bool holdsSplitFolders(const fs::path& root, const FolderContents& contents, bool labelled) {
  std::map<std::optional<SplitPart>, fs::path> parts;
  for (const fs::path& folder : contents.folders) parts.emplace(splitPartNamed(folder.filename().string()), folder);
  if (!parts.contains(SplitPart::Train) || !(parts.contains(SplitPart::Test) || parts.contains(SplitPart::Validation)))
    return false;
  if (!labelled || !readFolder(parts[SplitPart::Train]).folders.empty()) return true;
  if (!contents.tables.empty()) refuseFolderWithoutClasses(root, contents);
  if (parts.contains(std::nullopt)) return false;  // Among "bus" and "car", "train" is a class.
  throw Error(
      fmt::format("{} holds no class folders. Sort its samples into one folder for each class, or, if the labels "
                  "are in the file names, give a label pattern (--label-pattern).",
                  parts[SplitPart::Train].string()));
}

}  // namespace

Listing listFolders(const fs::path& root, bool frames, bool labelled, const Job& job) {
  const auto listPart = labelled ? listClassFolders : listLooseFiles;
  const FolderContents contents = readFolder(root);
  if (!holdsSplitFolders(root, contents, labelled)) return listPart(root, frames, job);

  Listing listing{.skipped = contents.skipped};
  for (const fs::path& file : contents.media)
    listing.skipped.push_back({file, "It is not inside a train or test folder."});
  for (const fs::path& folder : contents.folders) {
    const std::optional<SplitPart> part = splitPartNamed(folder.filename().string());
    if (!part) {
      listing.warnings.push_back(
          fmt::format("{} is left out: it is neither a train nor a test folder.", folder.string()));
    } else if (labelled && part != SplitPart::Train && readFolder(folder).folders.empty()) {
      listing.warnings.push_back(fmt::format("{} is left out: it has no class folders.", folder.string()));
    } else {
      Listing side = listPart(folder, frames, job);
      for (Listing::Entry& entry : side.entries) entry.part = *part;
      listing.append(side);
    }
  }
  return listing;
}

}  // namespace lbpw
