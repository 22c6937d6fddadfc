#pragma once

#include "core/dataset/dataset.hpp"
#include "core/dataset/labels/outline_file.hpp"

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

bool hasTrainPart(const std::map<std::string, SplitPart>& parts);
/// Whether these folders hold something to test on. "test1", "test2", … alone are experiments.
bool isSplit(const std::map<std::string, SplitPart>& parts);

/// What is the same in all spellings of one label or group: the encoding of its accents, and "1" beside "1.0".
std::string spellingKey(const std::string& name);

/// A file with labels for the pixels of an image.
struct LabelFile {
  static constexpr std::size_t kListed = SIZE_MAX;  ///< The rank of a file that a manifest names.

  std::filesystem::path path;
  LabelKind kind = LabelKind::Masks;
  std::size_t rank = 0;  ///< Of an image's files, those of the least rank count.
  SplitPart part = SplitPart::None;
  std::shared_ptr<const ImageOutlines> outlines;  ///< Null for a mask.
};

/// The label of an image to segment, and of one to inspect that nothing has given a class yet.
inline constexpr const char* kNoClass = "/";

/// What each way of giving labels produces: samples whose classes are still names.
struct Listing {
  struct Entry {
    std::filesystem::path path;
    std::string label;
    std::string group;
    SplitPart part = SplitPart::None;
    SampleRegion region;
    std::vector<LabelFile> labels;
    double value = 0;
  };
  std::vector<Entry> entries;
  std::vector<SkippedFile> skipped;
  std::vector<std::string> warnings;
  std::vector<std::filesystem::path> masks;       ///< Files that are no samples, but the masks of samples.
  std::vector<std::filesystem::path> others;      ///< Files among the samples that are neither images nor clips.
  std::vector<std::filesystem::path> maps;        ///< What our models wrote.
  std::vector<std::filesystem::path> labelFiles;  ///< All else that belongs to the labels.
  std::size_t excluded = 0;
  std::optional<std::string> heading;  ///< Of the column of labels, if they come from a manifest.
  bool decimalComma = false;           ///< Semicolons part its cells, as they do where numbers have a decimal comma.

  void append(const Listing& other);
  /// Gives labels and groups with one `spellingKey` one spelling: the shortest.
  void unifySpellings();
  bool has(SplitPart part) const;
  /// Moves entries to `skipped`.
  void skip(const std::function<bool(const Entry&)>& isUnusable, const std::string& reason);
  /// Drops entries, with one warning that they are "left out for" this reason.
  void leaveOut(const std::function<bool(const Entry&)>& isUnwanted, std::string_view reason);
  /// Moves the maps that a model wrote from the entries to `maps`.
  void setMapsAside(const Job& job);
};

/// "3 masks (such as a.png)".
std::string countWithExample(const std::vector<std::filesystem::path>& files, std::string_view noun);
/// The sentence that says why these maps are not used.
std::string mapsNote(const std::vector<std::filesystem::path>& maps);

/// Class folders, or train and test folders of them. With a label pattern, any arrangement of files will do.
Listing listFolders(const std::filesystem::path& root, const DataSource& source, const Job& job);

/// Every sample under `root`, without labels.
Listing listTree(const std::filesystem::path& root, const DataSource& source, const Job& job);

/// Images to segment or to inspect, in any layout, with the files that label their pixels.
Listing listPixelFolders(const std::filesystem::path& root, const DataSource& source, TaskKind task, const Job& job);
/// Leaves each image to segment one file of labels at most. With `needsLabels`, only strokes may be missing.
void keepLabelledImages(Listing& listing, const std::filesystem::path& root, bool needsLabels, bool isTestSet);
/// Labels each image to inspect "good" or with its kind of defect, by its folder or else by its mask.
void sortGoodFromDefective(Listing& listing, const std::filesystem::path& root, const Job& job);
/// These give `dataset`, whose samples are the listing's entries, its legend and its pixel labels.
void addSegmentTargets(Dataset& dataset, const Listing& listing, const Job& job);
void addInspectTargets(Dataset& dataset, const Listing& listing);

/// What a manifest must give each sample.
struct WantedLabels {
  enum class Kind { Optional, Classes, Numbers } kind = Kind::Classes;
  std::string column;  ///< As the user named it, or empty.
};

Listing listManifest(const std::filesystem::path& manifest, const WantedLabels& wanted, const Job& job);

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
/// Renames, merges and drops classes as the rows of `map` say.
void applyLabelMap(Listing& listing, const std::filesystem::path& map);

}  // namespace lbpw
