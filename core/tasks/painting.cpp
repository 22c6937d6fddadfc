#include "core/tasks/painting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/base/error.hpp"
#include "core/codecs/folder_walk.hpp"
#include "core/dataset/labelled_arrays.hpp"

namespace lbpw {

const std::vector<Stroke>& Painting::strokesOn(const std::filesystem::path& image) const {
  static const std::vector<Stroke> kNone;
  return strokes.contains(image) ? strokes.at(image) : kNone;
}

void Painting::addClass() {
  if (legend.size() >= kMostPixelClasses) return;
  if (legend.classes.empty()) legend.coding = MaskCoding::Palette;
  const auto taken = [&](const auto& value, auto field) {
    return std::ranges::count(legend.classes, value, field) > 0;
  };
  int name = legend.size() + 1;
  int value = 1;
  int colour = 0;
  while (taken(fmt::format("Class {}", name), &PixelClass::name)) ++name;
  while (taken(value, &PixelClass::value)) ++value;
  while (taken(distinctColour(colour), &PixelClass::colour)) ++colour;
  legend.classes.push_back({fmt::format("Class {}", name), value, distinctColour(colour)});
}

void Painting::removeClass(int label) {
  legend.classes.erase(legend.classes.begin() + label);
  for (auto& [image, own] : strokes) {
    for (Stroke& stroke : own) {
      if (stroke.label == label) stroke.label = kUnlabelled;
      if (stroke.label > label && stroke.label != kUnlabelled) --stroke.label;
    }
  }
}

void Painting::moveImages(const std::function<void(std::filesystem::path&)>& move) {
  const auto before = std::exchange(hashes, {});
  for (auto& [was, own] : std::exchange(strokes, {})) {
    std::filesystem::path image = was;
    move(image);
    std::ranges::move(own, std::back_inserter(strokes[image]));
    if (before.contains(was)) hashes[image] = before.at(was);
  }
}

Painting paintingFor(const AnyModel& model, const std::filesystem::path& file) {
  if (const auto* segmenter = std::get_if<Segmenter>(&model)) return {.model = file, .legend = segmenter->legend()};
  const auto* inspector = std::get_if<Inspector>(&model);
  return inspector ? Painting{.model = file,
                              .legend = defectLegend(),
                              .threshold = inspector->threshold(),
                              .pixelSize = inspector->pixelSize(),
                              .objects = {inspector->leastArea()}}
                   : Painting();
}

AnyModel asPainted(const AnyModel& model, const Experiment& experiment, const Painting& painting) {
  const auto* segmenter = std::get_if<Segmenter>(&model);
  if (segmenter && segmenter->legend().size() == painting.legend.size()) return segmenter->withLegend(painting.legend);
  const auto* inspector = std::get_if<Inspector>(&model);
  const auto* inspecting = std::get_if<InspectTask>(&experiment.task);
  if (!inspector || !inspecting) return model;
  Inspector sized = inspector->withSizes(painting.objects.leastArea, painting.pixelSize);
  // A model's own threshold keeps the rate that was asked for, which the good scores alone would round.
  if (painting.threshold == inspector->threshold()) return sized;
  return painting.threshold ? sized.withThreshold(*painting.threshold)
                            : sized.withFalseAlarmRate(inspecting->falseAlarmRate);
}

std::filesystem::path firstInput(const DataSource& data, const Painting& painting) {
  if (!data.path.empty() || (painting.opened.empty() && painting.added.empty())) return data.path;
  return painting.opened.empty() ? painting.added.front() : painting.opened.front();
}

std::vector<std::filesystem::path> fitPainting(const Corpus& data, Painting& painting) {
  if (!labelsPixels(data.dataset().task)) return {};
  adoptClasses(data.dataset().legend, painting.legend);
  while (painting.legend.size() < 2) painting.addClass();
  std::map<std::filesystem::path, std::uint64_t> present;
  for (int image = 0; image < data.size(); ++image) present[data.dataset().samples[image].path] = data.hash(image);
  const auto known = painting.hashes;
  const auto isInPlace = [&](const std::filesystem::path& image) {
    return present.contains(image) && (!known.contains(image) || known.at(image) == present[image]);
  };
  std::vector<std::filesystem::path> astray;
  std::set<std::filesystem::path> taken;
  for (const auto& [image, own] : painting.strokes) {
    if (isInPlace(image)) painting.hashes[image] = present[*taken.insert(image).first];
  }
  painting.moveImages([&](std::filesystem::path& image) {
    if (isInPlace(image)) return;
    const auto renamed = std::ranges::find_if(present, [&](const auto& one) {
      return known.contains(image) && one.second == known.at(image) && taken.insert(one.first).second;
    });
    if (renamed == present.end()) return astray.push_back(image);
    image = renamed->first;
  });
  return astray;
}

Dataset listPainting(const DataSource& data, TaskKind task, const Painting& painting, const Job& job) {
  // A folder of sections is one volume, and no dataset.
  const bool loose = data.path.empty() || (data.stack.volumes == true && fs::is_directory(data.path) &&
                                           holdsSections(readFolder(data.path)));
  Dataset dataset =
      loose ? listFiles(data.path.empty() ? painting.opened : std::vector{data.path}, false, job, data.stack)
            : listDataset(data, task, job, false);
  if (data.path.empty() && task == TaskKind::Inspect) dataset = toInspect(std::move(dataset));
  dataset.task = task;
  const Dataset added = listFiles(painting.added, false, job, data.stack);
  std::set<std::filesystem::path> listed;
  for (const Sample& sample : dataset.samples) listed.insert(sample.path);
  for (const Sample& sample : added.samples) {
    if (listed.insert(sample.path).second)
      dataset.samples.push_back({.path = sample.path, .role = Role::Test, .region = sample.region});
  }
  std::ranges::copy(added.skipped, std::back_inserter(dataset.skipped));
  return dataset;
}

std::vector<int> adoptClasses(const ClassLegend& ofFiles, ClassLegend& legend) {
  if (legend.classes.empty()) legend.coding = ofFiles.coding;
  std::vector<int> places;
  places.reserve(ofFiles.classes.size());
  for (const PixelClass& one : ofFiles.classes) {
    const auto same = std::ranges::find_if(legend.classes, [&](const PixelClass& known) {
      return ofFiles.coding == MaskCoding::Colours ? known.colour == one.colour : known.value == one.value;
    });
    places.push_back(int(same - legend.classes.begin()));
    if (same == legend.classes.end()) legend.classes.push_back(one);
  }
  if (legend.size() > kMostPixelClasses) throw Error(fmt::format("There are more than {} classes.", kMostPixelClasses));
  return places;
}

cv::Mat storedLabels(const Corpus& data, const Painting& painting, int image, int frame) {
  const SectionStore stored = data.sectionLabels(image);
  if (stored.empty() || !stored.has(frame)) return {};
  ClassLegend legend = painting.legend;
  cv::Mat table(1, 256, CV_8U, cv::Scalar(kUnlabelled));
  std::ranges::copy(adoptClasses(data.dataset().legend, legend), table.data);
  cv::Mat labels;
  cv::LUT(stored.at(frame), table, labels);
  return labels;
}

/// A frame's strokes, over the labels of its file if those are `stored`. Empty if it has neither.
static cv::Mat paintedLabels(const Corpus& data, const Painting& painting, int image, int frame, bool stored) {
  cv::Mat labels = stored ? storedLabels(data, painting, image, frame) : cv::Mat();
  for (const Stroke& stroke : painting.strokesOn(data.dataset().samples[image].path)) {
    if (stroke.frame != frame) continue;
    if (labels.empty())
      labels = cv::Mat(data.shape(image).height, data.shape(image).width, CV_8U, cv::Scalar(kUnlabelled));
    drawStroke(stroke, labels);
  }
  return labels;
}

Corpus paintedCorpus(const Corpus& data, const Painting& painting) {
  const auto shared = std::make_shared<const Painting>(painting);
  Dataset dataset = data.dataset();
  dataset.legend = painting.legend;
  const std::vector<int> places = adoptClasses(data.dataset().legend, dataset.legend);
  dataset.trainingClassCount = dataset.legend.size();
  if (dataset.task == TaskKind::Segment) dataset.classes = dataset.legend.names();
  for (int image = 0; image < data.size(); ++image) {
    Sample& sample = dataset.samples[image];
    const std::vector<Stroke>& strokes = shared->strokesOn(sample.path);
    const bool stored = sample.pixelLabels && (strokes.empty() || sample.role != Role::Test);
    const bool teaches = !strokes.empty() || (sample.role != Role::Test && (stored || dataset.isGood(image)));
    sample.role = teaches ? Role::Train : Role::Test;
    if (!stored && strokes.empty()) continue;
    std::set<int> classes;
    for (const int label : stored ? sample.pixelLabels->classes : std::vector<int>()) classes.insert(places[label]);
    for (const Stroke& stroke : strokes) classes.insert(stroke.label);
    classes.erase(kUnlabelled);
    const auto read = [=](cv::Size) { return paintedLabels(data, *shared, image, 0, stored); };
    const auto readSections = [=](const SampleSource&) {
      const Shape shape = data.shape(image);
      SectionStore sections({shape.width, shape.height}, CV_8U, shape.frames, kUnlabelled);
      for (int frame = 0; frame < shape.frames; ++frame) {
        // A frame whose strokes were all erased teaches nothing, as in a file.
        const cv::Mat labels = paintedLabels(data, *shared, image, frame, stored);
        if (!labels.empty() && cv::countNonZero(labels != kUnlabelled) > 0) sections.put(frame, labels);
      }
      return sections;
    };
    sample.pixelLabels =
        std::make_shared<PixelLabels>(PixelLabels{read, {classes.begin(), classes.end()}, readSections});
  }
  return data.withTargets(std::move(dataset));
}

/// The labels of the upper, or the lower, half of each class's pixels in each frame.
static std::shared_ptr<const PixelLabels> halfOfEachClass(const PixelLabels& whole, bool upper) {
  return changedLabels(whole, [upper](const cv::Mat& all) {
    cv::Mat_<std::uint8_t> labels = all.clone();
    const std::vector<std::int64_t> areas = classAreas(labels, kMostPixelClasses);
    std::vector<std::int64_t> seen(areas.size());
    for (std::uint8_t& label : labels) {
      if (label != kUnlabelled && (2 * seen[label]++ < areas[label]) != upper) label = kUnlabelled;
    }
    return cv::Mat(labels);
  });
}

Corpus comparedCorpus(const Corpus& data, const Painting& painting, const Job& job) {
  Dataset dataset = paintedCorpus(data, painting).dataset();
  const auto isLabelled = [](const Sample& sample) { return sample.label >= 0 || sample.pixelLabels; };
  for (int image = 0; Sample & sample : dataset.samples) {
    const Role given = data.dataset().samples[image++].role;
    const std::vector<Stroke>& strokes = painting.strokesOn(sample.path);
    if (strokes.empty()) sample.role = given;
    if (dataset.task != TaskKind::Inspect || strokes.empty()) continue;
    if (std::ranges::count(strokes, kDefectPixel, &Stroke::label) > 0) sample.label = int(dataset.classes.size());
    if (sample.label < 0) sample.pixelLabels.reset();
  }
  if (std::ranges::count(dataset.samples, std::ssize(dataset.classes), &Sample::label) > 0)
    dataset.classes.emplace_back("painted");
  if (std::ranges::none_of(dataset.samples,
                           [&](const Sample& one) { return one.role == Role::Test && isLabelled(one); })) {
    for (Sample& sample : dataset.samples) sample.role = Role::Unassigned;
  }
  if (!painting.strokes.empty())
    dataset.warnings.emplace_back(
        "Strokes count as labels here. The command line sees them only once they are exported.");
  if (dataset.task != TaskKind::Segment || std::ranges::count_if(dataset.samples, isLabelled) != 1)
    return data.withTargets(std::move(dataset));

  const Sample only = *std::ranges::find_if(dataset.samples, isLabelled);
  const auto half = [&](Role role) {
    return Sample{.path = only.path,
                  .role = role,
                  .region = only.region,
                  .pixelLabels = halfOfEachClass(*only.pixelLabels, role == Role::Train)};
  };
  dataset.samples = {half(Role::Train), half(Role::Test)};
  dataset.warnings.insert(dataset.warnings.begin(),
                          "Only one image has labels, so half of each class's pixels train and the others test. That "
                          "ranks the methods; paint a second image for an estimate on new ones.");
  return Corpus::fromSamples(std::move(dataset), data.options(), job);
}

}  // namespace lbpw
