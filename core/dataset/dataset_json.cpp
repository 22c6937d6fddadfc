#include "core/dataset/dataset_json.hpp"

#include "core/base/json_arrays.hpp"
#include "core/base/json_fields.hpp"

namespace lbpw {

constexpr std::array<std::string_view, 3> kRoleNames = {"", "train", "test"};

nlohmann::json sourceToJson(const DataSource& data) {
  return {{"path", data.path.native()},
          {"test_path", data.testPath.native()},
          {"label_pattern", data.labelPattern},
          {"label_map", data.labelMap.native()},
          {"frames", data.frames}};
}

DataSource sourceFromJson(const nlohmann::json& json) {
  return {json.value("path", ""), json.value("test_path", ""), json.value("label_pattern", ""),
          json.value("label_map", ""), json.value("frames", false)};
}

nlohmann::json preprocessingToJson(const Preprocessing& preprocessing) {
  nlohmann::json json = {{"tan_triggs", preprocessing.tanTriggs}};
  putOptional(json, "shortest_side", preprocessing.shortestSide);
  if (preprocessing.size) json["size"] = {preprocessing.size->width, preprocessing.size->height};
  return json;
}

Preprocessing preprocessingFromJson(const nlohmann::json& json) {
  Preprocessing preprocessing{.shortestSide = getOptional<int>(json, "shortest_side"),
                              .tanTriggs = json.value("tan_triggs", false)};
  if (const auto size = getOptional<std::array<int, 2>>(json, "size")) {
    preprocessing.size = cv::Size((*size)[0], (*size)[1]);
  }
  return preprocessing;
}

void to_json(nlohmann::json& json, const SkippedFile& file) {
  json = {{"path", file.path.native()}, {"reason", file.reason}};
}

void from_json(const nlohmann::json& json, SkippedFile& file) {
  file = {json.at("path").get<std::string>(), json.at("reason")};
}

void to_json(nlohmann::json& json, const Dataset& dataset) {
  nlohmann::json samples = nlohmann::json::array();
  for (const Sample& sample : dataset.samples) {
    samples.push_back({sample.path.native(), sample.label, sample.group, kRoleNames.at(std::size_t(sample.role))});
  }
  json = {{"classes", dataset.classes},
          {"samples", std::move(samples)},
          {"skipped", dataset.skipped},
          {"warnings", dataset.warnings}};
}

void from_json(const nlohmann::json& json, Dataset& dataset) {
  dataset = {.classes = json.at("classes"), .skipped = json.at("skipped"), .warnings = json.at("warnings")};
  for (const nlohmann::json& sample : json.at("samples")) {
    const int label = sample.at(1);
    requireConsistent(label >= 0 && label < int(dataset.classes.size()));
    dataset.samples.push_back({sample.at(0).get<std::string>(), label, sample.at(2),
                               enumeratorNamed<Role>(sample.at(3).get<std::string>(), kRoleNames, "role")});
  }
}

}  // namespace lbpw
