#pragma once

#include <optional>

#include "core/dataset/dataset.hpp"

namespace lbpw {

/// A part of the user's own split. Validation is the test set where there is no other.
enum class SplitPart { None, Train, Validation, Test };

/// The part that a folder or a cell names, in any letter case.
std::optional<SplitPart> splitPartNamed(std::string_view name);

/// What each way of giving labels produces: samples whose classes are still names.
struct Listing {
  struct Entry {
    std::filesystem::path path;
    std::string label;
    std::string group;
    SplitPart part = SplitPart::None;
  };
  std::vector<Entry> entries;
  std::vector<SkippedFile> skipped;
  std::vector<std::string> warnings;

  void append(const Listing& other);
  /// Gives labels and groups that differ only in how their accents are encoded the spelling that comes first.
  void unifySpellings();
  bool has(SplitPart part) const;
};

/// Class folders, or train and test folders of them. If `labelled` is false, any arrangement of files will do.
Listing listFolders(const std::filesystem::path& root, bool frames, bool labelled, const Job& job);

/// If `labelled` is false, the label column may be missing.
Listing listManifest(const std::filesystem::path& manifest, bool labelled, const Job& job);

bool isOutexProblem(const std::filesystem::path& folder);
/// The three lists of a problem: classes, training images and test images.
std::vector<std::filesystem::path> outexLists(const std::filesystem::path& problem);
Listing listOutexProblem(const std::filesystem::path& problem, const Job& job);

/// Takes each label from the first group of `pattern` that matches in the file's name.
void applyLabelPattern(Listing& listing, const std::string& pattern, const Job& job);
/// Renames, merges and drops classes as the rows of `map` say.
void applyLabelMap(Listing& listing, const std::filesystem::path& map);

}  // namespace lbpw
