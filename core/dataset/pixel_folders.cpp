// The folders of a dataset to segment or to inspect.

#include "core/base/error.hpp"
#include "core/codecs/folder_walk.hpp"
#include "core/codecs/names.hpp"
#include "core/codecs/text_table.hpp"
#include "core/dataset/labels/class_names.hpp"
#include "core/dataset/layouts.hpp"
#include "core/dataset/numeric_labels.hpp"

namespace lbpw {
namespace {

/// Pascal VOC's lists name the images of each part, and so do the rows of VisA's table, which lies beside the objects'
/// folders. The images that they do not name are left out.
void applySplitLists(Listing& listing, const fs::path& root) {
  std::map<fs::path, SplitPart> parts;
  const auto keyOf = [](const fs::path& image) { return fs::absolute(image).lexically_normal(); };
  for (const fs::path& list : readFolder(root / "ImageSets/Segmentation").others) {
    listing.labelFiles.push_back(list);
    const SplitPart part = splitPartNamed(list.stem().string()).value_or(SplitPart::None);
    for (const TableRow& row : parseTable(readTextFile(list), '\t')) {
      SplitPart& known = parts[keyOf(root / "JPEGImages" / row.cell(0))];
      known = std::max(known, part);
    }
  }
  for (const fs::path& home : {root, root / "..", root / "../.."}) {
    const fs::path table = home / "split_csv/1cls.csv";
    if (!fs::exists(table)) continue;
    listing.labelFiles.push_back(table);
    for (const TableRow& row : parseTable(readTextFile(table), ',')) {  // object,split,label,image,mask
      if (const auto part = splitPartNamed(row.cell(1))) parts[keyOf(home / row.cell(3)).replace_extension()] = *part;
    }
  }
  const auto listed = [&](const Listing::Entry& entry) { return parts.find(keyOf(entry.path).replace_extension()); };
  if (std::ranges::all_of(listing.entries, [&](const auto& entry) { return listed(entry) == parts.end(); })) return;
  listing.leaveOut([&](const auto& entry) { return listed(entry) == parts.end(); }, "not being in the split's lists");
  for (Listing::Entry& entry : listing.entries) entry.part = listed(entry)->second;
}

/// Labels each image with its folder at the depth of "good", which is its kind of defect.
void labelByKindFolders(Listing& listing, const FolderLayout& layout, const fs::path& root) {
  std::optional<std::size_t> depth;
  for (const Listing::Entry& entry : listing.entries) {
    const std::vector<std::string> folders = layout.placeOf(entry.path).folders;
    const std::size_t good = std::ranges::find_if(folders, isGoodName) - folders.begin();
    if (good < folders.size()) depth = std::min(good, depth.value_or(good));
  }
  std::set<std::vector<std::string>> products;
  for (Listing::Entry& entry : listing.entries) {
    std::vector<std::string> folders = layout.placeOf(entry.path).folders;
    if (folders.size() <= depth.value_or(0)) continue;
    entry.label = folders[depth.value_or(0)];
    folders.resize(depth.value_or(0));
    products.insert(folders);
  }
  if (products.size() < 2) return;
  throw Error("{} holds the images of several products. It is one level too high: open one, such as {}.", root.string(),
              (root / products.begin()->front()).string());
}

fs::path innerFolder(const FolderContents& contents, bool (*isWanted)(const std::string&)) {
  const auto found = std::ranges::find_if(contents.folders, isWanted,
                                          [](const fs::path& folder) { return folder.filename().string(); });
  return found == contents.folders.end() ? fs::path() : *found;
}

bool holdsGoodFolder(const fs::path& folder) { return !innerFolder(readFolder(folder), isGoodName).empty(); }

/// Whether most of the images have masks beside them, or there is JSON that is named after one or as COCO's is.
bool holdsLabelFiles(const FolderContents& contents) {
  std::set<std::string> stems;
  for (const fs::path& file : contents.media) stems.insert(lowerCased(sampleStem(file)));
  const auto isMask = [&](const std::string& stem) { return stems.contains(stemWithoutMaskWord(stem).value_or("")); };
  const auto isOutlines = [&](const fs::path& file) {
    const std::string name = lowerCased(file.stem().string());
    return lowerCased(file.extension().string()) == ".json" &&
           (name.find("annotations") != std::string::npos || name.find("coco") != std::string::npos ||
            stems.contains(name));
  };
  // Beside a manifest, JSON says something else.
  return std::ranges::any_of(stems, isMask) ||
         (contents.tables.empty() && std::ranges::any_of(contents.others, isOutlines));
}

/// Where "images" itself is the one volume, its labels are the folder beside it.
void pairSectionFolders(Listing& listing) {
  for (Listing::Entry& image : listing.entries) {
    if (!isImageFolderName(image.path.filename().string())) continue;
    for (const Listing::Entry& other : listing.entries) {
      if (!isMaskFolderName(other.path.filename().string()) || other.path.parent_path() != image.path.parent_path())
        continue;
      const bool strokes = lowerCased(other.path.filename().string()) == "scribbles";
      image.labels.push_back({other.path, strokes ? LabelKind::Scribbles : LabelKind::Masks});
      listing.masks.push_back(other.path);
    }
  }
  std::erase_if(listing.entries,
                [&](const Listing::Entry& entry) { return std::ranges::count(listing.masks, entry.path) > 0; });
}

Listing listPixelFiles(const fs::path& root, const DataSource& source, TaskKind task, bool withVolumes,
                       const Job& job) {
  const DataSource reading{.stack = withVolumes ? source.stackOptions() : StackOptions{false}};
  Listing listing = listTree(root, reading, job);
  if (const fs::path truth = root / "../ground_truth"; root == source.testPath && fs::is_directory(truth))
    listing.append(listTree(truth, reading, job));
  if (reading.stack.volumes == true) pairSectionFolders(listing);
  const FolderLayout layout(root, listing, task);
  layout.pairMasks(listing, source.mapsAsLabels);
  std::set<SplitPart> withImageFolder;
  for (Listing::Entry& entry : listing.entries) {
    const FilePlace place = layout.placeOf(entry.path);
    entry.label = kNoClass;
    entry.part = place.part;
    if (place.amongImages) withImageFolder.insert(place.part);
  }
  if (task == TaskKind::Segment) {
    layout.pairOutlines(listing, job);
    // Beside "images" lie previews, and masks of single objects.
    std::erase_if(listing.entries, [&](const Listing::Entry& entry) {
      const bool aside =
          entry.labels.empty() && withImageFolder.contains(entry.part) && !layout.placeOf(entry.path).amongImages;
      if (aside) listing.labelFiles.push_back(entry.path);
      return aside;
    });
  }
  if (listing.has(SplitPart::Train))
    listing.leaveOut([](const auto& entry) { return entry.part == SplitPart::None; },
                     "lying in no train or test folder");
  std::set<fs::path> imageFolders;
  for (Listing::Entry& entry : listing.entries) {
    imageFolders.insert(entry.path.parent_path());
    if (entry.part == SplitPart::None && !entry.labels.empty()) entry.part = entry.labels.front().part;
  }
  applySplitLists(listing, root);
  if (task == TaskKind::Inspect) labelByKindFolders(listing, layout, root);
  std::erase_if(listing.others, [&](const fs::path& file) {
    if (namesClasses(file)) listing.labelFiles.push_back(file);
    return namesClasses(file) || lowerCased(file.extension().string()) == ".json" ||
           !imageFolders.contains(file.parent_path());
  });
  return listing;
}

}  // namespace

Listing listPixelFolders(const fs::path& root, const DataSource& source, TaskKind task, const Job& job) {
  Listing listing = listPixelFiles(root, source, task, task == TaskKind::Segment, job);
  const auto isLabelled = [](const Listing::Entry& entry) { return !entry.labels.empty(); };
  const auto isUnlabelledSeries = [](const Listing::Entry& entry) {
    return entry.labels.size() != 1 ? fs::is_directory(entry.path) || !entry.region.stack.series.empty()
                                    : !entry.region.stack.series.empty() && !hasNiftiName(entry.labels.front().path);
  };
  if (source.stack.volumes || std::ranges::none_of(listing.entries, isUnlabelledSeries)) return listing;
  // The files of a DICOM series are images if each has labels of its own.
  Listing separate = listPixelFiles(root, source, task, false, job);
  return std::ranges::count_if(separate.entries, isLabelled) > std::ranges::count_if(listing.entries, isLabelled)
             ? separate
             : listing;
}

TaskKind taskOfLayout(const DataSource& source) {
  if (!source.target.empty() ||
      (source.labelPattern.empty() && source.labelMap.empty() && listsMeasurements(source.path)))
    return TaskKind::Regress;
  if (source.masks || source.frames || !source.labelPattern.empty()) return TaskKind::Classify;
  const auto isTraining = [](const std::string& name) { return splitPartNamed(name) == SplitPart::Train; };
  const auto isTruth = [](const std::string& name) { return isOneOf(lowerCased(name), "ground_truth groundtruth"); };
  const FolderContents root = readFolder(source.path);
  fs::path inner = innerFolder(root, isTraining);
  if (inner.empty() && root.folders.size() == 1 && root.folders.front().filename() == "Data") inner = root.folders[0];
  const FolderContents side = inner.empty() ? root : readFolder(inner);
  if (!innerFolder(side, isGoodName).empty())
    return side.folders.size() == 1 || !innerFolder(root, isTruth).empty() ? TaskKind::Inspect : TaskKind::Classify;
  for (const FolderContents* level : {&side, &root}) {
    const fs::path images = innerFolder(*level, isImageFolderName);
    const fs::path labels = innerFolder(*level, isMaskFolderName);
    // VisA has no masks for its good images.
    if (!images.empty() && !labels.empty())
      return holdsGoodFolder(images) && !holdsGoodFolder(labels) ? TaskKind::Inspect : TaskKind::Segment;
    if (!labels.empty() && !side.media.empty() && side.folders.size() <= std::size_t(level == &side))
      return TaskKind::Segment;
    FolderContents files = images.empty() ? side : readFolder(images);
    files.others.insert(files.others.end(), level->others.begin(), level->others.end());
    files.tables = level->tables;
    if ((!images.empty() || (files.folders.empty() && !files.media.empty())) && holdsLabelFiles(files))
      return TaskKind::Segment;
  }
  return TaskKind::Classify;
}

}  // namespace lbpw
