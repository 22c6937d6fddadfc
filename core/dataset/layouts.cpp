#include "core/dataset/layouts.hpp"

#include <fmt/format.h>

#include <array>
#include <regex>

#include "core/base/lists.hpp"
#include "core/codecs/folder_walk.hpp"
#include "core/codecs/names.hpp"

namespace lbpw {
namespace {

/// The names of the folders that hold labels. Of an image's labels in several, those of the first row count.
constexpr std::array<std::string_view, 6> kLabelFolders{
    "scribbles",
    "masks ground_truth groundtruth",         // Ours, MVTec's and VisA's.
    "segmentationclasspng",                   // LabelMe's, beside arrays of the same.
    "segmentationclass mask gt ann_dir",      // Pascal VOC's and CVAT's, anomalib's, MMSegmentation's.
    "labels annotations annot defaultannot",  // Also CamVid's.
    "label annotation ann json truth segmentations segmentation seg rois roi"};
constexpr std::size_t kStrokesRow = 0;
/// "label" is also what can be wrong with a bottle.
constexpr std::size_t kDoubtfulRow = 5;

/// By the whole name, by its last word, or by what follows "train"; past the table if none is there.
std::size_t labelFolderRow(const std::string& name) {
  const std::string lower = lowerCased(name);
  const std::string rest = splitWordIn(name).rest;
  for (const std::string& word : {lower, lower.substr(lower.find_last_of(" _-") + 1), rest == "seg" ? "" : rest}) {
    const auto row = std::ranges::find_if(kLabelFolders, [&](std::string_view names) { return isOneOf(word, names); });
    if (row != kLabelFolders.end()) return row - kLabelFolders.begin();
  }
  return kLabelFolders.size();
}

std::string foldersKey(std::span<const std::string> folders) {
  std::string key = "/";
  for (const std::string& folder : folders) key += caseFolded(folder) + "/";
  return key;
}

/// Finds the images that a file of labels is for.
class ImageIndex {
 public:
  ImageIndex(const std::vector<Listing::Entry>& entries, const FolderLayout& layout, TaskKind task) : task_(task) {
    static const std::regex imageWord("[ _.-]+(?:image|img|sat|raw)$|^(?:image|img)[ _.-]+");
    places_.reserve(entries.size());
    for (const Listing::Entry& entry : entries) {
      const FilePlace& place = places_.emplace_back(layout.placeOf(entry.path));
      if (place.isLabels) continue;
      const std::string stem = caseFolded(sampleStem(entry.path));
      const std::string folders = foldersKey(place.folders);
      byName_.emplace(stem + folders, places_.size() - 1);
      if (task == TaskKind::Classify) continue;
      // "1.jpg.png" is the mask of "1.jpg"; exported strokes of "a/1.png" were called "a-1.png".
      if (const std::string name = caseFolded(entry.path.filename().string()); name != stem)
        byName_.emplace(name + folders, places_.size() - 1);
      byAlias_.emplace(fmt::format("{}-{}{}", caseFolded(entry.path.parent_path().filename().string()), stem, folders),
                       places_.size() - 1);
      if (const std::string bare = std::regex_replace(stem, imageWord, ""); bare != stem)
        byAlias_.emplace(bare + folders, places_.size() - 1);
    }
  }

  const FilePlace& place(std::size_t entry) const { return places_[entry]; }

  /// The images that fit best, of the first of `names` that any has. They lie in the folders `above` and `below`, and
  /// if `loosely`, in any others between those.
  std::vector<std::size_t> find(const std::vector<std::string>& names, std::span<const std::string> above,
                                std::span<const std::string> below, bool loosely, const FilePlace& labels) const {
    for (const bool loose : {false, true}) {
      for (const Index* index : {&byName_, &byAlias_}) {
        for (const std::string& name : names) {
          std::vector<std::size_t> found = best(*index, name + foldersKey(above), foldersKey(below), loose, labels);
          if (!found.empty()) return found;
        }
      }
      if (!loosely) break;
    }
    return {};
  }

  std::vector<std::size_t> imagesOfMask(const FilePlace& mask, const std::string& stem) const {
    const std::optional<std::string> bare = stemWithoutMaskWord(stem);
    std::vector<std::size_t> found;
    if (bare) found = find({*bare}, mask.folders, {}, false, mask);
    if (!found.empty() || !mask.labelsAt) return found;
    const auto above = std::span(mask.folders).first(*mask.labelsAt);
    const auto below = std::span(mask.folders).subspan(*mask.labelsAt + 1);
    // Among the classes, "mask" may be one, beside "no-mask".
    const bool loosely = task_ == TaskKind::Classify ? !above.empty() : mask.isLabels;
    found = find({stem, bare.value_or(stem)}, above, below, loosely, mask);
    if (!found.empty() || below.empty() || !mask.isLabels) return found;
    // MVTec LOCO has a folder of masks for each image.
    return find({caseFolded(below.back())}, above, below.first(below.size() - 1), true, mask);
  }

 private:
  using Index = std::multimap<std::string, std::size_t>;

  std::vector<std::size_t> best(const Index& index, const std::string& start, const std::string& end, bool loose,
                                const FilePlace& labels) const {
    const std::string key = loose ? start : start + end.substr(1);
    std::map<std::array<std::size_t, 5>, std::vector<std::size_t>> byMisfit;
    for (auto at = index.lower_bound(key); at != index.end() && (loose ? at->first.starts_with(key) : at->first == key);
         ++at) {
      const FilePlace& image = places_[at->second];
      if (loose && (image.labelsAt || !at->first.substr(start.size() - 1).ends_with(end))) continue;
      if (image.part != labels.part && image.part != SplitPart::None && labels.part != SplitPart::None) continue;
      // The ground truth beside "train" and "test" is that of the test's defects.
      const bool inspecting = task_ == TaskKind::Inspect;
      byMisfit[{inspecting && std::ranges::any_of(image.folders, isGoodName), !image.amongImages, image.folders.size(),
                std::size_t(image.partFolder != labels.partFolder) + std::size_t(image.part != labels.part),
                inspecting && image.part != SplitPart::Test}]
          .push_back(at->second);
    }
    return byMisfit.empty() ? std::vector<std::size_t>() : byMisfit.begin()->second;
  }

  TaskKind task_;
  std::vector<FilePlace> places_;
  Index byName_;
  Index byAlias_;
};

}  // namespace

bool isImageFolderName(const std::string& name) {
  return isOneOf(lowerCased(name), "images image imgs img img_dir jpegimages");
}

bool isMaskFolderName(const std::string& name) { return labelFolderRow(name) < kLabelFolders.size(); }

bool isGoodName(const std::string& name) {
  const SplitWord word = splitWordIn(name);
  return isOneOf(word.part ? word.rest : lowerCased(name), "good ok normal defect_free defect-free no_defect");
}

std::optional<std::string> stemWithoutMaskWord(const std::string& stem) {
  static const std::regex named(
      "(.+?)[ _.-]+(?:masks?|seg|(?:simple )?segmentation|gt|groundtruth|labels?|roi|anno|annotation)"
      "(?:[ _-]?\\d{1,2})?( \\(.*\\))?|(.*\\d)mask|(?:mask|seg|gt)[ _.-]+(.+)");
  const bool likely = std::ranges::any_of(std::array{"mask", "seg", "gt", "groundtruth", "label", "roi", "anno"},
                                          [&](const char* word) { return stem.find(word) != std::string::npos; });
  std::smatch match;
  if (!likely || !std::regex_match(stem, match, named)) return std::nullopt;
  return match.format("$1$2$3$4");
}

FolderLayout::FolderLayout(fs::path root, const Listing& listing, TaskKind task) : root_(std::move(root)), task_(task) {
  if (task == TaskKind::Classify) return;  // A class may be called "train"; the class folders know.
  std::set<std::string> names;
  for (const Listing::Entry& entry : listing.entries) {
    for (const fs::path& folder : entry.path.lexically_relative(root_).parent_path()) names.insert(folder.string());
  }
  parts_ = splitFoldersAmong({names.begin(), names.end()});
  if (!isSplit(parts_) && !hasTrainPart(parts_)) parts_.clear();
}

FilePlace FolderLayout::placeOf(const fs::path& file) const {
  FilePlace place;
  for (const fs::path& step : file.lexically_relative(root_).parent_path()) {
    const std::string folder = step.string();
    const SplitWord word = parts_.empty() ? SplitWord() : splitWordIn(folder);
    const std::size_t row = place.labelsAt ? kLabelFolders.size() : labelFolderRow(folder);
    const bool labels = row < kLabelFolders.size();
    if (word.part && place.partFolder.empty() && (labels || parts_.contains(folder))) {
      place.part = *word.part;
      place.partFolder = folder;
      if (!labels) continue;
    }
    place.amongImages |= isImageFolderName(folder);
    if (folder == ".." || isImageFolderName(folder)) continue;
    if (labels) {
      const std::string name = word.part ? word.rest : lowerCased(folder);
      const bool plain = row < kDoubtfulRow && (isOneOf(name, kLabelFolders[row]) || name.ends_with("masks"));
      place.labelsAt = place.folders.size();
      place.isLabels = task_ != TaskKind::Classify && (plain || (task_ == TaskKind::Segment && !place.amongImages));
    }
    place.folders.push_back(folder);
  }
  return place;
}

void FolderLayout::pairMasks(Listing& listing, bool mapsAsLabels) const {
  std::vector<Listing::Entry>& entries = listing.entries;
  const ImageIndex index(entries, *this, task_);
  std::vector<fs::path> files = mapped(entries, &Listing::Entry::path);
  if (mapsAsLabels) files.insert(files.end(), listing.maps.begin(), listing.maps.end());
  if (mapsAsLabels) listing.maps.clear();

  // A file whose image is missing is a mask if most of those that are marked like it are.
  std::vector<std::string> marks(files.size());
  std::vector<bool> isMask(files.size());
  std::map<std::string, int> pairedLessUnpaired;
  for (std::size_t file = 0; file < files.size(); ++file) {
    const FilePlace place = file < entries.size() ? index.place(file) : placeOf(files[file]);
    const std::string stem = caseFolded(sampleStem(files[file]));
    if (place.labelsAt) marks[file] = foldersKey(std::span(place.folders).first(*place.labelsAt + 1));
    if (!place.labelsAt && stemWithoutMaskWord(stem)) marks[file] = "name";
    if (marks[file].empty()) continue;
    const std::size_t row = place.labelsAt ? labelFolderRow(place.folders[*place.labelsAt]) : kLabelFolders.size();
    const bool strokes = row == kStrokesRow || sampleStem(files[file]).ends_with("_Labels");  // ilastik's
    const std::vector<std::size_t> images = index.imagesOfMask(place, stem);
    for (const std::size_t image : images)
      entries[image].labels.push_back(
          {files[file], strokes ? LabelKind::Scribbles : LabelKind::Masks, row, place.part});
    pairedLessUnpaired[marks[file]] += images.empty() ? -1 : 1;
    isMask[file] = !images.empty() || place.isLabels || (task_ == TaskKind::Inspect && stem.ends_with("_mask"));
  }
  std::vector<Listing::Entry> samples;
  for (std::size_t file = 0; file < files.size(); ++file) {
    const bool isMap = file >= entries.size();
    if ((isMask[file] || pairedLessUnpaired[marks[file]] > 0) && (isMap || entries[file].labels.empty())) {
      listing.masks.push_back(files[file]);
    } else if (!isMap) {
      samples.push_back(std::move(entries[file]));
    }
  }
  entries = std::move(samples);
}

void FolderLayout::pairOutlines(Listing& listing, const Job& job) const {
  const ImageIndex index(listing.entries, *this, task_);
  std::set<SplitPart> masked;
  for (const Listing::Entry& entry : listing.entries) {
    if (!entry.labels.empty()) masked.insert(entry.part);
  }
  if (std::ranges::all_of(listing.entries, [&](const auto& entry) { return masked.contains(entry.part); })) return;
  for (const fs::path& file : listing.others) {
    if (lowerCased(file.extension().string()) != ".json") continue;
    job.throwIfCancelled();
    FilePlace place = placeOf(file);
    const auto folders = std::span(place.folders);
    const auto above = folders.first(place.labelsAt.value_or(folders.size()));
    const bool strokes = place.labelsAt && labelFolderRow(folders[*place.labelsAt]) == kStrokesRow;
    std::vector<ImageOutlines> described = readOutlineFile(file);
    if (!described.empty()) listing.labelFiles.push_back(file);
    for (ImageOutlines& outlines : described) {
      std::ranges::replace(outlines.image, '\\', '/');
      const fs::path image = outlines.image;
      FilePlace named = placeOf(root_ / image.relative_path());
      if (named.part == SplitPart::None) named = {named.folders, {}, false, false, place.part, place.partFolder};
      // COCO's "instances_val2017.json".
      for (const std::string& word : splitAt(file.stem().string(), '_')) {
        if (named.part == SplitPart::None && image != file.filename())
          named.part = splitPartNamed(word).value_or(SplitPart::None);
      }
      if (place.labelsAt && image == file.filename()) named.folders.assign(above.end() + 1, folders.end());
      // The folders before the name may be those of another machine.
      std::vector<std::size_t> found;
      for (std::size_t dropped = 0; found.empty() && dropped <= named.folders.size(); ++dropped) {
        found = index.find({caseFolded(image.filename().string()), caseFolded(image.stem().string())}, above,
                           std::span(named.folders).subspan(dropped), dropped == 0, named);
      }
      const std::size_t rank = file.stem().string().starts_with("instances") ? 0 : 1;  // Beside COCO's key points.
      const LabelFile labels{file, strokes ? LabelKind::Scribbles : LabelKind::Masks, rank, named.part,
                             std::make_shared<ImageOutlines>(std::move(outlines))};
      for (const std::size_t entry : found) {
        if (!masked.contains(listing.entries[entry].part)) listing.entries[entry].labels.push_back(labels);
      }
    }
  }
}

}  // namespace lbpw
