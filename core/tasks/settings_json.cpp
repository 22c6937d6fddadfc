#include "core/tasks/settings_json.hpp"

#include "core/base/json_arrays.hpp"
#include "core/base/json_fields.hpp"
#include "core/base/lists.hpp"

namespace lbpw {
namespace {

constexpr std::array<std::string_view, 7> kProtocolNames = {"auto",  "folds",  "repeats",       "leave-group-out",
                                                            "given", "halves", "repeated-folds"};

/// A part that a preset leaves out takes its defaults.
nlohmann::json sectionOf(const nlohmann::json& json, const char* key) {
  return json.value(key, nlohmann::json::object());
}

}  // namespace

std::string nameOf(Protocol::Kind kind) { return std::string(kProtocolNames.at(std::size_t(kind))); }

Protocol::Kind parseProtocolKind(std::string_view name) {
  return enumeratorNamed<Protocol::Kind>(name, kProtocolNames, "protocol");
}

static void to_json(nlohmann::json& json, ClassifierKind kind) { json = infoOf(kind).name; }
static void from_json(const nlohmann::json& json, ClassifierKind& kind) {
  kind = parseClassifier(json.get<std::string>());
}
static void to_json(nlohmann::json& json, Protocol::Kind kind) { json = nameOf(kind); }
static void from_json(const nlohmann::json& json, Protocol::Kind& kind) {
  kind = parseProtocolKind(json.get<std::string>());
}

LBPW_JSON_FIELDS(ClassifierSettings, TakesDefault, kind, neighbours, pca, cost, gamma, search, landmarks)
LBPW_JSON_FIELDS(Protocol, TakesDefault, kind, folds, repeats, trainPerClass, trainShare, testPerClass, rank)

void to_json(nlohmann::json& json, const Sweep& value) {
  json = {{"kind", value.key}, {"values", mapped(value.values, settingToJson)}};
}

void from_json(const nlohmann::json& json, Sweep& value) {
  value = {json.at("kind")};
  for (const nlohmann::json& one : json.at("values"))
    value.values.push_back(one.is_number() ? fmt::format("{}", one.get<double>()) : one.get<std::string>());
}

nlohmann::json settingToJson(const std::string& value) {
  const double number = numberIn<double>(value).value_or(NAN);
  return std::isfinite(number) ? nlohmann::json(number) : nlohmann::json(value);
}

void to_json(nlohmann::json& json, const Experiment& experiment) {
  json = {{"data", experiment.data},
          {"preset", experiment.preset},
          {"preprocessing", preprocessingToJson(experiment.preprocessing)},
          {"methods", mapped(experiment.methods, &MethodSpec::text)},
          {"shared", experiment.shared},
          {"classifier", experiment.classifier},
          {"protocol", experiment.protocol},
          {"sweeps", experiment.sweeps},
          {"seed", experiment.seed}};
  if (experiment.cross) json["cross"] = true;
  if (!experiment.tunings.empty()) json["tunings"] = experiment.tunings;
  if (experiment.reference) json["reference"] = experiment.reference->text();
  if (experiment.taskKind() != TaskKind::Classify) json["task"] = nameOf(experiment.taskKind());
  if (const auto* inspecting = std::get_if<InspectTask>(&experiment.task)) {
    json.update({{"false_alarm_rate", inspecting->falseAlarmRate}, {"region", inspecting->region.path.string()}});
    putOptional(json, "threshold", inspecting->threshold);
    if (inspecting->leastArea.value > 0) json["min_area"] = inspecting->leastArea.text();
    if (inspecting->pixelSize) json["pixel_size"] = inspecting->pixelSize->text();
  }
}

void from_json(const nlohmann::json& json, Experiment& experiment) {
  experiment = {.data = sectionOf(json, "data").get<DataSource>(),
                .preset = json.value("preset", ""),
                .preprocessing = preprocessingFromJson(sectionOf(json, "preprocessing")),
                .shared = sectionOf(json, "shared").get<ParameterValues>(),
                .classifier = sectionOf(json, "classifier").get<ClassifierSettings>(),
                .protocol = sectionOf(json, "protocol").get<Protocol>(),
                .sweeps = json.value("sweeps", std::vector<Sweep>{}),
                .seed = json.value("seed", Experiment{}.seed),
                .task = defaultSettingsOf(parseTask(json.value("task", "classify"))),
                .cross = json.value("cross", false),
                .tunings = json.value("tunings", std::vector<Sweep>{})};
  if (json.contains("reference")) experiment.reference = MethodSpec::parse(json.value("reference", ""));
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
