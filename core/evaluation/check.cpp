#include "core/evaluation/runner.hpp"

#include <algorithm>
#include <set>

#include "core/evaluation/preset.hpp"
#include "core/evaluation/sweep.hpp"
#include "core/tasks/sweeps.hpp"
#include "core/tasks/task.hpp"

namespace lbpw {
namespace {

/// Of the values that differ from `start`'s.
void noteUnusedSharedValues(const Experiment& experiment, const Experiment& start, std::vector<std::string>& notes) {
  for (const auto& shared : experiment.shared) {
    const auto takesIt = [&](const MethodSpec& spec) {
      return findMethod(spec.name).hasParameter(shared.first) && !spec.values.contains(shared.first);
    };
    if (std::ranges::count(start.shared, shared) == 0 && std::ranges::none_of(experiment.methods, takesIt)) {
      notes.push_back(fmt::format("{}={} changes none of these methods.", shared.first, shared.second));
    }
  }
}

void noteUnusedClassifierSettings(const Experiment& experiment, const ClassifierSettings& start,
                                  std::vector<std::string>& notes) {
  ClassifierSettings chosen = experiment.classifier;
  const bool unusedLandmarks = std::exchange(chosen.landmarks, start.landmarks) &&
                               std::ranges::all_of(experiment.methods, takesClassifier) &&
                               chosen.kind != ClassifierKind::KernelRidge;
  if (std::ranges::none_of(experiment.methods, takesClassifier)) {
    if (chosen != start) notes.emplace_back("auto chooses its own classifier and ignores the classifier settings.");
    return;
  }
  const bool nearest = chosen.kind == ClassifierKind::NearestNeighbour;
  const bool hasGamma = !nearest && chosen.kind != ClassifierKind::LinearSvm;
  const bool searches = !nearest && chosen.kind != ClassifierKind::KernelRidge;
  for (const auto& [setting, ignored] :
       {std::pair("the number of neighbours", !nearest && chosen.neighbours != start.neighbours),
        std::pair("PCA", chosen.usesChiSquare() && chosen.pca && chosen.pca != start.pca),
        std::pair("the cost C", nearest && chosen.cost != start.cost), std::pair("landmarks", unusedLandmarks),
        std::pair("gamma", !hasGamma && chosen.gamma && chosen.gamma != start.gamma),
        std::pair("the search for C and gamma", !searches && chosen.search && !start.search)}) {
    if (ignored) notes.push_back(fmt::format("The classifier {} ignores {}.", infoOf(chosen.kind).name, setting));
  }
}

}  // namespace

std::vector<std::string> checkExperiment(const Experiment& experiment, MediaKind kind) {
  validate(experiment.preprocessing);
  taskOf(experiment).methods(experiment, kind);
  validate(experiment.protocol);
  if (experiment.reference && std::ranges::count(experiment.methods, *experiment.reference) == 0)
    throw Error("The reference {} is not among the methods.", experiment.reference->text());
  if (experiment.reference && experiment.methods.size() < 2)
    throw Error("An ablation needs a method to test against its reference.");
  std::vector<std::string> notes = validateSweeps(experiment, kind);
  const std::vector<Experiment> variants = variantsOf(experiment);
  if (labelsPixels(experiment.taskKind())) return notes;

  const Experiment start = experiment.preset.empty() ? defaultExperiment(kind, {}, experiment.taskKind())
                                                     : findPreset(experiment.preset).experiment;
  noteUnusedSharedValues(experiment, start, notes);
  noteUnusedClassifierSettings(experiment, start.classifier, notes);
  for (const Experiment& variant : variants) {
    if (variant.classifier != experiment.classifier)
      noteUnusedClassifierSettings(variant, experiment.classifier, notes);
  }
  std::set<std::string> seen;
  std::erase_if(notes, [&](const std::string& note) { return !seen.insert(note).second; });
  return notes;
}

}  // namespace lbpw
