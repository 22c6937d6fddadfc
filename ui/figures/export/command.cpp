// `commandFor`: the inverse of the flags in app/lbpw/flags/experiment_flags.cpp.
#include <fmt/format.h>

#include <algorithm>

#include "core/evaluation/preset.hpp"
#include "core/tasks/settings_json.hpp"
#include "ui/figures/export/command.hpp"

namespace lbpw {
namespace {

std::string shellWord(const std::string& word) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:=@_";
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string::npos) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

using CommandFlags = std::vector<std::pair<std::string, std::string>>;

template <class T>
std::string valueOrWord(const std::optional<T>& value, const char* word) {
  return value ? fmt::to_string(*value) : word;
}

/// Every setting outside the data, the methods and the protocol, as its flag and value.
CommandFlags settingFlags(const Experiment& experiment) {
  const auto& [shortestSide, size, tanTriggs, bands, range, earlierReading] = experiment.preprocessing;
  const ClassifierSettings& classifier = experiment.classifier;
  CommandFlags flags = {
      {"--resize", size ? fmt::format("{}x{}", size->width, size->height) : valueOrWord(shortestSide, "none")},
      {tanTriggs ? "--tan-triggs" : "--no-tan-triggs", ""},
      {"--classifier", infoOf(classifier.kind).name},
      {"--neighbours", fmt::to_string(classifier.neighbours)},
      {"--pca", valueOrWord(classifier.pca, "none")},
      {"--cost", fmt::to_string(classifier.cost)},
      {"--gamma", valueOrWord(classifier.gamma, "auto")},
      {classifier.search ? "--search" : "--no-search", ""},
      {"--rank", fmt::to_string(experiment.protocol.rank)},
      {"--seed", fmt::to_string(experiment.seed)}};
  if (const auto* inspecting = std::get_if<InspectTask>(&experiment.task)) {
    flags.emplace_back("--false-alarms", fmt::to_string(inspecting->falseAlarmRate));
    if (!inspecting->region.path.empty()) flags.emplace_back("--region", inspecting->region.path.string());
  }
  if (classifier.landmarks) flags.emplace_back("--landmarks", fmt::to_string(*classifier.landmarks));
  if (!bands.empty()) flags.emplace_back("--bands", fmt::format("{}", fmt::join(bands, ",")));
  if (range) flags.emplace_back("--pixel-range", fmt::format("{},{}", range->black, range->white));
  for (const auto& [name, value] : experiment.shared) flags.emplace_back("--set", fmt::format("{}={}", name, value));
  for (const Sweep& sweep : experiment.sweeps) flags.emplace_back("--sweep", sweep.text());
  if (experiment.cross && !experiment.sweeps.empty()) flags.emplace_back("--cross", "");
  for (const Sweep& tuning : experiment.tunings) flags.emplace_back("--tune", tuning.text());
  if (experiment.reference) flags.emplace_back("--reference", experiment.reference->text());
  return flags;
}

/// Spelt out even where it is the preset's, because a dataset's own split would take the place of that.
CommandFlags protocolFlags(const Experiment& experiment, const Protocol& start) {
  using enum Protocol::Kind;
  const Protocol& protocol = experiment.protocol;
  const bool otherFolds = protocol.kind == Automatic && protocol.folds != start.folds;
  const bool repeatsFolds = protocol.kind == RepeatedFolds;
  const bool numbersTellKind =
      (protocol.kind == Folds || protocol.kind == Repeats || (repeatsFolds && protocol.repeats > 1)) &&
      experiment.data.testPath.empty();
  const bool usualKind = protocol.kind == Automatic && experiment.preset.empty() && !otherFolds;
  CommandFlags flags;
  if (!numbersTellKind && !usualKind) flags.emplace_back("--protocol", nameOf(protocol.kind));
  if (protocol.kind == Folds || repeatsFolds || otherFolds)
    flags.emplace_back("--folds", fmt::to_string(protocol.folds));
  if (protocol.kind == Repeats || repeatsFolds) flags.emplace_back("--repeats", fmt::to_string(protocol.repeats));
  if (protocol.kind != Repeats) return flags;
  if (protocol.trainPerClass) {
    flags.emplace_back("--train-per-class", fmt::to_string(*protocol.trainPerClass));
  } else {
    flags.emplace_back("--train-share", fmt::to_string(protocol.trainShare));
  }
  if (protocol.testPerClass != start.testPerClass) {
    flags.emplace_back("--test-per-class", valueOrWord(protocol.testPerClass, "all"));
  }
  return flags;
}

CommandFlags sourceFlags(const DataSource& data) {
  CommandFlags flags;
  if (!data.testPath.empty()) flags.emplace_back("--test", data.testPath.string());
  if (!data.labelPattern.empty()) flags.emplace_back("--label-pattern", data.labelPattern);
  if (!data.target.empty()) flags.emplace_back("--target", data.target);
  if (!data.labelMap.empty()) flags.emplace_back("--label-map", data.labelMap.string());
  if (!data.groupPattern.empty()) flags.emplace_back("--group-pattern", data.groupPattern);
  if (!data.exclude.empty()) flags.emplace_back("--exclude", data.exclude);
  for (const auto& [sample, label] : data.corrections)
    flags.emplace_back("--correct", fmt::format("{}={}", sample, label));
  if (data.masks) flags.emplace_back("--masks", "");
  if (data.mapsAsLabels) flags.emplace_back("--maps-as-labels", "");
  if (data.frames) flags.emplace_back("--frames", "");
  if (data.stack.volumes) flags.emplace_back(*data.stack.volumes ? "--volumes" : "--no-volumes", "");
  for (const auto& [flag, spacing] :
       {std::pair("--spacing", data.stack.spacing), std::pair("--resample", data.stack.grid)}) {
    if (spacing) flags.emplace_back(flag, fmt::format("{},{},{}{}", spacing->x, spacing->y, spacing->z, spacing->unit));
  }
  return flags;
}

std::string dataWord(const Experiment& experiment) {
  const std::string path = experiment.data.path.string();
  return shellWord(path.starts_with('-') ? "./" + path : path);
}

/// All that follows the dataset.
std::string flagWords(const Experiment& experiment) {
  // What the command starts from. Without a preset that depends on the kind of sample, which is not known here.
  const std::vector<Experiment> starts =
      experiment.taskKind() != TaskKind::Classify
          ? std::vector{defaultExperiment(MediaKind::Image, {}, experiment.taskKind())}
      : experiment.preset.empty()
          ? std::vector{defaultExperiment(MediaKind::Image, {}), defaultExperiment(MediaKind::Clip, {})}
          : std::vector{findPreset(experiment.preset).experiment};

  CommandFlags flags = sourceFlags(experiment.data);
  if (experiment.taskKind() != TaskKind::Classify || !experiment.data.target.empty())
    flags.emplace_back("--task", nameOf(experiment.taskKind()));
  if (!experiment.preset.empty()) flags.emplace_back("--preset", experiment.preset);
  for (const MethodSpec& method : experiment.methods) {
    if (&method == &experiment.methods.front()) {
      flags.emplace_back("--method", method.text());
    } else {
      flags.back().second += "," + method.text();
    }
  }
  std::ranges::copy(protocolFlags(experiment, starts.front().protocol), std::back_inserter(flags));
  for (const auto& [name, value] : starts.front().shared) {
    if (!experiment.shared.contains(name)) flags.emplace_back("--unset", name);
  }
  for (const auto& flag : settingFlags(experiment)) {
    const auto lacksIt = [&](const Experiment& start) { return std::ranges::count(settingFlags(start), flag) == 0; };
    if (std::ranges::any_of(starts, lacksIt)) flags.push_back(flag);
  }

  std::string command;
  for (const auto& [name, value] : flags) {
    command += " " + name;
    if (!value.empty()) command += (value.starts_with('-') ? "=" : " ") + shellWord(value);
  }
  return command;
}

}  // namespace

std::string commandFor(const Experiment& experiment) { return commandFor(Study{{experiment}}); }

std::string commandFor(const Study& study) {
  const std::vector<std::string> flags = mapped(study.experiments, flagWords);
  std::string commands;
  const bool alike = std::ranges::count(flags, flags.front()) == std::ssize(flags);
  for (std::size_t index = 0; index < flags.size(); ++index) {
    if (index == 0 || !alike) commands += index == 0 ? "lbpw evaluate" : "\nlbpw evaluate";
    commands += " " + dataWord(study.experiments[index]);
    if (index + 1 == flags.size() || !alike) commands += flags[index];
  }
  return commands;
}

}  // namespace lbpw
