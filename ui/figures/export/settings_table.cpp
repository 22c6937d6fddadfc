#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/features/grid_descriptor.hpp"
#include "core/features/method.hpp"
#include "core/tasks/settings_json.hpp"
#include "core/tasks/sweeps.hpp"
#include "ui/figures/export/report.hpp"

namespace lbpw::figures {
namespace {

std::string settingText(const nlohmann::json& value) {
  if (value.is_boolean()) return value ? "yes" : "no";
  if (value.is_string() && !value.get_ref<const std::string&>().empty()) return value;
  if (value.is_number_float()) return fmt::to_string(value.get<double>());
  if (value.is_number()) return value.dump();
  if (value.is_string() || value.empty()) return "none";
  std::string text;
  for (const auto& [key, item] : value.items())
    text += (text.empty() ? "" : ", ") + (value.is_object() ? key + ' ' : "") + settingText(item);
  return text;
}

void addSettingsRow(Table& table, const std::string& part, const nlohmann::json& settings) {
  std::string text;
  for (const auto& [key, value] : settings.items()) {
    std::string name = key;
    std::ranges::replace(name, '_', ' ');
    text += (text.empty() ? "" : "; ") + name + ": " + settingText(value);
  }
  table.rows.push_back({part, text.empty() ? "none" : text});
}

/// A result does not say which kind of sample it had, so a default that depends on that is given for both.
std::string valueInForce(const Parameter& parameter, const MethodSpec& spec, const ParameterValues& shared) {
  for (const ParameterValues* values : {&spec.values, &shared}) {
    if (values->contains(parameter.name)) return values->at(parameter.name);
  }
  if (parameter.clipFallback.empty()) return parameter.fallback;
  return parameter.fallback + " for images, " + parameter.clipFallback + " for video";
}

}  // namespace

Table settingsTable(const ExperimentResult& result) {
  Experiment experiment = result.experiment;
  experiment.protocol = result.protocol;
  // The stored form has every field, save those that are off.
  nlohmann::json stored = {
      {"preprocessing",
       {{"shortest_side", "as it is"}, {"size", "as it is"}, {"bands", "all"}, {"pixel_range", "from the data"}}},
      {"classifier", {{"pca", "none"}, {"gamma", "automatic"}}}};
  stored.merge_patch(nlohmann::json(experiment));
  const auto take = [&](const char* key) {
    nlohmann::json part = std::move(stored[key]);
    stored.erase(key);
    return part;
  };
  const bool classifies = !labelsPixels(experiment.taskKind());
  Table table{{"Part", "Settings"}};
  addSettingsRow(table, "Data", take("data"));
  addSettingsRow(table, "Preprocessing", take("preprocessing"));
  for (const MethodSpec& spec : experiment.methods) {
    const auto method = std::ranges::find(allMethods(), spec.name, &Method::name);
    if (method == allMethods().end() || !classifies) continue;
    ParameterValues values;
    for (const Parameter& parameter : method->parameters)
      values[parameter.name] = valueInForce(parameter, spec, experiment.shared);
    values.insert(spec.values.begin(), spec.values.end());
    for (const Sweep& tuning : aloneWith(experiment, spec).tunings) values[tuning.key] = "tuned";
    addSettingsRow(table, titleOf(spec), values);
  }
  stored.erase("shared");
  if (const nlohmann::json classifier = take("classifier"); classifies) addSettingsRow(table, "Classifier", classifier);
  nlohmann::json testing = take("protocol");
  const bool repeatsFolds = result.protocol.kind == Protocol::Kind::RepeatedFolds;
  if (result.protocol.kind != Protocol::Kind::Folds && !repeatsFolds) testing.erase("folds");
  if (result.protocol.kind != Protocol::Kind::Repeats) {
    if (!repeatsFolds) testing.erase("repeats");
    for (const char* unused : {"train_share", "train_per_class", "test_per_class"}) testing.erase(unused);
  }
  addSettingsRow(table, "Testing", testing);
  addSettingsRow(table, "Run", stored);
  return table;
}

Table settingsTable(const InformationStudy& study) {
  const StudySettings& settings = study.settings;
  Table table{{"Part", "Settings"}};
  addSettingsRow(table, "Structures", valuesOf(settings.space));
  addSettingsRow(table, "Study", {{"bits", settings.bits}, {"subsets", settings.trials}, {"seed", settings.seed}});
  return table;
}

}  // namespace lbpw::figures
