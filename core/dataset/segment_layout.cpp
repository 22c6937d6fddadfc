#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/codecs/folder_walk.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/inspect_layout.hpp"
#include "core/dataset/labels/label_export.hpp"
#include "core/dataset/labels/outline_file.hpp"
#include "core/dataset/listing.hpp"
#include "core/dataset/pixel_dataset.hpp"

namespace lbpw {
namespace {

namespace fs = std::filesystem;

/// Where one image's labels are.
struct LabelPlace {
  fs::path file;
  LabelKind kind = LabelKind::Masks;
  std::optional<ImageOutlines> outlines;
};

std::vector<fs::path> jsonFilesIn(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code unreadable;
  for (fs::directory_iterator at(folder, unreadable), end; !unreadable && at != end; at.increment(unreadable)) {
    const fs::path& file = at->path();
    if (lowerCased(file.extension().native()) == ".json" && !isLitter(file.filename())) files.push_back(file);
  }
  std::ranges::sort(files);
  return files;
}

/// What an image's name and its labels' have in common.
std::string pairingKey(fs::path name) {
  return lowerCased(withAccents(name.replace_extension().generic_string(), Accents::Composed));
}

class SegmentLayout {
 public:
  SegmentLayout(const DataSource& source, bool needsLabels, Job job)
      : source_(source), needsLabels_(needsLabels), job_(std::move(job)) {}

  void addSide(const fs::path& side, Role role) {
    const fs::path inner = folderNamed(side, "images");
    const fs::path images = inner.empty() ? side : inner;
    const fs::path masks = folderNamed(side, "masks");
    const fs::path scribbles = folderNamed(side, "scribbles");
    // Of both, strokes are for learning and masks for judging.
    const bool scribbled = !scribbles.empty() && (masks.empty() || role != Role::Test);
    const fs::path labels = scribbled ? scribbles : masks;
    const std::map<std::string, LabelPlace> places =
        placesIn({side, inner, labels, folderNamed(side, "annotations labels")}, labels,
                 scribbled ? LabelKind::Scribbles : LabelKind::Masks);
    if (places.empty() && needsLabels_) {
      throw Error(
          fmt::format("{} has no labels for pixels. Beside its folder 'images' it needs 'masks' or 'scribbles' "
                      "with files of the same names, or LabelMe's or COCO's JSON.",
                      side.native()));
    }

    Dataset listed;
    for (const FoundSample& found : findSamples(images, false, dataset_.images.skipped, job_)) {
      if (!inner.empty() || !isOneOf(lowerCased(found.branch), "masks scribbles")) {
        listed.samples.push_back({.path = found.path, .role = role});
      }
    }
    dropExcluded(source_, listed);
    for (const Sample& found : listed.samples) {
      dataset_.images.samples.push_back(found);
      const std::string key = pairingKey(found.path.lexically_relative(images));
      auto place = places.end();
      for (const std::string& name :
           {key, key + "_mask", pairingKey(found.path.filename()), lowerCased(found.path.filename().native())}) {
        if (place == places.end()) place = places.find(name);
      }
      if (place != places.end()) {
        places_[found.path] = place->second;
      } else if (needsLabels_ && !scribbled && !masks.empty()) {
        throw Error(fmt::format("The image {} has no mask: {} holds no file named {}.", found.path.native(),
                                masks.native(), found.path.stem().native() + ".png"));
      } else if (needsLabels_ && !scribbled) {
        dataset_.images.skipped.push_back({found.path, "No annotation names it."});
        dataset_.images.samples.pop_back();
      }
    }
  }

  PixelDataset finish(const fs::path& root) {
    if (dataset_.images.samples.empty()) throw Error(fmt::format("There are no labelled images in {}.", root.native()));
    const auto outlined =
        std::ranges::count_if(places_, [](const auto& one) { return one.second.outlines.has_value(); });
    if (outlined > 0 && outlined < std::ssize(places_)) {
      throw Error(fmt::format("Some images of {} have masks and others have polygons. Use one kind.", root.native()));
    }
    outlined > 0 ? gatherOutlineClasses() : gatherMaskClasses(root);
    for (const auto& [image, place] : places_) dataset_.labelFiles.push_back(place.file);
    dataset_.labels = [places = std::make_shared<Places>(std::move(places_)), legend = dataset_.legend](
                          const Sample& sample, cv::Size size) {
      return places->contains(sample.path) ? labelsAt(places->at(sample.path), legend, sample.path, size) : cv::Mat();
    };
    return std::move(dataset_);
  }

 private:
  using Places = std::map<fs::path, LabelPlace>;
  static constexpr const char* kBackground = "background";

  std::map<std::string, LabelPlace> placesIn(const std::set<fs::path>& folders, const fs::path& labels,
                                             LabelKind kind) {
    std::map<std::string, LabelPlace> places;
    const auto add = [&](const fs::path& name, const LabelPlace& place) {
      const auto [at, isNew] = places.emplace(pairingKey(name), place);
      if (isNew) return;
      throw Error(
          fmt::format("Both {} and {} label {}.", at->second.file.native(), place.file.native(), name.stem().native()));
    };
    if (!labels.empty()) {
      for (const FoundSample& mask : findSamples(labels, false, dataset_.images.skipped, job_)) {
        add(mask.path.lexically_relative(labels), {mask.path, kind});
      }
    }
    if (!places.empty()) return places;
    for (const fs::path& folder : folders) {
      for (const fs::path& file : jsonFilesIn(folder)) {
        job_.throwIfCancelled();
        for (ImageOutlines& outlines : readOutlineFile(file)) {
          std::ranges::replace(outlines.image, '\\', '/');
          add(fs::path(outlines.image).filename(), {file, kind, outlines});
        }
      }
    }
    return places;
  }

  void gatherMaskClasses(const fs::path& root) {
    const std::vector<Sample>& samples = dataset_.images.samples;
    std::vector<ClassLegend> legends(samples.size());
    parallelFor(samples.size(), job_, [&](std::size_t index) {
      const auto place = places_.find(samples[index].path);
      if (place != places_.end()) legends[index] = readMaskFile(place->second.file, place->second.kind).legend;
    });
    LegendBuilder classes;
    for (std::size_t index = 0; index < samples.size(); ++index)
      classes.add(legends[index], samples[index].role != Role::Test);
    dataset_.legend = classes.finish();
    dataset_.trainingClassCount = classes.trainingClassCount();
    if (fs::exists(root / kClassNamesFile)) nameClasses(root / kClassNamesFile, dataset_.legend);
  }

  void gatherOutlineClasses() {
    std::vector<std::string> names;
    for (const bool training : {true, false}) {
      std::set<std::string> found;
      for (const Sample& sample : dataset_.images.samples) {
        const auto place = places_.find(sample.path);
        if (place == places_.end() || (sample.role != Role::Test) != training) continue;
        if (place->second.kind == LabelKind::Masks && names.empty()) names.emplace_back(kBackground);
        for (const auto& [name, stroke] : place->second.outlines.value().shapes) found.insert(name);
      }
      for (const std::string& name : found) {
        if (std::ranges::count(names, name) == 0) names.push_back(name);
      }
      if (training) dataset_.trainingClassCount = int(names.size());
    }
    dataset_.legend = legendOfNames(names);
    if (names.empty() || names.front() != kBackground) return;
    for (PixelClass& one : dataset_.legend.classes) --one.value;
  }

  static cv::Mat labelsAt(const LabelPlace& place, const ClassLegend& legend, const fs::path& image, cv::Size size) {
    if (!place.outlines) {
      const FileLabels file = readMaskFile(place.file, place.kind);
      requireLabelSize(place.file, file.labels.size(), image, size);
      return labelsIn(legend, file);
    }
    if (!place.outlines->size.empty()) requireLabelSize(place.file, place.outlines->size, image, size);
    const std::vector<std::string> names = legend.names();
    const auto labelOf = [&](const std::string& name) { return int(std::ranges::find(names, name) - names.begin()); };
    cv::Mat labels(size, CV_8U, cv::Scalar(place.kind == LabelKind::Masks ? labelOf(kBackground) : kUnlabelled));
    for (const auto& [name, shape] : place.outlines->shapes)
      drawStroke({labelOf(name), shape.width, shape.points}, labels);
    return labels;
  }

  const DataSource& source_;
  bool needsLabels_;
  Job job_;
  PixelDataset dataset_;
  Places places_;
};

bool holdsPixelLabels(const fs::path& side) {
  const fs::path images = folderNamed(side, "images");
  if (!images.empty() && !folderNamed(side, "masks scribbles annotations").empty()) return true;
  // Class folders may have JSON beside them that says something else.
  const FolderContents contents = readFolder(images.empty() ? side : images);
  if (contents.media.empty() || !contents.folders.empty() || !readFolder(side).tables.empty()) return false;
  const std::vector<fs::path> files = jsonFilesIn(images.empty() || jsonFilesIn(images).empty() ? side : images);
  return std::ranges::any_of(files, [&](const fs::path& file) {
    const std::string name = lowerCased(file.stem().native());
    return name.find("annotations") != std::string::npos || name.find("coco") != std::string::npos ||
           std::ranges::count(contents.media, file.stem(), &fs::path::stem) > 0;
  });
}

}  // namespace

TaskKind taskOfLayout(const fs::path& folder) {
  std::error_code unreadable;
  if (!fs::is_directory(folder, unreadable)) return TaskKind::Classify;
  if (holdsPixelLabels(sidesOf({folder}).first)) return TaskKind::Segment;
  return isInspectionLayout(folder) ? TaskKind::Inspect : TaskKind::Classify;
}

PixelDataset listSegmentation(const DataSource& source, const Job& job, bool needsLabels) {
  const auto [training, test] = sidesOf(source);
  SegmentLayout layout(source, needsLabels, job);
  layout.addSide(training, test.empty() ? Role::Unassigned : Role::Train);
  if (!test.empty()) layout.addSide(test, Role::Test);
  return layout.finish(source.path);
}

}  // namespace lbpw
