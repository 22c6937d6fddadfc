#include "core/tasks/painting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/base/json_arrays.hpp"
#include "core/base/json_fields.hpp"
#include "core/dataset/labelled_arrays.hpp"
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

Dataset listPainting(TaskKind task, const Painting& painting, const Job& job) {
  Dataset dataset;
  std::error_code unreadable;
  if (painting.opened.size() == 1 && is_directory(painting.opened.front(), unreadable)) {
    dataset = listDataset({painting.opened.front()}, task, job, false);
  } else {
    dataset = listFiles(painting.opened, false, job);
    dataset.task = task;
    if (task == TaskKind::Inspect) dataset = toInspect(std::move(dataset));
  }
  const Dataset added = listFiles(painting.added, false, job);
  for (const Sample& sample : added.samples) {
    if (std::ranges::count(dataset.samples, sample.path, &Sample::path) == 0)
      dataset.samples.push_back({.path = sample.path, .role = Role::Test});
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

cv::Mat storedLabels(const Corpus& data, const Painting& painting, int image) {
  const Sample& sample = data.dataset().samples[image];
  if (!sample.pixelLabels) return {};
  ClassLegend legend = painting.legend;
  cv::Mat table(1, 256, CV_8U, cv::Scalar(kUnlabelled));
  std::ranges::copy(adoptClasses(data.dataset().legend, legend), table.data);
  cv::Mat labels;
  cv::LUT(sample.pixelLabels->read({data.shape(image).width, data.shape(image).height}), table, labels);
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
    const auto read = [data, shared, image, stored](cv::Size size) {
      cv::Mat labels = stored ? storedLabels(data, *shared, image) : cv::Mat(size, CV_8U, cv::Scalar(kUnlabelled));
      for (const Stroke& stroke : shared->strokesOn(data.dataset().samples[image].path)) drawStroke(stroke, labels);
      return labels;
    };
    sample.pixelLabels = std::make_shared<PixelLabels>(PixelLabels{read, {classes.begin(), classes.end()}});
  }
  return data.withTargets(std::move(dataset));
}

}  // namespace lbpw
