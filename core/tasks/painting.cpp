#include "core/tasks/painting.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/json_arrays.hpp"
#include "core/base/json_fields.hpp"
#include "core/dataset/inspect_layout.hpp"
#include "core/tasks/inspect/inspector.hpp"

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

nlohmann::json Painting::save(std::vector<std::filesystem::path>& files) const {
  const auto place = [&](const std::filesystem::path& file) {
    files.push_back(file);
    return files.size() - 1;
  };
  const nlohmann::json none = nlohmann::json::array();
  nlohmann::json saved = {{"legend", legend}, {"method", codes.text()}, {"false_alarm_rate", falseAlarmRate},
                          {"opened", none},   {"added", none},          {"painted", none}};
  for (const std::filesystem::path& file : opened) saved["opened"].push_back(place(file));
  for (const std::filesystem::path& file : added) saved["added"].push_back(place(file));
  for (const auto& [image, own] : strokes) saved["painted"].push_back({{"image", place(image)}, {"strokes", own}});
  if (!model.empty()) saved["model"] = place(model);
  if (!region.empty()) saved["region"] = place(region);
  putOptional(saved, "threshold", threshold);
  return saved;
}

Painting Painting::restore(const nlohmann::json& saved, const std::vector<std::filesystem::path>& files) {
  const auto file = [&](const nlohmann::json& place) { return files.at(place.get<std::size_t>()); };
  Painting painting{.legend = saved.at("legend"),
                    .codes = CodeSettings::parse(saved.at("method").get<std::string>()),
                    .falseAlarmRate = saved.at("false_alarm_rate"),
                    .threshold = getOptional<double>(saved, "threshold")};
  validateFalseAlarmRate(painting.falseAlarmRate);
  std::ranges::transform(saved.at("opened"), std::back_inserter(painting.opened), file);
  std::ranges::transform(saved.at("added"), std::back_inserter(painting.added), file);
  for (const nlohmann::json& entry : saved.at("painted")) {
    for (const Stroke& stroke : entry.at("strokes").get_to(painting.strokes[file(entry.at("image"))])) {
      requireConsistent(stroke.label == kUnlabelled || stroke.label < painting.legend.size());
    }
  }
  if (saved.contains("model")) painting.model = file(saved["model"]);
  if (saved.contains("region")) painting.region = file(saved["region"]);
  return painting;
}

PixelDataset listPainting(TaskKind task, const Painting& painting, const Job& job) {
  PixelDataset dataset{.labels = [](const Sample&, cv::Size) { return cv::Mat(); }};
  std::error_code unreadable;
  if (painting.opened.size() == 1 && is_directory(painting.opened.front(), unreadable)) {
    const DataSource source{painting.opened.front()};
    dataset = task == TaskKind::Segment ? listSegmentation(source, job, false) : listInspection(source, job);
  } else if (!painting.opened.empty()) {
    dataset.images = listFiles(painting.opened, false, job);
    dataset.images.classes = {"good"};
    for (Sample& sample : dataset.images.samples) sample.label = task == TaskKind::Inspect ? 0 : -1;
  }
  if (task == TaskKind::Inspect) dataset.legend = defectLegend();
  if (task == TaskKind::Segment) dataset.images.classes.clear();
  if (painting.added.empty()) return dataset;
  const Dataset added = listFiles(painting.added, false, job);
  std::vector<Sample>& samples = dataset.images.samples;
  for (const Sample& sample : added.samples) {
    if (std::ranges::count(samples, sample.path, &Sample::path) == 0)
      samples.push_back({.path = sample.path, .role = Role::Test});
  }
  std::ranges::copy(added.skipped, std::back_inserter(dataset.images.skipped));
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

cv::Mat storedLabels(const PixelCorpus& data, const Painting& painting, int image) {
  cv::Mat labels = data.forTesting({image}, {}).labels(0);
  if (labels.empty()) return labels;
  ClassLegend legend = painting.legend;
  cv::Mat table(1, 256, CV_8U, cv::Scalar(kUnlabelled));
  std::ranges::copy(adoptClasses(data.dataset().legend, legend), table.data);
  cv::LUT(labels, table, labels);
  return labels;
}

LabelledPictures paintedPictures(TaskKind task, const PixelCorpus& data, const Painting& painting) {
  const std::vector<Sample>& samples = data.dataset().images.samples;
  std::vector<int> images;
  for (int image = 0; image < int(samples.size()); ++image) {
    const auto isUsable = [&] {
      return (task == TaskKind::Inspect && isGoodSample(data.dataset(), image)) ||
             !storedLabels(data, painting, image).empty();
    };
    if (!painting.strokesOn(samples[image].path).empty() || (samples[image].role != Role::Test && isUsable()))
      images.push_back(image);
  }
  LabelledPictures pictures = data.forTraining(images);
  pictures.legend = painting.legend;
  pictures.labels = [data, painting, images](int index) {
    const Sample& sample = data.dataset().images.samples[images[index]];
    cv::Mat labels = sample.role == Role::Test ? cv::Mat() : storedLabels(data, painting, images[index]);
    const Shape shape = data.corpus().shape(images[index]);
    for (const Stroke& stroke : painting.strokesOn(sample.path)) {
      if (labels.empty()) labels = cv::Mat(shape.height, shape.width, CV_8U, cv::Scalar(kUnlabelled));
      drawStroke(stroke, labels);
    }
    return labels;
  };
  return pictures;
}

std::vector<int> unpaintedTests(const PixelCorpus& data, const Painting& painting) {
  std::vector<int> tests = data.tests();
  std::erase_if(tests,
                [&](int image) { return !painting.strokesOn(data.dataset().images.samples[image].path).empty(); });
  return tests;
}

std::vector<int> unseenForInspection(const PixelCorpus& data, const Painting& painting) {
  std::vector<int> unseen;
  for (int image = 0; const Sample& sample : data.dataset().images.samples) {
    const bool taught = sample.role != Role::Test &&
                        (isGoodSample(data.dataset(), image) || !storedLabels(data, painting, image).empty());
    if (!taught && painting.strokesOn(sample.path).empty()) unseen.push_back(image);
    ++image;
  }
  return unseen;
}

}  // namespace lbpw
