#include "core/dataset/dataset_json.hpp"

#include "core/base/json_arrays.hpp"
#include "core/base/json_fields.hpp"

namespace lbpw {

constexpr std::array<std::string_view, 3> kRoleNames = {"", "train", "test"};

constexpr std::array<std::string_view, 4> kTaskNames{"classify", "segment", "inspect", "regress"};

std::string nameOf(TaskKind task) { return std::string(kTaskNames.at(std::size_t(task))); }

TaskKind parseTask(std::string_view name) { return enumeratorNamed<TaskKind>(name, kTaskNames, "task"); }

void to_json(nlohmann::json& json, const Spacing& spacing) { json = spacing.text(); }
void from_json(const nlohmann::json& json, Spacing& spacing) { spacing = parseSpacing(json.get<std::string>()); }

LBPW_JSON_FIELDS(VoxelGrid, Throws, spacing, axes)
LBPW_JSON_FIELDS(StackOptions, TakesDefault, volumes, spacing, grid, series)

#define LBPW_SOURCE_FIELDS(F)                                                                                        \
  NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(F, path, testPath, labelPattern, labelMap, frames, groupPattern, exclude, \
                                           masks, corrections, mapsAsLabels, stack, target))

void to_json(nlohmann::json& json, const DataSource& value) {
  json = nlohmann::json::object();
  LBPW_SOURCE_FIELDS(LBPW_PUT_FIELD)
}

void from_json(const nlohmann::json& json, DataSource& value) {
  const MissingKey missing = MissingKey::TakesDefault;
  value = {};
  // What was saved before there were volumes has none.
  if (json.contains("frames")) value.stack.volumes = false;
  LBPW_SOURCE_FIELDS(LBPW_GET_FIELD)
}

nlohmann::json preprocessingToJson(const Preprocessing& preprocessing) {
  nlohmann::json json = {{"tan_triggs", preprocessing.tanTriggs}};
  putOptional(json, "shortest_side", preprocessing.shortestSide);
  if (preprocessing.size) json["size"] = {preprocessing.size->width, preprocessing.size->height};
  if (!preprocessing.bands.empty()) json["bands"] = preprocessing.bands;
  if (preprocessing.earlierReading) json["earlier_reading"] = true;
  if (preprocessing.range) json["pixel_range"] = {preprocessing.range->black, preprocessing.range->white};
  return json;
}

Preprocessing preprocessingFromJson(const nlohmann::json& json) {
  Preprocessing preprocessing{.shortestSide = getOptional<int>(json, "shortest_side"),
                              .tanTriggs = json.value("tan_triggs", false),
                              .bands = json.value("bands", std::vector<int>())};
  if (const auto size = getOptional<std::array<int, 2>>(json, "size")) {
    preprocessing.size = cv::Size((*size)[0], (*size)[1]);
  }
  if (const auto range = getOptional<std::array<double, 2>>(json, "pixel_range")) {
    preprocessing.range = PixelRange{(*range)[0], (*range)[1]};
  }
  preprocessing.earlierReading = json.value("earlier_reading", false);
  return preprocessing;
}

nlohmann::json whiteLevelToJson(const WhiteLevel& white) {
  return {white.integerWhite, white.floatBlack, white.floatWhite, white.unusedBits};
}

WhiteLevel whiteLevelFromJson(const nlohmann::json& json) {
  const WhiteLevel white{json.at(0), json.at(1), json.at(2), json.size() > 3 ? json.at(3).get<int>() : 0};
  requireConsistent(white.integerWhite >= 255 && white.floatBlack < white.floatWhite && white.unusedBits >= 0 &&
                    white.unusedBits <= 16);
  return white;
}

LBPW_JSON_FIELDS(SkippedFile, Throws, path, reason)

void to_json(nlohmann::json& json, const Dataset& dataset) {
  nlohmann::json samples = nlohmann::json::array();
  for (const Sample& sample : dataset.samples) {
    samples.push_back({sample.path.string(), sample.label, sample.group, kRoleNames.at(std::size_t(sample.role))});
    const auto& [box, mask, stack] = sample.region;
    if (sample.region != SampleRegion{}) samples.back().push_back({box.x, box.y, box.width, box.height, mask.string()});
    if (stack != StackOptions{}) samples.back().back().push_back(stack);
  }
  json = {{"classes", dataset.classes},
          {"samples", std::move(samples)},
          {"skipped", dataset.skipped},
          {"warnings", dataset.warnings}};
  if (dataset.task != TaskKind::Classify) json["task"] = nameOf(dataset.task);
  if (dataset.volumes) json["volumes"] = true;
  if (dataset.task == TaskKind::Regress) json["values"] = mapped(dataset.samples, &Sample::value);
}

void from_json(const nlohmann::json& json, Dataset& dataset) {
  dataset = {.classes = json.at("classes"),
             .skipped = json.at("skipped"),
             .warnings = json.at("warnings"),
             .task = parseTask(json.value("task", "classify")),
             .volumes = json.value("volumes", false)};
  requireConsistent(dataset.task != TaskKind::Regress || dataset.classes.size() == 1);
  for (const nlohmann::json& sample : json.at("samples")) {
    const int label = sample.at(1);
    requireConsistent(label >= (labelsPixels(dataset.task) ? -1 : 0) && label < int(dataset.classes.size()));
    dataset.samples.push_back({sample.at(0).get<std::string>(), label, sample.at(2),
                               enumeratorNamed<Role>(sample.at(3).get<std::string>(), kRoleNames, "role")});
    if (dataset.task == TaskKind::Regress)
      dataset.samples.back().value = json.at("values").at(dataset.samples.size() - 1);
    if (sample.size() <= 4) continue;
    const nlohmann::json& region = sample.at(4);
    dataset.samples.back().region = {cv::Rect(region.at(0), region.at(1), region.at(2), region.at(3)),
                                     region.at(4).get<std::string>(),
                                     region.size() > 5 ? region.at(5).get<StackOptions>() : StackOptions{}};
  }
}

}  // namespace lbpw
