#include "core/tasks/classify/pipeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/learners/hold_out.hpp"
#include "core/learners/landmark_plan.hpp"
#include "core/learners/landmark_ridge.hpp"

namespace lbpw {

Fitted fitDescriptor(const ResolvedMethod& method, const TrainingSet& training, const Job& job) {
  const SerialBlas serial;
  return method.method->fit ? method.method->fit(method.arguments, training, job)
                            : Fitted{method.method->restore(method.arguments, nullptr)};
}

void describeRest(Fitted& fitted, const TrainingSet& training, const Job& job) {
  std::vector<FeatureVector>& features = fitted.trainingFeatures;
  features.resize(training.size() + fitted.augmentedSamples.size());
  parallelFor(training.size(), job, [&](std::size_t index) {
    if (features[index].values.empty())
      features[index] = fitted.descriptor->describe(training.media(int(index), job), job);
  });
}

namespace {

Pipeline trainOnAll(const ResolvedMethod& method, const ClassifierSettings& settings, const TrainingSet& training,
                    const Job& job, const KnownFeatures* known, ValidationLevel validationLevel) {
  // A method that hands over training features has described a thousand or two by then.
  const bool handsOver = method.needs.describesWhileFitting;
  const double fitShare = !method.method->fit ? 0
                          : handsOver         ? 0.85 * std::min(1.0, 2500.0 / (training.size() + 1450))
                                              : 0.25;
  const double described = known != nullptr ? fitShare : handsOver ? 0.85 : (1 + fitShare) / 2;
  Fitted fitted = fitDescriptor(method, training, job.part(0, fitShare));
  if (known == nullptr) {
    describeRest(fitted, training, job.part(fitShare, described));
  } else {
    fitted.trainingFeatures.resize(training.size());
    for (int index = 0; index < training.size(); ++index)
      fitted.trainingFeatures[index] = known->bySample.at(training.identity(index));
  }
  const std::optional<ClassifierSettings> own = fitted.descriptor->classifier();
  Classifier::Problem problem{.blocks = fitted.descriptor->blocks(),
                              .features = std::move(fitted.trainingFeatures),
                              .labels = training.labels(),
                              .augmentedSamples = std::move(fitted.augmentedSamples),
                              .classCount = training.classCount(),
                              .validationFolds = [&](int folds) { return training.validationFolds(folds); },
                              .validationLevel = validationLevel,
                              .compact = own.has_value()};
  return {training.white(), fitted.descriptor,
          Classifier(std::move(problem), own.value_or(settings), job.part(described, 1))};
}

}  // namespace

Pipeline trainPipeline(const ResolvedMethod& method, const ClassifierSettings& settings, const TrainingSet& training,
                       const Job& job, const KnownFeatures* known, ValidationLevel validationLevel) {
  const bool byRidge = settings.kind == ClassifierKind::KernelRidge || !takesClassifier({method.method->name});
  const int most = settings.mostLandmarks(training.classCount());
  if (!byRidge || training.size() <= most || validationLevel == ValidationLevel::EverySample)
    return trainOnAll(method, settings, training, job, known, validationLevel);

  const std::vector<int> labels = training.labels();
  const LandmarkPlan plan =
      planLandmarks(labels, training.validationUnits(), landmarkQuotas(training.classSizes(), most), training.seed());
  const double pilotShare = double(most) / (most + training.size());
  Pipeline pipeline =
      trainOnAll(method, settings, training.subset(plan.landmarks), job.part(0, pilotShare), known, validationLevel);
  const auto project = [&](int sample) {
    return known != nullptr ? pipeline.classifier.project(known->bySample.at(training.identity(sample)))
                            : pipeline.project(training.media(sample, job), job);
  };
  pipeline.classifier = learnFromOthers(LandmarkRidge(pipeline.classifier, training.classSizes()), plan, labels,
                                        project, job.part(pilotShare, 1));
  pipeline.landmarks = plan.landmarks;
  return pipeline;
}

Classifier learnFromOthers(const LandmarkRidge& ridge, const LandmarkPlan& plan, const std::vector<int>& labels,
                           const std::function<FeatureVector(int sample)>& project, const Job& job) {
  const auto sum = [&](const std::vector<int>& samples, const cv::Mat& sums, const Job& part) {
    const auto add = [&](std::span<const std::size_t> places, std::span<const FeatureVector> features,
                         const Job& batch) {
      std::vector<int> own(places.size());
      std::ranges::transform(places, own.begin(), [&](std::size_t place) { return labels[samples[place]]; });
      ridge.add(features, own, sums, batch);
    };
    inBatches(
        samples.size(), [&](std::size_t place) { return project(samples[place]); }, add, part);
  };
  const auto shareOf = [&](const std::vector<int>& samples) {
    return 0.95 * double(samples.size()) / double(labels.size());
  };
  const double solved = 1 - shareOf(plan.waiting);
  cv::Mat sums = ridge.noSums();
  sum(plan.others, sums, job.part(0, shareOf(plan.others)));
  return ridge.finish(
      std::move(sums), plan.heldOut, [&](const cv::Mat& total) { sum(plan.waiting, total, job.part(solved, 1)); },
      job.part(shareOf(plan.others), solved));
}

void inBatches(std::size_t count, const std::function<std::optional<FeatureVector>(std::size_t)>& describe,
               const BatchSink& sink, const Job& job) {
  constexpr std::size_t kHeldAtOnce = 672;
  for (std::size_t first = 0; first < count; first += kHeldAtOnce) {
    std::vector<std::optional<FeatureVector>> made(std::min(kHeldAtOnce, count - first));
    const Job batch = job.part(double(first) / double(count), double(first + made.size()) / double(count));
    parallelFor(made.size(), batch.part(0, 0.8), [&](std::size_t place) { made[place] = describe(first + place); });
    std::vector<std::size_t> indices;
    std::vector<FeatureVector> features;
    for (std::size_t index = first; std::optional<FeatureVector> & one : made) {
      if (one) {
        indices.push_back(index);
        features.push_back(std::move(*one));
      }
      ++index;
    }
    sink(indices, features, batch.part(0.8, 1));
  }
}

BatchSink deciding(const Classifier& classifier, std::function<void(std::size_t, Decision)> take) {
  return [classifier, take = std::move(take)](std::span<const std::size_t> indices,
                                              std::span<const FeatureVector> features, const Job& job) {
    std::vector<Decision> decisions = classifier.decide(features, job);
    for (std::size_t place = 0; place < indices.size(); ++place) take(indices[place], std::move(decisions[place]));
  };
}

std::vector<Decision> decideAll(const Classifier& classifier, std::size_t count,
                                const std::function<FeatureVector(std::size_t)>& project, const Job& job) {
  std::vector<Decision> decisions(count);
  inBatches(count, project,
            deciding(classifier, [&](std::size_t index, Decision decision) { decisions[index] = std::move(decision); }),
            job);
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

void requireTwoClasses(const Corpus& corpus, const std::vector<int>& samples) {
  const std::string name = corpus.source().path.empty() ? "The dataset" : corpus.source().path.string();
  const std::string note = skippedNote(corpus.dataset().skipped);
  if (samples.empty()) throw Error(fmt::format("{} has no sample to learn from.{}", name, note));
  const int label = corpus.label(samples.front());
  if (std::ranges::all_of(samples, [&](int sample) { return corpus.label(sample) == label; })) {
    throw Error(fmt::format("{} has only one class to learn from, \"{}\". At least two are needed.{}", name,
                            corpus.dataset().classes[label], note));
  }
}

}  // namespace lbpw
