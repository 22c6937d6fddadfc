#include "core/tasks/sweeps.hpp"

#include <cmath>
#include <set>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/tasks/pixel_task.hpp"

namespace lbpw {
namespace {

/// Tells a method's parameter from a change to the samples that has the same name.
constexpr std::string_view kMethodPrefix = "method.";

/// The first four are in the order of `Perturbation::Kind`.
const std::vector<SweepInfo>& sweepsOfSamples() {
  static const std::vector<SweepInfo> sweeps{
      {"rotation", "Rotation of the test images (degrees)", {"0", "15", "30", "45", "60", "75", "90"}, false},
      {"noise", "Noise in the test images (σ, grey levels)", {"0", "1", "2", "4", "8", "16"}, false},
      {"blur", "Blur of the test images (σ, pixels)", {"0", "0.5", "0.75", "1", "1.5"}, false},
      {"gamma", "Gamma of the test images", {"0.5", "0.7", "1", "1.4", "2"}, false},
      {std::string(kTrainSweep), "Training samples a class", {"3", "6", "12", "23", "46"}, false}};
  return sweeps;
}

bool changesSamples(std::string_view key) { return std::ranges::count(sweepsOfSamples(), key, &SweepInfo::key) > 0; }

std::vector<SweepInfo> sweepsOfClassifier() {
  return {{"classifier.kind", "Classifier", mapped(allClassifiers(), &ClassifierInfo::name)},
          {"classifier.cost", "Cost C", {"0.5", "2", "8", "32", "128"}},
          {"classifier.gamma", "Kernel γ", {"0.25", "1", "4", "16", "64"}},
          {"classifier.pca", "Principal components", {"10", "25", "50", "100"}},
          {"classifier.neighbours", "Nearest neighbours, k", {"1", "3", "5", "9"}},
          {"classifier.search", "Search for C and γ", {"no", "yes"}},
          {"classifier.landmarks", "Landmarks", {"250", "500", "1000", "2000"}}};
}

SweepInfo sweepOfParameter(const Parameter& parameter) {
  if (parameter.name == "bits") return {"bits", "Neighbours in the structure (m)", {"2", "4", "6", "8", "10", "12"}};
  SweepInfo info{changesSamples(parameter.name) ? std::string(kMethodPrefix) + parameter.name : parameter.name,
                 parameter.label, parameter.choices};
  if (parameter.type == Parameter::Type::Switch) info.usualValues = {"no", "yes"};
  if (parameter.type != Parameter::Type::Integer && parameter.type != Parameter::Type::Real) return info;
  for (const double factor : {0.5, 1.0, 2.0}) {
    double value =
        std::clamp(factor * numberIn<double>(parameter.fallback).value_or(1), parameter.least, parameter.most);
    if (parameter.type == Parameter::Type::Integer) value = std::round(value);
    const std::string text = fmt::format("{}", value);
    if (std::ranges::count(info.usualValues, text) == 0) info.usualValues.push_back(text);
  }
  return info;
}

std::string parameterOfKey(std::string_view key) {
  return std::string(key.starts_with(kMethodPrefix) ? key.substr(kMethodPrefix.size()) : key);
}

void setClassifierValue(ClassifierSettings& settings, const std::string& key, const std::string& typed) {
  const std::string value = plainName(typed);
  const auto count = [&] {
    if (const auto whole = numberIn<int>(value)) return *whole;
    throw Error("{} takes a whole number, not \"{}\".", key, typed);
  };
  const auto number = [&] {
    if (const auto real = numberIn<double>(value)) return *real;
    throw Error("{} takes a number, not \"{}\".", key, typed);
  };
  indexOfName(mapped(sweepsOfClassifier(), &SweepInfo::key), key, "setting");
  const std::string name = key.substr(kClassifierPrefix.size());
  if (name == "kind") settings.kind = parseClassifier(value);
  if (name == "cost") settings.cost = number();
  if (name == "gamma") settings.gamma = value == "auto" ? std::nullopt : std::optional(number());
  if (name == "pca") settings.pca = value == "none" ? std::nullopt : std::optional(count());
  if (name == "neighbours") settings.neighbours = count();
  if (name == "search") settings.search = Parameter::toggle(key, "", false, "").checked(value) == "yes";
  if (name == "landmarks") settings.landmarks = count();
}

}  // namespace

std::vector<SweepInfo> sweepsFor(const Experiment& experiment) {
  const TaskKind task = experiment.taskKind();
  std::vector<SweepInfo> all;
  if (labelsPixels(task)) {
    all.push_back({"bits", "Neighbours in each structure", {"2", "3", "4", "5", "6"}});
  } else {
    for (const MethodSpec& method : experiment.methods)
      std::ranges::transform(findMethod(method.name).parameters, std::back_inserter(all), sweepOfParameter);
    std::ranges::copy(sweepsOfClassifier(), std::back_inserter(all));
  }
  std::ranges::copy(sweepsOfSamples(), std::back_inserter(all));
  if (task != TaskKind::Classify) all.back().title = "Training samples";

  std::vector<SweepInfo> offered;
  for (SweepInfo& info : all) {
    const auto takesIt = [&](const MethodSpec& method) { return appliesTo(info.key, experiment, method); };
    if (std::ranges::count(offered, info.key, &SweepInfo::key) == 0 && std::ranges::any_of(experiment.methods, takesIt))
      offered.push_back(std::move(info));
  }
  return offered;
}

SweepInfo sweepInfoOf(const Experiment& experiment, std::string_view key) {
  const std::vector<SweepInfo> offered = sweepsFor(experiment);
  const auto found = std::ranges::find(offered, key, &SweepInfo::key);
  if (found != offered.end()) return *found;
  const char* hint = key == "bits" ? " It needs a method that learns a structure, such as mcmi." : "";
  throw Error("\"{}\" cannot be varied with these methods.{} These can: {}.", key, hint,
              fmt::join(mapped(offered, &SweepInfo::key), ", "));
}

std::optional<Perturbation::Kind> perturbationOf(std::string_view key) {
  if (key == kTrainSweep || !changesSamples(key)) return std::nullopt;
  return Perturbation::Kind(std::ranges::find(sweepsOfSamples(), key, &SweepInfo::key) - sweepsOfSamples().begin());
}

bool appliesTo(std::string_view key, const Experiment& experiment, const MethodSpec& method) {
  const TaskKind task = experiment.taskKind();
  // The labels of pixels would not turn with them.
  if (changesSamples(key)) return !labelsPixels(task) || perturbationOf(key) != Perturbation::Kind::Rotation;
  if (labelsPixels(task)) return key == "bits" && codeSettingsOf(method, task).choice != CodeChoice::None;
  if (!key.starts_with(kClassifierPrefix)) return findMethod(method.name).hasParameter(parameterOfKey(key));
  if (key == "classifier.landmarks") return true;
  // Numbers are always learned by kernel ridge.
  const bool ofRidge = key == "classifier.cost" || key == "classifier.gamma" || key == "classifier.pca";
  return takesClassifier(method) && (task == TaskKind::Classify || ofRidge);
}

bool appliesToAll(const std::vector<Sweep>& sweeps, const Experiment& experiment, const MethodSpec& method) {
  return std::ranges::all_of(sweeps, [&](const Sweep& sweep) { return appliesTo(sweep.key, experiment, method); });
}

std::vector<double> numbersOf(const Sweep& sweep) {
  const auto numbers = mapped(sweep.values, [](const std::string& one) { return numberIn<double>(one).value_or(NAN); });
  return std::ranges::all_of(numbers, [](double one) { return std::isfinite(one); }) ? numbers : std::vector<double>();
}

Sweep tidied(Sweep sweep, const Experiment& experiment) {
  const SweepInfo info = sweepInfoOf(experiment, sweep.key);
  if (sweep.values.empty()) sweep.values = info.usualValues;
  if (sweep.values.empty()) throw Error("Name the values of {0} to try, as in {0}=A,B.", sweep.key);
  if (std::vector<double> numbers = numbersOf(sweep); !numbers.empty()) {
    std::ranges::sort(numbers);
    sweep.values = mapped(numbers, [](double number) { return fmt::format("{}", number); });
  }
  std::set<std::string> seen;
  std::erase_if(sweep.values, [&](const std::string& value) { return !seen.insert(value).second; });
  return sweep;
}

std::vector<ParameterValues> gridOf(const std::vector<Sweep>& sweeps) {
  constexpr std::size_t kMostCombinations = 10'000;
  std::vector<ParameterValues> grid(1);
  for (const Sweep& sweep : sweeps) {
    if (grid.size() * sweep.values.size() > kMostCombinations)
      throw Error("The values to sweep and tune give more than {} combinations. Try fewer.", kMostCombinations);
    for (const ParameterValues& earlier : std::exchange(grid, {})) {
      for (const std::string& value : sweep.values) grid.emplace_back(earlier)[sweep.key] = value;
    }
  }
  return grid;
}

std::vector<std::vector<Sweep>> sweptAxes(const Experiment& experiment) {
  const auto sweeps = mapped(experiment.sweeps, [&](const Sweep& sweep) { return tidied(sweep, experiment); });
  if (!experiment.cross || sweeps.empty()) return mapped(sweeps, [](const Sweep& one) { return std::vector{one}; });
  if (sweeps.size() != 2) throw Error("Crossing takes two sweeps, not {}.", sweeps.size());
  return {sweeps};
}

MethodSpec withValues(MethodSpec method, const ParameterValues& values) {
  for (const auto& [key, value] : values) {
    if (!changesSamples(key)) method.values[parameterOfKey(key)] = value;
  }
  return method;
}

Experiment aloneWith(const Experiment& experiment, MethodSpec method, const ParameterValues& values) {
  // This runs for each swept or tuned value, so it must not copy the lists of them.
  const auto& [data, preset, preprocessing, methods, shared, classifier, protocol, sweeps, seed, task, cross, tunings,
               reference] = experiment;
  Experiment alone{data, preset, preprocessing, {}, shared, classifier, protocol, {}, seed, task};
  method = withValues(std::move(method), values);
  for (const Sweep& tuning : tunings) {
    if (!method.values.contains(parameterOfKey(tuning.key)) && appliesTo(tuning.key, experiment, method))
      alone.tunings.push_back(tuning);
  }
  if (!labelsPixels(alone.taskKind())) {
    std::erase_if(method.values, [&](const auto& own) {
      if (own.first.starts_with(kClassifierPrefix)) setClassifierValue(alone.classifier, own.first, own.second);
      return own.first.starts_with(kClassifierPrefix);
    });
  }
  alone.methods = {std::move(method)};
  // Tuning keeps the order given, as the first value wins a tie.
  for (Sweep& tuning : alone.tunings) {
    if (tuning.values.empty()) tuning = tidied(tuning, alone);
  }
  return alone;
}

std::string reasonAgainst(const Experiment& alone, MediaKind kind) try {
  taskOf(alone).methods(alone, kind);
  return {};
} catch (const Error& cause) {
  return cause.what();
}

std::vector<Experiment> variantsOf(const Experiment& experiment) {
  std::vector<std::vector<Sweep>> grids = sweptAxes(experiment);
  grids.emplace(grids.begin());
  std::vector<Experiment> variants;
  for (const MethodSpec& method : experiment.methods) {
    for (std::vector<Sweep> axes : grids) {
      if (!appliesToAll(axes, experiment, method)) continue;
      std::erase_if(axes, [](const Sweep& sweep) { return changesSamples(sweep.key); });
      std::ranges::copy(aloneWith(experiment, method).tunings, std::back_inserter(axes));
      for (const ParameterValues& values : gridOf(axes)) variants.push_back(aloneWith(experiment, method, values));
    }
  }
  return variants;
}

Needs needsOf(const Experiment& experiment, MediaKind kind) {
  Needs all{{1, 1, 1}};
  for (const Experiment& variant : variantsOf(experiment)) {
    if (!reasonAgainst(variant, kind).empty()) continue;
    const Needs own = taskOf(variant).methods(variant, kind).front().needs;
    const auto [width, height, frames] = all.leastShape;
    all.leastShape = {std::max(width, own.leastShape.width), std::max(height, own.leastShape.height),
                      std::max(frames, own.leastShape.frames)};
    all.colour = all.colour || own.colour;
  }
  return all;
}

}  // namespace lbpw
