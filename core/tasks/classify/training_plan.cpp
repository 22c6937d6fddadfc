#include "core/tasks/classify/training_plan.hpp"

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/tasks/task.hpp"

namespace lbpw {

TrainingPlan planTraining(const Experiment& experiment, const Corpus& corpus, Samples samples) {
  requireTrainable(experiment, corpus,
                   labelsPixels(experiment.taskKind()) ? TaskKind::Classify : experiment.taskKind());
  const ResolvedMethod method = resolveAll(experiment, corpus.kind()).front();
  const Corpus usable = corpus.atLeast(method.needs.leastShape);
  const std::vector<int> taken = samples == Samples::All ? indicesBelow(usable.size()) : usable.learnableSamples();
  if (samples != Samples::ForFeatures || method.method->fit || taken.empty()) {
    if (usable.classCount() == 0) throw Error(method.method->title + " learns from labels, and the samples have none.");
    requireTwoClasses(usable, taken);
  }

  TrainingPlan plan{experiment, method, TrainingSet(usable, taken, experiment.seed), usable.dataset()};
  plan.experiment.methods = {{method.method->name, method.arguments.values()}};
  plan.input = inputSpecOf(plan.training, method.needs);
  plan.dataset.samples = valuesAt(usable.dataset().samples, taken);
  return plan;
}

InputReport describeInBatches(const InputSpec& input, const Dataset& dataset,
                              const std::function<FeatureVector(std::size_t, const Media&)>& describe,
                              const BatchSink& sink, const Job& job) {
  InputReader reader(input, dataset);
  const auto attempt = [&](std::size_t index) {
    std::optional<FeatureVector> features;
    reader.read(index, job, [&](const Media& media) { features = describe(index, media); });
    return features;
  };
  inBatches(dataset.samples.size(), attempt, sink, job);
  return reader.report();
}

BatchSink oneByOne(const Dataset& dataset, const std::function<void(const Sample&, const FeatureVector&)>& take) {
  return [&](std::span<const std::size_t> indices, std::span<const FeatureVector> features, const Job& /*job*/) {
    for (std::size_t place = 0; place < indices.size(); ++place) take(dataset.samples[indices[place]], features[place]);
  };
}

}  // namespace lbpw
