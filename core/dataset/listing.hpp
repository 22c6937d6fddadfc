#pragma once

#include <map>
#include <optional>

#include "core/dataset/dataset.hpp"

namespace lbpw {

/// A part of the user's own split. Validation is the test set where there is no other.
enum class SplitPart { None, Train, Validation, Test };

/// A name taken apart: "seg_train" is the part Train and the rest "seg". Words such as "images" and "set" are no rest.
struct SplitWord {
  std::optional<SplitPart> part;
  std::string rest;
};
SplitWord splitWordIn(std::string_view name);

/// The part that a cell names, in any letter case.
std::optional<SplitPart> splitPartNamed(std::string_view name);

/// Those of these folders that are parts of a split. "train_station" is one only beside "test_station".
std::map<std::string, SplitPart> splitFoldersAmong(const std::vector<std::string>& names);

/// What is the same in all spellings of one label or group: the encoding of its accents, and "1" beside "1.0".
std::string spellingKey(const std::string& name);

/// What each way of giving labels produces: samples whose classes are still names.
struct Listing {
  struct Entry {
    std::filesystem::path path;
    std::string label;
    std::string group;
    SplitPart part = SplitPart::None;
    SampleRegion region;
    std::vector<std::filesystem::path> masksBeside;
  };
  std::vector<Entry> entries;
  std::vector<SkippedFile> skipped;
  std::vector<std::string> warnings;
  std::vector<std::filesystem::path> masks;   ///< Files that are no samples, but the masks of samples.
  std::vector<std::filesystem::path> others;  ///< Files among the samples that are neither images nor clips.
  std::size_t excluded = 0;

  void append(const Listing& other);
  /// Gives labels and groups with one `spellingKey` one spelling: the shortest.
  void unifySpellings();
  bool has(SplitPart part) const;
};

/// Class folders, or train and test folders of them. If `labelled` is false, any arrangement of files will do.
Listing listFolders(const std::filesystem::path& root, bool frames, bool labelled, const Job& job);

/// Every sample under `root`, without labels.
Listing listTree(const std::filesystem::path& root, bool frames, const Job& job);

bool isMaskFolderName(const std::string& name);
/// Takes the masks out of the entries, which lie under `root`. A mask has its image's name with a word such as "_mask",
/// or lies in a folder such as "masks" beside the images.
void setMasksAside(Listing& listing, const std::filesystem::path& root);

/// If `labelled` is false, the label column may be missing.
Listing listManifest(const std::filesystem::path& manifest, bool labelled, const Job& job);

/// The folder itself if it is a problem, and otherwise the problems directly in it.
std::vector<std::filesystem::path> outexProblemsIn(const std::filesystem::path& folder);
/// The three lists of a problem: classes, training images and test images.
std::vector<std::filesystem::path> outexLists(const std::filesystem::path& problem);
Listing listOutexProblem(const std::filesystem::path& problem, const Job& job);

/// Takes each label from the first group of `pattern` that matches in the file's name.
void applyLabelPattern(Listing& listing, const std::string& pattern, const Job& job);
/// The same for groups. A sample whose name does not match keeps its group.
void applyGroupPattern(Listing& listing, const std::string& pattern, const Job& job);
/// Leaves out the files in whose name, or in whose path from `root`, `pattern` is found.
void applyExclusion(Listing& listing, const std::string& pattern, const std::filesystem::path& root, const Job& job);
/// The same, by `source.exclude`, for samples that were listed in another way.
void dropExcluded(const DataSource& source, Dataset& dataset);
/// Renames, merges and drops classes as the rows of `map` say.
void applyLabelMap(Listing& listing, const std::filesystem::path& map);

}  // namespace lbpw
