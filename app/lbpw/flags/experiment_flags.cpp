#include "app/lbpw/flags/experiment_flags.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/lbpw/output/console.hpp"
#include "core/evaluation/check.hpp"
#include "core/evaluation/preset.hpp"
#include "core/features/method.hpp"

namespace lbpw::cli {
namespace {

/// Shared parameters common enough to have a flag of their own.
std::vector<Flag> parameterFlags() {
  return {{"--bits", "N", "Neighbours in a structure (8; 12 for video)"},
          {"--neighbourhood", "NAME", "Candidates, such as 5x5, 7x7 or 3x3x3"},
          {"--layout", "NAME", "Patches: whole, pyramid, a grid such as 3x3, or time slices such as 2t"},
          {"--coding", "NAME", "binary, ternary or magnitude"},
          {"--threshold", "T", "Of ternary and magnitude bits, on a scale of 0 to 255"}};
}

/// An empty value stands for `--unset`.
ParameterValues sharedValuesGiven(const ParsedArguments& given) {
  ParameterValues values;
  const auto put = [&](const std::string& name, const std::string& value) {
    if (std::ranges::none_of(allMethods(), [&](const Method& method) { return method.hasParameter(name); })) {
      throw UsageError(fmt::format("No method has a parameter \"{}\". See lbpw methods.", name));
    }
    if (!values.emplace(name, value).second) throw UsageError(fmt::format("The parameter {} is given twice.", name));
  };
  for (const Flag& flag : parameterFlags()) {
    if (given.has(flag.name)) put(flag.name.substr(2), given.text(flag.name));
  }
  for (const std::string& setting : given.all("--set")) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos || equals + 1 == setting.size()) {
      throw UsageError(fmt::format("--set takes NAME=VALUE, not \"{}\".", setting));
    }
    put(setting.substr(0, equals), setting.substr(equals + 1));
  }
  for (const std::string& name : given.all("--unset")) put(name, "");
  return values;
}

/// A comma inside a parameter's list of numbers does not start another method.
std::vector<MethodSpec> methodsGiven(const ParsedArguments& given) {
  std::vector<std::string> texts;
  for (const std::string& list : given.all("--method")) {
    for (const std::string& piece : splitAt(list, ',')) {
      if (!texts.empty() && piece.find_first_of("-0123456789") == 0) {
        texts.back() += "," + piece;
      } else {
        texts.push_back(piece);
      }
    }
  }
  std::vector<MethodSpec> methods;
  std::ranges::transform(texts, std::back_inserter(methods), MethodSpec::parse);
  return methods;
}

ClassifierSettings classifierFrom(const ParsedArguments& given, ClassifierSettings settings) {
  if (given.has("--landmarks")) settings.landmarks = given.count("--landmarks");
  if (given.has("--classifier")) settings.kind = parseClassifier(given.text("--classifier"));
  settings.neighbours = given.count("--neighbours").value_or(settings.neighbours);
  if (given.has("--pca")) settings.pca = given.text("--pca") == "none" ? std::nullopt : given.count("--pca");
  settings.cost = given.positive("--cost").value_or(settings.cost);
  if (given.has("--gamma")) settings.gamma = given.text("--gamma") == "auto" ? std::nullopt : given.positive("--gamma");
  settings.search = given.onOrOff("--search").value_or(settings.search);
  validate(settings);
  return settings;
}

Experiment startingExperiment(const ParsedArguments& given, const Survey& data) {
  if (!given.has("--preset")) return defaultExperiment(data.kind, data.source);
  const Preset& preset = findPreset(given.text("--preset"));
  if (preset.kind != data.kind) {
    throw Error(fmt::format("The preset {} is for {}, but {} holds {}, such as {}.{}", preset.name,
                            pluralOf(preset.kind), data.source.path.native(), pluralOf(data.kind),
                            data.example.native(),
                            data.kind == MediaKind::Image ? " If its folders hold frames, add --frames." : ""));
  }
  return lbpw::experimentFrom(preset, data.source, data.dataset.bringsSplit());
}

}  // namespace

FlagGroup methodFlags(const std::string& usualMethods) {
  FlagGroup group{"Methods",
                  {{"--preset", "NAME", "A paper's settings, which other flags override; see lbpw presets"},
                   {"--method", "NAME[:KEY=VALUE]", usualMethods + "; see lbpw methods", true}}};
  std::ranges::copy(parameterFlags(), std::back_inserter(group.flags));
  group.flags.push_back({"--set", "KEY=VALUE", "A parameter, for every method that has it", true});
  group.flags.push_back({"--unset", "KEY", "Leave a parameter at each method's own default", true});
  return group;
}

FlagGroup classifierFlags() {
  std::vector<std::string> names;
  std::ranges::transform(allClassifiers(), std::back_inserter(names), &ClassifierInfo::name);
  return {"Classifier",
          {{"--classifier", "NAME", fmt::format("{} (rbf-svm; chi2-svm for video)", fmt::join(names, ", "))},
           {"--neighbours", "K", "The k of knn (1)"},
           {"--pca", "N|none", "Components kept of each histogram (none)"},
           {"--cost", "C", "The SVM's C (32)"},
           {"--gamma", "G|auto", "The kernel's gamma (auto: from the distances between training samples)"},
           {"--search", "", "Choose C and gamma by validation inside the training set"},
           {"--no-search", "", "Do not, whatever the preset says"},
           {"--landmarks", "N",
            fmt::format("The most samples that auto and ridge keep; all are learned from ({})", kUsualLandmarks)}}};
}

Experiment experimentFrom(const ParsedArguments& given, const Survey& data) {
  Experiment experiment = startingExperiment(given, data);
  if (given.has("--method")) experiment.methods = methodsGiven(given);
  for (const auto& [name, value] : sharedValuesGiven(given)) experiment.shared[name] = value;
  std::erase_if(experiment.shared, [](const auto& parameter) { return parameter.second.empty(); });
  experiment.preprocessing = preprocessingFrom(given, experiment.preprocessing);
  experiment.classifier = classifierFrom(given, experiment.classifier);
  experiment.seed = seedFrom(given);
  return experiment;
}

void checkMethods(const ParsedArguments& given, const Experiment& experiment, MediaKind kind) {
  if (std::ranges::none_of(experiment.methods, takesClassifier)) {
    const FlagGroup classifier = classifierFlags();
    for (const Flag& flag : classifier.flags) {
      if (!given.has(flag.name) || flag.name == "--no-search" || flag.name == "--landmarks") continue;
      throw UsageError(
          fmt::format("The method auto chooses its own classifier, so {} would change nothing. Leave it out, or name "
                      "another method, as in --method mcmi.",
                      flag.name));
    }
  }
  for (const std::string& ignored : checkExperiment(experiment, kind)) warn(ignored);
}

}  // namespace lbpw::cli
