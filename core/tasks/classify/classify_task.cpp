#include "core/tasks/task.hpp"

#include <set>

#include "core/tasks/classify/model_state.hpp"
#include "core/tasks/classify/trials.hpp"

namespace lbpw {
namespace {

std::string titleWithin(const Experiment& experiment, MethodSpec spec) {
  if (!findMethod(spec.name).definedByDefaults) return titleOf(spec);
  for (const Parameter& parameter : findMethod(spec.name).parameters) {
    const auto shared = experiment.shared.find(parameter.name);
    if (shared != experiment.shared.end() && parameter.checked(shared->second) != parameter.fallback) {
      spec.values.insert(*shared);
    }
  }
  return titleOf(spec);
}

std::vector<TaskMethod> classifyingMethods(const Experiment& experiment, MediaKind kind) {
  std::vector<TaskMethod> methods;
  for (const ResolvedMethod& resolved : resolveAll(experiment, kind)) {
    const MethodSpec& spec = experiment.methods[methods.size()];
    methods.push_back({spec.text(), titleWithin(experiment, spec), resolved.needs, resolved.method->effort});
  }
  return methods;
}

/// A model keeps its training samples' features, so it knows one of them however it was saved again: it is far nearer
/// than the others of its class. Those of another class would not tell, as a distant one makes any neighbour look near.
bool wasTrainedOn(const Decision& decision, const Dataset& kept) {
  constexpr double kRounding = 0.02;
  if (decision.nearest.empty()) return false;
  const auto [nearest, distance] = decision.nearest.front();
  float usual = decision.nearest.back().second;
  for (const auto& [other, farther] : std::span(decision.nearest).subspan(1)) {
    if (kept.samples[other].label == kept.samples[nearest].label) usual = farther;
  }
  return distance < kRounding * usual;
}

TrialResult testClassifier(const AnyModel& any, const Corpus& corpus, const std::vector<int>& samples, const Job& job) {
  const Model& model = *sampleModelOf(any);
  const Pipeline& pipeline = model.state().pipeline;
  const auto project = [&](std::size_t index) {
    return pipeline.project(corpus.media(samples[index], pipeline.white, job), job);
  };
  const std::set<std::uint64_t> hashes(model.state().hashes.begin(), model.state().hashes.end());
  TrialResult trial{.trainingSamples = int(model.sampleCount()), .learned = model.learned()};
  for (const Decision& decision : decideAll(pipeline.classifier, samples.size(), project, job)) {
    const int sample = samples[trial.outcomes.size()];
    trial.outcomes.emplace_back(outcomeOf(sample, decision, corpus.label(sample), corpus.classCount())).trainedOn =
        hashes.contains(corpus.hash(sample)) || wasTrainedOn(decision, model.trainingData());
  }
  return trial;
}

}  // namespace

Task classifyingTask() {
  const auto tally = [](const Dataset& dataset, const Outcome& outcome) {
    return Tally{{dataset.samples[outcome.sample].label, float(outcome.predicted)}};
  };
  return {.kind = TaskKind::Classify,
          .modelNoun = "a classifier",
          .metrics = {{"accuracy", "Accuracy", tally, accuracyOf, TaskMetric::Uncertainty::ShareOfSamples}},
          .methods = classifyingMethods,
          .train = [](const Experiment& experiment, const Corpus& corpus,
                      const Job& job) { return Model::train(experiment, corpus, job); },
          .test = testClassifier,
          .predict = [](const AnyModel& model, const Dataset& files, const PixelRequest&,
                        const Job& job) { return sampleModelOf(model)->predict(files, job); },
          .restore = Model::restore,
          .trials = trialsOfWholeSamples};
}

}  // namespace lbpw
