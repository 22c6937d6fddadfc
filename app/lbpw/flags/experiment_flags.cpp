#include "app/lbpw/flags/experiment_flags.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/lbpw/output/console.hpp"
#include "core/evaluation/preset.hpp"
#include "core/evaluation/runner.hpp"
#include "core/tasks/sweeps.hpp"
#include "core/tasks/task.hpp"

namespace lbpw::cli {

std::vector<MethodSpec> methodsIn(const std::string& text) {
  std::vector<std::string> texts;
  for (const std::string& piece : splitAt(text, ',')) {
    if (!texts.empty() && piece.find_first_of("-0123456789") == 0) {
      texts.back() += "," + piece;
    } else {
      texts.push_back(piece);
    }
  }
  std::vector<MethodSpec> methods;
  std::ranges::transform(texts, std::back_inserter(methods), MethodSpec::parse);
  return methods;
}

std::pair<std::string, std::string> settingIn(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || equals + 1 == text.size())
    throw UsageError(fmt::format("takes NAME=VALUE, not \"{}\".", text));
  return {text.substr(0, equals), text.substr(equals + 1)};
}

void MethodFlags::applyTo(Experiment& experiment) const {
  if (methods.given()) experiment.methods.clear();
  for (const std::vector<MethodSpec>& some : methods)
    experiment.methods.insert(experiment.methods.end(), some.begin(), some.end());
  ParameterValues given;
  const auto put = [&](const std::string& name, const std::string& value) {
    if (std::ranges::none_of(allMethods(), [&](const Method& method) { return method.hasParameter(name); }))
      throw UsageError(fmt::format("No method has a parameter \"{}\". See lbpw methods.", name));
    if (!given.emplace(name, value).second) throw UsageError(fmt::format("The parameter {} is given twice.", name));
    experiment.shared[name] = value;
  };
  for (const Option<std::string>* flag : {&bits, &neighbourhood, &layout, &coding, &threshold}) {
    if (flag->given()) put(flag->name().substr(2), flag->get());
  }
  for (const auto& [name, value] : set) put(name, value);
  for (const std::string& name : unset) put(name, "");
  std::erase_if(experiment.shared, [](const auto& parameter) { return parameter.second.empty(); });
}

void ClassifierFlags::applyTo(ClassifierSettings& settings) const {
  if (kind) settings.kind = parseClassifier(*kind);
  neighbours.applyTo(settings.neighbours);
  pca.applyTo(settings.pca);
  cost.applyTo(settings.cost);
  gamma.applyTo(settings.gamma);
  landmarks.applyTo(settings.landmarks);
  applyEither(search, noSearch, settings.search);
  validate(settings);
}

static double scoreIn(const std::string& text) try { return valueIn<double>(text); } catch (const UsageError& cause) {
  throw UsageError(fmt::format("--threshold {}", cause.what()));
}

Experiment ExperimentFlags::experimentOn(const Survey& data, Run& run) const {
  const TaskKind task = data.dataset.task;
  if (task == TaskKind::Regress) {
    refuseForTask(task, {{&methods.preset, &classifier.neighbours, &classifier.search}});
    if (classifier.kind && parseClassifier(*classifier.kind) != ClassifierKind::KernelRidge)
      throw UsageError("A number is always learned by kernel ridge. Leave --classifier out.");
  }
  if (labelsPixels(task))
    refuseForTask(task,
                  {methods.flagsBut({&methods.methods, &methods.threshold}), classifier.flagsBut(), {&loading.resize}});
  if (task == TaskKind::Segment) refuseForTask(task, {{&methods.threshold}});
  if (task != TaskKind::Inspect) refuseForTask(task, {inspecting.flagsBut()});

  Experiment experiment = defaultExperiment(data.kind, data.source, task);
  if (methods.preset) {
    const Preset& preset = findPreset(*methods.preset);
    if (preset.kind != data.kind) {
      throw Error(fmt::format("The preset {} is for {}, but {} holds {}, such as {}.{}", preset.name,
                              pluralOf(preset.kind), data.source.path.string(), pluralOf(data.kind),
                              data.example.string(),
                              data.kind == MediaKind::Image ? " If its folders hold frames, add --frames." : ""));
    }
    experiment = experimentFrom(preset, data.source, data.dataset.bringsSplit());
  }
  methods.applyTo(experiment);
  classifier.applyTo(experiment.classifier);
  experiment.preprocessing = loading.over(experiment.preprocessing);
  experiment.seed = run.seed.value_or(1);
  if (auto* settings = std::get_if<InspectTask>(&experiment.task)) {
    falseAlarms.applyTo(settings->falseAlarmRate);
    region.applyTo(settings->region);
    refuseTogether(falseAlarms, {{&methods.threshold}});
    // For an inspector it is a score, and no parameter of a method.
    experiment.shared.clear();
    if (methods.threshold) settings->threshold = scoreIn(*methods.threshold);
    settings->leastArea = minArea.get();
    settings->pixelSize = pixelSize;
  }
  protectInputs(experiment, run.files);
  return experiment;
}

Experiment ExperimentFlags::oneMethodOn(const Survey& data, Run& run, const std::vector<Sweep>& tunings) const {
  Experiment experiment = experimentOn(data, run);
  if (methods.methods.given() && experiment.methods.size() > 1)
    throw UsageError("A model has one method. To compare several, use lbpw evaluate.");
  if (!methods.methods.given() && !methods.preset) experiment.methods = {automaticMethod()};
  experiment.methods.resize(1);
  experiment.protocol = {};  // A preset's halves would train on half of each sample.
  experiment.tunings = tunings;
  experiment.sweeps.clear();
  check(experiment, data.kind);
  return aloneWith(experiment, experiment.methods.front());
}

void ExperimentFlags::check(const Experiment& experiment, MediaKind kind) const {
  if (!labelsPixels(experiment.taskKind()) && std::ranges::none_of(experiment.methods, takesClassifier)) {
    refuseAny(
        {classifier.flagsBut({&classifier.noSearch, &classifier.landmarks})},
        fmt::format("would change nothing, as the method {} chooses its own classifier. Leave it out, or name another "
                    "method, as in --method mcmi.",
                    experiment.methods.front().name));
  }
  for (const std::string& ignored : checkExperiment(experiment, kind)) warn(ignored);
}

std::vector<FlagList> ExperimentFlags::settings() const {
  return {methods.flagsBut(), classifier.flagsBut(), inspecting.flagsBut(), loading.flagsBut({&loading.budget})};
}

}  // namespace lbpw::cli
