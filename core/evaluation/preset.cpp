#include "core/evaluation/preset.hpp"

#include <cmath>

#include "core/base/json_fields.hpp"
#include "core/base/lists.hpp"
#include "core/base/text.hpp"
#include "core/features/method.hpp"
#include "core/tasks/settings_json.hpp"

namespace lbpw {
namespace {

const std::vector<nlohmann::json>& presetFiles() {
  constexpr const char* kTexts[] = {
#include "preset_files.inc"
  };
  static const auto files = mapped(kTexts, [](const char* text) { return nlohmann::json::parse(text); });
  return files;
}

Preset presetFromFile(const nlohmann::json& file) {
  Preset preset{.name = file.at("name"),
                .title = file.at("title"),
                .summary = file.at("summary"),
                .paper = file.at("paper"),
                .kind = file.at("kind") == "clips" ? MediaKind::Clip : MediaKind::Image,
                .experiment = file.at("experiment").get<Experiment>()};
  preset.experiment.preset = preset.name;
  return preset;
}

/// Whether a table of published figures was measured on what `result` ran on.
bool tableAppliesTo(const nlohmann::json& table, const ExperimentResult& result) {
  constexpr double kSizeTolerance = 0.02;  // Copies of a public dataset differ by a few unreadable files.
  const double samples = table.at("samples");
  const auto trainPerClass = getOptional<int>(table, "train_per_class");
  const auto problem = getOptional<std::string>(table, "problem");
  return table.at("classes") == result.dataset.classes.size() &&
         std::abs(double(result.dataset.samples.size()) - samples) <= kSizeTolerance * samples &&
         (!trainPerClass || trainPerClass == result.protocol.trainPerClass) &&
         (!problem || *problem == (result.experiment.data.path / "").parent_path().filename());
}

const Preset* presetOf(const Experiment& experiment) {
  const auto found = std::ranges::find(allPresets(), experiment.preset, &Preset::name);
  return found == allPresets().end() ? nullptr : &*found;
}

/// A paper may print a table for each of several sizes of the training set.
bool hasTableFor(const Preset& preset, std::optional<int> trainPerClass) {
  const nlohmann::json& tables = presetFiles()[&preset - allPresets().data()].at("published");
  return trainPerClass && std::ranges::any_of(tables, [&](const nlohmann::json& table) {
           return getOptional<int>(table, "train_per_class") == trainPerClass;
         });
}

}  // namespace

const std::vector<Preset>& allPresets() {
  static const std::vector<Preset> presets = mapped(presetFiles(), presetFromFile);
  return presets;
}

const Preset& findPreset(std::string_view name) { return findByName(allPresets(), name, "preset"); }

Experiment experimentFrom(const Preset& preset, const DataSource& data, bool bringsSplit) {
  Experiment experiment = preset.experiment;
  experiment.data = data;
  if (bringsSplit) experiment.protocol.kind = Protocol::Kind::Given;
  return experiment;
}

Experiment defaultExperiment(MediaKind kind, const DataSource& data, TaskKind task) {
  if (task == TaskKind::Regress) {
    return {.data = data,
            .methods = {automaticMethod()},
            .classifier = {.kind = ClassifierKind::KernelRidge, .cost = kRegressionCost},
            .task = RegressTask()};
  }
  if (task != TaskKind::Classify)
    return {.data = data, .methods = {automaticMethod()}, .task = defaultSettingsOf(task)};
  const bool clips = kind == MediaKind::Clip;
  return {.data = data,
          .methods = {{"mcmi"}, {"mmcmi"}, {clips ? "lbp-top" : "lbp"}},
          .shared = {{"bits", clips ? "12" : "8"}},
          .classifier = {.kind = clips ? ClassifierKind::ChiSquareSvm : ClassifierKind::RbfSvm}};
}

bool followsPresetProtocol(const Experiment& experiment) {
  const Preset* preset = presetOf(experiment);
  if (preset == nullptr) return false;
  if (experiment.protocol.kind == Protocol::Kind::Given) return true;
  Protocol papers = preset->experiment.protocol;
  // More repeats and a further rank measure the same thing.
  papers.repeats = experiment.protocol.repeats;
  if (papers.kind == Protocol::Kind::Folds && experiment.protocol.kind == Protocol::Kind::RepeatedFolds)
    papers.kind = experiment.protocol.kind;
  papers.rank = experiment.protocol.rank;
  if (hasTableFor(*preset, experiment.protocol.trainPerClass)) papers.trainPerClass = experiment.protocol.trainPerClass;
  return experiment.protocol == papers;
}

bool followsPreset(const Experiment& experiment) {
  if (!followsPresetProtocol(experiment)) return false;
  const Experiment& papers = presetOf(experiment)->experiment;
  return experiment.preprocessing == papers.preprocessing && experiment.shared == papers.shared &&
         experiment.classifier == papers.classifier;
}

std::vector<PublishedFigure> publishedFigures(const ExperimentResult& result) {
  std::vector<PublishedFigure> figures;
  if (!followsPreset(result.experiment)) return figures;
  for (const nlohmann::json& file : presetFiles()) {
    if (file.at("name") != result.experiment.preset) continue;
    for (const nlohmann::json& table : file.at("published")) {
      if (!tableAppliesTo(table, result)) continue;
      for (const nlohmann::json& row : table.at("figures")) {
        figures.push_back({row.value("method", ""), row.at("title"), row.at("accuracy")});
      }
    }
  }
  return figures;
}

}  // namespace lbpw
