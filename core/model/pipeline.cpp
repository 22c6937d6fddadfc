#include "core/model/pipeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"

namespace lbpw {

Pipeline trainPipeline(const ResolvedMethod& method, const ClassifierSettings& settings, const TrainingSet& training,
                       const Job& job, const KnownFeatures* known) {
  // A method that hands over its training features has done nearly all the work.
  const double fitShare = method.method->fit ? (method.needs.describesWhileFitting ? 0.85 : 0.25) : 0;
  Fitted fitted = method.method->fit ? method.method->fit(method.arguments, training, job.part(0, fitShare))
                                     : Fitted{method.method->restore(method.arguments, nullptr)};
  std::vector<FeatureVector>& features = fitted.trainingFeatures;
  const double described = features.empty() && known == nullptr ? (1 + fitShare) / 2 : fitShare;
  if (features.empty()) {
    features.resize(training.size());
    parallelFor(features.size(), job.part(fitShare, described), [&](std::size_t index) {
      features[index] = known != nullptr ? known->bySample.at(training.identity(int(index)))
                                         : fitted.descriptor->describe(training.media(int(index), job), job);
    });
  }
  std::vector<int> labels = training.labels();
  for (const int sample : fitted.copiedSamples) labels.push_back(training.label(sample));
  Classifier::Problem problem{fitted.descriptor->blocks(), std::move(features),
                              std::move(labels),           int(fitted.copiedSamples.size()),
                              training.classCount(),       [&](int folds) { return training.validationFolds(folds); }};
  return {training.white(), fitted.descriptor,
          Classifier(std::move(problem), fitted.descriptor->classifier().value_or(settings), job.part(described, 1))};
}

std::vector<Decision> decideAll(const Classifier& classifier, std::size_t count,
                                const std::function<FeatureVector(std::size_t)>& project, const Job& job) {
  constexpr std::size_t kHeldAtOnce = 896;
  std::vector<Decision> decisions;
  for (std::size_t first = 0; first < count; first += kHeldAtOnce) {
    std::vector<FeatureVector> features(std::min(kHeldAtOnce, count - first));
    const Job batch = job.part(double(first) / double(count), double(first + features.size()) / double(count));
    parallelFor(features.size(), batch.part(0, 0.7),
                [&](std::size_t index) { features[index] = project(first + index); });
    std::ranges::move(classifier.decide(features, batch.part(0.7, 1)), std::back_inserter(decisions));
  }
  return decisions;
}

std::vector<ResolvedMethod> resolveAll(const Experiment& experiment, MediaKind kind) {
  if (experiment.methods.empty()) throw Error("Choose at least one method.");
  for (const auto& [name, value] : experiment.shared) {
    const auto declares = [&name = name](const Method& method) { return method.hasParameter(name); };
    if (std::ranges::none_of(allMethods(), declares))
      throw Error(fmt::format("No method has a parameter \"{}\".", name));
  }
  validate(experiment.classifier);
  std::vector<ResolvedMethod> methods;
  for (const MethodSpec& spec : experiment.methods) methods.push_back(resolve(spec, experiment.shared, kind));
  return methods;
}

Shape leastShapeOf(const std::vector<ResolvedMethod>& methods) {
  Shape least{1, 1, 1};
  for (const ResolvedMethod& method : methods) {
    const Shape& needed = method.needs.leastShape;
    least = {std::max(least.width, needed.width), std::max(least.height, needed.height),
             std::max(least.frames, needed.frames)};
  }
  return least;
}

void requireTwoClasses(const Corpus& corpus, const std::vector<int>& samples) {
  if (samples.empty()) throw Error(fmt::format("{} has no sample to learn from.", corpus.source().path.string()));
  const int label = corpus.label(samples.front());
  if (std::ranges::all_of(samples, [&](int sample) { return corpus.label(sample) == label; })) {
    throw Error(fmt::format("{} has only one class to learn from, \"{}\". At least two are needed.",
                            corpus.source().path.string(), corpus.dataset().classes[label]));
  }
}

}  // namespace lbpw
