// What the labels that were found beside an image make of it.

#include <utility>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/codecs/names.hpp"
#include "core/codecs/stored_stack.hpp"
#include "core/dataset/labelled_arrays.hpp"
#include "core/dataset/labels/class_names.hpp"
#include "core/dataset/labels/mask_classes.hpp"
#include "core/dataset/layouts.hpp"
#include "core/image/mask.hpp"

namespace lbpw {
namespace {

constexpr const char* kDefectiveClass = "defective";

/// Makes `read` check that its labels are for an image of the size asked for.
std::shared_ptr<const PixelLabels> sizedLabels(const Sample& sample, const fs::path& file,
                                               std::function<cv::Mat(cv::Size)> read, std::vector<int> classes = {},
                                               std::function<SectionStore(const SampleSource&)> readSections = {}) {
  const auto checked = [image = sample.path, file, read = std::move(read)](cv::Size size) {
    cv::Mat labels = read(size);
    if (labels.size() == size) return labels;
    throw Error("The labels{} are for {}×{} pixels, but {} has {}×{}.", file.empty() ? "" : " in " + file.string(),
                labels.cols, labels.rows, image.string(), size.width, size.height);
  };
  return std::make_shared<PixelLabels>(PixelLabels{checked, std::move(classes), std::move(readSections)});
}

/// Where any of the masks marks a defect.
cv::Mat defectsIn(const std::vector<LabelFile>& masks) {
  cv::Mat joined;
  for (const LabelFile& mask : masks) {
    const cv::Mat marked = readBinaryMask(mask.path) & kDefectPixel;
    if (!joined.empty() && joined.size() != marked.size())
      throw Error("The masks {} and {} differ in size.", masks.front().path.string(), mask.path.string());
    joined = joined.empty() ? marked : joined | marked;
  }
  return joined;
}

Role trainingRole(const Dataset& dataset) { return dataset.bringsSplit() ? Role::Train : Role::Unassigned; }

/// A sample's mask, of one frame or many. It is read when it is listed, and whenever its labels are needed.
struct MaskSource {
  SampleSource source;
  LabelKind kind;
  std::string errorPrefix;

  MaskSummary summary(const Job& job) const {
    std::optional<MaskSummary> all;
    const FrameSink add = [&](const StoredFrame& frame) {
      job.throwIfCancelled();
      const MaskSummary own = summaryOf(labelsOfMask(frame, kind), kind);
      all ? addSection(*all, own) : void(all = own);
      return true;
    };
    prefixingErrors(errorPrefix, [&] {
      const std::optional<StoredStack> stack =
          source.pixels || fs::is_directory(source.path) ? std::nullopt : sections();
      if (stack) return withDecodingErrors([&] { stack->supply({{}, source.path, add}); });
      if (!source.pixels) return readStoredFrames(source.path, false, add);
      for (std::size_t index = 0; index < source.pixels->frames.size(); ++index) add(arrayFrame(index));
    });
    return all.value_or(MaskSummary{});
  }

  FileLabels image() const {
    return prefixingErrors(errorPrefix, [&] {
      if (source.pixels && source.pixels->frames.size() > 1) throw Error("It is a stack, not one image.");
      return labelsOfMask(source.pixels ? arrayFrame(0) : readStoredImage(source.path), kind);
    });
  }

  SectionStore sectionsFor(const SampleSource& volume, const MaskClasses& classes) const {
    // Files agree by what they say, whatever spacing the user states.
    StackOptions unspaced = volume.region.stack;
    if (std::exchange(unspaced.spacing, {}) && !unspaced.volumes) unspaced.volumes = true;
    const Geometry geometry = readGeometry({volume.path, volume.pixels, {.stack = unspaced}});
    SectionStore labels({geometry.width, geometry.height}, CV_8UC1, geometry.frames(), kUnlabelled);
    const auto read = [&] {
      const StoredStack laid = openLaidOn(source, volume, geometry);
      for (int index = 0; index < geometry.frames(); ++index) {
        const StoredFrame frame = laid.frameAt(index);
        if (frame.pixels.empty()) continue;
        checkMaskSize(frame.pixels, labels.size(), "a section");
        const FileLabels found = labelsOfMask(frame, kind);
        if (found.legend.size() > 0) labels.put(index, classes.labelsOf(found));
      }
    };
    prefixingErrors(errorPrefix, [&] { withDecodingErrors(read); });
    return labels;
  }

 private:
  StoredFrame arrayFrame(std::size_t index) const {
    const PixelArray& array = *source.pixels;
    return {.pixels = array.frames[index], .mask = array.masks.empty() ? array.mask : array.masks.at(index)};
  }

  std::optional<StoredStack> sections() const {
    std::optional<StoredStack> stack;
    withDecodingErrors([&] { stack = openStack(source); });
    return stack && stack->geometry.isVolume() ? stack : std::nullopt;
  }
};

/// `maskOf(sample)` is nothing if it has none.
void adoptMasks(Dataset& dataset, const std::vector<LabelFile>& files, const std::vector<fs::path>& nameFiles,
                const std::function<std::optional<MaskSource>(std::size_t)>& maskOf, const Job& job) {
  std::vector<MaskSummary> masks(dataset.samples.size());
  const Role learned = trainingRole(dataset);
  parallelFor(masks.size(), job, [&](std::size_t index) {
    if (const auto mask = maskOf(index)) masks[index] = mask->summary(job);
    masks[index].name = files[index].path.empty() ? dataset.samples[index].path : files[index].path;
    masks[index].training = dataset.samples[index].role == learned;
  });
  const auto classes = std::make_shared<MaskClasses>(masks, nameFiles, dataset.warnings);
  dataset.legend = classes->legend();
  dataset.trainingClassCount = classes->trainingClassCount();
  for (std::size_t index = 0; index < masks.size(); ++index) {
    const auto found = maskOf(index);
    if (!found) continue;
    Sample& sample = dataset.samples[index];
    sample.pixelLabels = sizedLabels(
        sample, files[index].path, [classes, mask = *found](cv::Size) { return classes->labelsOf(mask.image()); },
        classes->in(masks[index]),
        [classes, mask = *found](const SampleSource& volume) { return mask.sectionsFor(volume, *classes); });
  }
}

void adoptOutlines(Dataset& dataset, const std::vector<LabelFile>& files) {
  const Role learned = trainingRole(dataset);
  std::vector<std::string> names;
  for (const bool training : {true, false}) {
    for (const bool background : {true, false}) {
      std::set<std::string> found;
      for (std::size_t index = 0; index < files.size(); ++index) {
        if (files[index].outlines && (!training || dataset.samples[index].role == learned))
          found.merge(classesIn(*files[index].outlines, files[index].kind));
      }
      std::ranges::copy_if(found, std::back_inserter(names), [&](const std::string& name) {
        return (name == kBackgroundClass) == background && std::ranges::count(names, name) == 0;
      });
    }
    if (training) dataset.trainingClassCount = int(names.size());
  }
  dataset.legend = legendOfNames(names);
  for (PixelClass& one : dataset.legend.classes) one.value -= int(names.front() == kBackgroundClass);
  for (std::size_t index = 0; index < files.size(); ++index) {
    const LabelFile& file = files[index];
    if (!file.outlines) continue;
    const std::set<std::string> drawn = classesIn(*file.outlines, file.kind);
    const std::vector<int> classes =
        indicesWhere(names.size(), [&](int label) { return drawn.contains(names[label]); });
    const auto draw = [=](cv::Size size) { return labelsOfOutlines(*file.outlines, file.kind, names, size); };
    dataset.samples[index].pixelLabels = sizedLabels(dataset.samples[index], file.path, draw, classes);
  }
}

void requireOneMaskEach(std::size_t images, std::size_t masks) {
  if (images != masks) throw Error("There are {} but {}.", countOf(images, "image"), countOf(masks, "mask"));
}

/// Keeps the files that count for each image, and refuses what can be read in two ways.
void chooseLabelFiles(Listing& listing, TaskKind task, bool allJudged) {
  std::map<SplitPart, std::set<LabelKind>> kinds;
  for (const Listing::Entry& entry : listing.entries) {
    for (const LabelFile& file : entry.labels) kinds[entry.part].insert(file.kind);
  }
  std::map<std::pair<fs::path, const void*>, fs::path> owners;
  for (Listing::Entry& entry : listing.entries) {
    std::vector<LabelFile>& files = entry.labels;
    // Of both, strokes are for learning and masks for judging.
    const bool judged = entry.part > SplitPart::Train || allJudged;
    if (kinds[entry.part].size() > 1)
      std::erase_if(files, [&](const LabelFile& file) { return (file.kind == LabelKind::Scribbles) == judged; });
    if (files.empty()) continue;
    const std::size_t rank = std::ranges::min(files, {}, &LabelFile::rank).rank;
    std::erase_if(files, [&](const LabelFile& file) { return file.rank != rank; });
    for (const LabelFile& file : files) {
      // The masks of one image's several defects are numbered, or lie in a folder of its name.
      const fs::path stem = entry.path.stem();
      if (files.size() > 1 &&
          (task == TaskKind::Segment || (file.path.stem() == stem && file.path.parent_path().filename() != stem))) {
        throw Error("Both {} and {} label {}. Remove one.", files[0].path.string(), files[1].path.string(),
                    entry.path.string());
      }
      const auto [owner, isNew] = owners.emplace(std::pair(file.path, file.outlines.get()), entry.path);
      if (isNew || rank == LabelFile::kListed) continue;
      throw Error("The labels in {} fit both {} and {}. Rename one of the images, or leave it out (--exclude).",
                  file.path.string(), owner->second.string(), entry.path.string());
    }
  }
}

}  // namespace

void keepLabelledImages(Listing& listing, const fs::path& root, bool needsLabels, bool isTestSet) {
  chooseLabelFiles(listing, TaskKind::Segment, isTestSet);
  std::map<SplitPart, LabelFile> examples;
  for (const Listing::Entry& entry : listing.entries) {
    if (!entry.labels.empty()) examples.emplace(entry.part, entry.labels.front());
  }
  if (!needsLabels) return;
  const std::string maps = listing.maps.empty() ? "" : " " + mapsNote(listing.maps);
  if (examples.empty() && listing.masks.empty()) {
    throw Error(
        "{} has no labels for pixels. Beside its folder 'images' it needs 'masks' or 'scribbles' with files of the "
        "same names, or LabelMe's or COCO's JSON.{}",
        root.string(), maps);
  }
  if (!examples.empty()) {
    listing.leaveOut([&](const auto& entry) { return entry.part > SplitPart::Train && !examples.contains(entry.part); },
                     "being in a test folder without labels");
  }
  std::erase_if(listing.entries, [&](const Listing::Entry& entry) {
    const auto example = examples.lower_bound(entry.part);
    const LabelFile other = example == examples.end() ? LabelFile() : example->second;
    if (!entry.labels.empty() || other.kind == LabelKind::Scribbles) return false;
    if (!other.outlines && other.rank != LabelFile::kListed) {
      throw Error("The image {} has no mask, such as masks/{}.png beside its folder.{}", entry.path.string(),
                  entry.path.stem().string(), maps);
    }
    listing.skipped.push_back({entry.path, "No annotation names it."});
    return true;
  });
}

void sortGoodFromDefective(Listing& listing, const fs::path& root, const Job& job) {
  chooseLabelFiles(listing, TaskKind::Inspect, true);
  std::vector<Listing::Entry>& entries = listing.entries;
  std::set<SplitPart> withGood;
  std::set<SplitPart> withMasks;
  for (const Listing::Entry& entry : entries) {
    if (isGoodName(entry.label)) withGood.insert(entry.part);
    if (!entry.labels.empty()) withMasks.insert(entry.part);
  }
  // Kolektor's images all have masks, which are empty for the good ones; a folder is then one part.
  bool byMasks =
      withGood.empty() && std::ranges::none_of(entries, &std::vector<LabelFile>::empty, &Listing::Entry::labels);
  std::vector<char> blank(entries.size());
  parallelFor(entries.size(), job, [&](std::size_t index) {
    if (!entries[index].labels.empty() && (byMasks || entries[index].label == kNoClass))
      blank[index] = char(cv::countNonZero(defectsIn(entries[index].labels)) == 0);
  });
  std::set<std::string> goodFolders;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (blank[index] != 0) goodFolders.insert(entries[index].label);
  }
  byMasks = byMasks && !goodFolders.empty();
  std::set<std::string> unsorted;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    Listing::Entry& entry = entries[index];
    const bool loose = entry.label == kNoClass;
    const bool sorted = withGood.contains(entry.part) || entry.part == SplitPart::Test;
    if (!sorted && !byMasks) unsorted.insert(entry.label);
    if (!entry.labels.empty() && (byMasks || loose)) {
      if (goodFolders.size() > 1 && !loose && entry.group.empty()) entry.group = entry.label;
      entry.label = blank[index] != 0 ? kGoodClass : kDefectiveClass;
    } else if (isGoodName(entry.label) || (!sorted && entry.labels.empty()) ||
               (loose && withMasks.contains(entry.part) && !withGood.contains(entry.part))) {
      entry.label = kGoodClass;
    } else if (loose) {
      listing.skipped.push_back({entry.path, "It lies neither in 'good' nor in the folder of a kind of defect."});
    }
  }
  if (unsorted.size() > 1) {
    throw Error(
        "{} has images in several folders, and none is called 'good'. Name the one with the good images so, or give "
        "that folder alone.",
        root.string());
  }
  std::erase_if(entries, [](const Listing::Entry& entry) { return entry.label == kNoClass; });
  if (entries.empty()) throw Error("There are no images in {}.{}", root.string(), skippedNote(listing.skipped));
}

void addSegmentTargets(Dataset& dataset, const Listing& listing, const Job& job) {
  std::vector<LabelFile> files(listing.entries.size());
  std::set<bool> outlined;
  for (std::size_t index = 0; index < files.size(); ++index) {
    if (listing.entries[index].labels.empty()) continue;
    files[index] = listing.entries[index].labels.front();
    outlined.insert(bool(files[index].outlines));
  }
  if (outlined.size() > 1) throw Error("Some images have masks and others have polygons. Use one kind.");
  const std::vector<fs::path> nameFiles = filtered(listing.labelFiles, namesClasses);
  const auto maskOf = [&](std::size_t index) -> std::optional<MaskSource> {
    const fs::path& file = files[index].path;
    if (file.empty()) return {};
    return MaskSource{{file, {}, {.stack = {dataset.samples[index].region.stack.volumes}}},
                      files[index].kind,
                      "Cannot use the mask " + file.string() + ": "};
  };
  outlined.contains(true) ? adoptOutlines(dataset, files) : adoptMasks(dataset, files, nameFiles, maskOf, job);
  dataset.classes = dataset.legend.names();
}

void addInspectTargets(Dataset& dataset, const Listing& listing) {
  dataset.legend = defectLegend();
  dataset.trainingClassCount = dataset.legend.size();
  for (std::size_t index = 0; index < listing.entries.size(); ++index) {
    const std::vector<LabelFile>& masks = listing.entries[index].labels;
    if (masks.empty() || dataset.isGood(int(index))) continue;
    Sample& sample = dataset.samples[index];
    sample.pixelLabels = sizedLabels(sample, masks.front().path, [masks](cv::Size) { return defectsIn(masks); });
  }
}

std::shared_ptr<const PixelLabels> changedLabels(const PixelLabels& labels,
                                                 const std::function<cv::Mat(const cv::Mat&)>& change) {
  PixelLabels changed = labels;
  if (labels.read) changed.read = [change, read = labels.read](cv::Size size) { return change(read(size)); };
  if (labels.readSections) {
    changed.readSections = [change, read = labels.readSections](const SampleSource& source) {
      SectionStore sections = read(source);
      for (int frame = 0; frame < sections.count(); ++frame) {
        if (sections.has(frame)) sections.put(frame, change(sections.at(frame)));
      }
      return sections;
    };
  }
  return std::make_shared<PixelLabels>(std::move(changed));
}

Dataset toSegment(Dataset images, const std::vector<PixelArray>& masks, LabelKind kind) {
  requireOneMaskEach(images.samples.size(), masks.size());
  images.task = TaskKind::Segment;
  const auto maskOf = [&](std::size_t index) -> std::optional<MaskSource> {
    if (masks[index].frames.empty()) return {};
    return MaskSource{masks[index], kind, "Cannot use the mask of " + images.samples[index].path.string() + ": "};
  };
  for (Sample& sample : images.samples) {
    sample.label = -1;
    sample.pixelLabels.reset();
  }
  adoptMasks(images, std::vector<LabelFile>(masks.size(), {.kind = kind}), {}, maskOf, {});
  images.classes = images.legend.names();
  return images;
}

Dataset toInspect(Dataset images, const std::vector<PixelArray>& masks) {
  if (masks.size() > images.samples.size()) requireOneMaskEach(images.samples.size(), masks.size());
  const std::vector<std::string> given = std::exchange(images.classes, {std::string(kGoodClass)});
  images.task = TaskKind::Inspect;
  images.legend = defectLegend();
  images.trainingClassCount = images.legend.size();
  for (std::size_t index = 0; index < images.samples.size(); ++index) {
    Sample& sample = images.samples[index];
    const bool masked = index < masks.size() && !masks[index].frames.empty();
    const cv::Mat marked = masked ? cv::Mat(maskOfNonZero(masks[index].frames.front()) & kDefectPixel) : cv::Mat();
    const bool defective = masked && cv::countNonZero(marked) > 0;
    const std::string kind = sample.label >= 0 ? given[sample.label] : defective ? kDefectiveClass : images.classes[0];
    sample.label = int(std::ranges::find(images.classes, kind) - images.classes.begin());
    if (sample.label == int(images.classes.size())) images.classes.push_back(kind);
    if (sample.label == 0) sample.pixelLabels.reset();
    if (sample.label > 0 && defective)
      sample.pixelLabels = sizedLabels(sample, {}, [marked](cv::Size) { return marked.clone(); });
  }
  return images;
}

}  // namespace lbpw
