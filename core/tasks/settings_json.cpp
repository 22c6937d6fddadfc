#include "core/tasks/settings_json.hpp"

#include "core/base/json_arrays.hpp"
#include "core/base/json_fields.hpp"

namespace lbpw {
namespace {

constexpr std::array<std::string_view, 6> kProtocolNames = {"auto",  "folds", "repeats", "leave-group-out",
                                                            "given", "halves"};

/// A part that a preset leaves out takes its defaults.
nlohmann::json sectionOf(const nlohmann::json& json, const char* key) {
  return json.value(key, nlohmann::json::object());
}

nlohmann::json classifierSettingsToJson(const ClassifierSettings& classifier) {
  nlohmann::json json = {{"kind", infoOf(classifier.kind).name},
                         {"neighbours", classifier.neighbours},
                         {"cost", classifier.cost},
                         {"search", classifier.search}};
  putOptional(json, "pca", classifier.pca);
  putOptional(json, "gamma", classifier.gamma);
  putOptional(json, "landmarks", classifier.landmarks);
  return json;
}

ClassifierSettings classifierSettingsFromJson(const nlohmann::json& json) {
  const ClassifierSettings usual;
  return {.kind = parseClassifier(json.value("kind", infoOf(usual.kind).name)),
          .neighbours = json.value("neighbours", usual.neighbours),
          .pca = getOptional<int>(json, "pca"),
          .cost = json.value("cost", usual.cost),
          .gamma = getOptional<double>(json, "gamma"),
          .search = json.value("search", usual.search),
          .landmarks = getOptional<int>(json, "landmarks")};
}

}  // namespace

std::string nameOf(Protocol::Kind kind) { return std::string(kProtocolNames.at(std::size_t(kind))); }

Protocol::Kind parseProtocolKind(std::string_view name) {
  return enumeratorNamed<Protocol::Kind>(name, kProtocolNames, "protocol");
}

Sweep::Kind parseSweepKind(std::string_view name) { return findByName(allSweeps(), name, "sweep").kind; }

void to_json(nlohmann::json& json, const Protocol& protocol) {
  json = {{"kind", nameOf(protocol.kind)},
          {"folds", protocol.folds},
          {"repeats", protocol.repeats},
          {"train_share", protocol.trainShare},
          {"rank", protocol.rank}};
  putOptional(json, "train_per_class", protocol.trainPerClass);
  putOptional(json, "test_per_class", protocol.testPerClass);
}

void from_json(const nlohmann::json& json, Protocol& protocol) {
  const Protocol usual;
  protocol = {.kind = parseProtocolKind(json.value("kind", nameOf(usual.kind))),
              .folds = json.value("folds", usual.folds),
              .repeats = json.value("repeats", usual.repeats),
              .trainPerClass = getOptional<int>(json, "train_per_class"),
              .trainShare = json.value("train_share", usual.trainShare),
              .testPerClass = getOptional<int>(json, "test_per_class"),
              .rank = json.value("rank", usual.rank)};
}

void to_json(nlohmann::json& json, const Sweep& sweep) {
  json = {{"kind", infoOf(sweep.kind).name}, {"values", sweep.values}};
}

void from_json(const nlohmann::json& json, Sweep& sweep) {
  sweep = {parseSweepKind(json.at("kind").get<std::string>()), json.at("values")};
}

void to_json(nlohmann::json& json, const Experiment& experiment) {
  std::vector<std::string> methods;
  methods.reserve(experiment.methods.size());
  for (const MethodSpec& method : experiment.methods) methods.push_back(method.text());
  json = {{"data", sourceToJson(experiment.data)},
          {"preset", experiment.preset},
          {"preprocessing", preprocessingToJson(experiment.preprocessing)},
          {"methods", methods},
          {"shared", experiment.shared},
          {"classifier", classifierSettingsToJson(experiment.classifier)},
          {"protocol", experiment.protocol},
          {"sweeps", experiment.sweeps},
          {"seed", experiment.seed}};
  if (experiment.taskKind() != TaskKind::Classify) json["task"] = nameOf(experiment.taskKind());
  if (const auto* inspecting = std::get_if<InspectTask>(&experiment.task)) {
    json.update({{"false_alarm_rate", inspecting->falseAlarmRate}, {"region", inspecting->region.path.native()}});
    putOptional(json, "threshold", inspecting->threshold);
    if (inspecting->leastArea.value > 0) json["min_area"] = inspecting->leastArea.text();
    if (inspecting->pixelSize) json["pixel_size"] = inspecting->pixelSize->text();
  }
}

void from_json(const nlohmann::json& json, Experiment& experiment) {
  experiment = {.data = sourceFromJson(sectionOf(json, "data")),
                .preset = json.value("preset", ""),
                .preprocessing = preprocessingFromJson(sectionOf(json, "preprocessing")),
                .shared = sectionOf(json, "shared").get<ParameterValues>(),
                .classifier = classifierSettingsFromJson(sectionOf(json, "classifier")),
                .protocol = sectionOf(json, "protocol").get<Protocol>(),
                .sweeps = json.value("sweeps", std::vector<Sweep>{}),
                .seed = json.value("seed", Experiment{}.seed),
                .task = defaultSettingsOf(parseTask(json.value("task", "classify")))};
  if (auto* inspecting = std::get_if<InspectTask>(&experiment.task)) {
    *inspecting = {json.value("false_alarm_rate", inspecting->falseAlarmRate),
                   {json.value("region", "")},
                   getOptional<double>(json, "threshold")};
    if (json.contains("min_area")) inspecting->leastArea = parseArea(json.value("min_area", ""));
    if (json.contains("pixel_size")) inspecting->pixelSize = parsePixelSize(json.value("pixel_size", ""));
  }
  for (const nlohmann::json& method : json.at("methods")) {
    experiment.methods.push_back(MethodSpec::parse(method.get<std::string>()));
  }
}

}  // namespace lbpw
