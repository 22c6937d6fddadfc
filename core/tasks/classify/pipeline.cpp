#include "core/tasks/classify/pipeline.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/batches.hpp"
#include "core/base/json_arrays.hpp"
#include "core/learners/hold_out.hpp"
#include "core/learners/landmark_plan.hpp"
#include "core/learners/landmark_ridge.hpp"
#include "core/learners/projection.hpp"

namespace lbpw {

FeatureVector Pipeline::project(const FeatureVector& features) const { return projection->apply(features); }
std::size_t Pipeline::dimension() const { return projection->dimension(); }

void Pipeline::adopt(ValidatedClassifier trained) {
  classifier = std::move(trained.first);
  if (!trained.second.answers.empty()) validation = std::move(trained.second);
}

nlohmann::json Pipeline::save() const {
  nlohmann::json saved = classifier.save();
  saved["projection"] = projection->save();
  saved["held_out"] = packArray(validation.answers);
  return saved;
}

void Pipeline::restore(const nlohmann::json& saved, const ClassifierSettings& settings, const Dataset& kept) {
  const ClassifierSettings used = descriptor->classifier().value_or(settings);
  const int classCount = int(kept.classes.size());
  projection = std::make_shared<Projection>(Projection::restore(descriptor->blocks(), used, saved.at("projection")));
  classifier = Classifier::restore(saved, dimension(), used, mapped(kept.samples, &Sample::label), classCount);
  if (saved.contains("held_out")) validation.answers = unpackArray<HeldOutAnswer>(saved.at("held_out"));
  requireConsistent(std::ranges::all_of(validation.answers, [&](const HeldOutAnswer& answer) {
    return std::size_t(answer.sample) < kept.samples.size() && answer.label == kept.samples[answer.sample].label &&
           answer.predicted >= 0 && answer.predicted < classCount && answer.confidence >= 0 && answer.confidence <= 1;
  }));
}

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
    fitted.trainingFeatures =
        mapped(indicesBelow(training.size()), [&](int index) { return known->bySample.at(training.identity(index)); });
  }
  const std::optional<ClassifierSettings> own = fitted.descriptor->classifier();
  const Job rest = job.part(described, 1);
  Pipeline pipeline{training.white(), fitted.descriptor,
                    std::make_shared<Projection>(fitted.descriptor->blocks(), own.value_or(settings),
                                                 fitted.trainingFeatures, rest.part(0, 0.3))};
  ClassifierProblem problem{.features = std::move(fitted.trainingFeatures),
                            .labels = training.labels(),
                            .augmentedSamples = std::move(fitted.augmentedSamples),
                            .classCount = training.classCount(),
                            .validationFolds = [&](int folds) { return training.validationFolds(folds); },
                            .validationLevel = validationLevel,
                            .compact = own.has_value()};
  pipeline.adopt(trainClassifier(std::move(problem), *pipeline.projection, own.value_or(settings), rest.part(0.3, 1)));
  return pipeline;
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
    return known != nullptr ? pipeline.project(known->bySample.at(training.identity(sample)))
                            : pipeline.project(training.media(sample, job), job);
  };
  pipeline.adopt(learnFromOthers(LandmarkRidge(pipeline.classifier, training.classSizes()), plan, labels, project,
                                 job.part(pilotShare, 1)));
  pipeline.landmarks = plan.landmarks;
  return pipeline;
}

ValidatedClassifier learnFromOthers(const LandmarkRidge& ridge, const LandmarkPlan& plan,
                                    const std::vector<int>& labels,
                                    const std::function<FeatureVector(int sample)>& project, const Job& job) {
  const auto sum = [&](const std::vector<int>& samples, const cv::Mat& sums, const Job& part) {
    const auto add = [&](std::span<const std::size_t> places, std::span<const FeatureVector> features,
                         const Job& batch) {
      ridge.add(features, mapped(places, [&](std::size_t place) { return labels[samples[place]]; }), sums, batch);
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
  forEachBatch(count, kHeldAtOnce, job, [&](std::size_t first, std::size_t size, const Job& batch) {
    std::vector<std::optional<FeatureVector>> made(size);
    parallelFor(size, batch.part(0, 0.8), [&](std::size_t place) { made[place] = describe(first + place); });
    std::vector<std::size_t> indices;
    std::vector<FeatureVector> features;
    for (std::size_t place = 0; place < size; ++place) {
      if (std::optional<FeatureVector>& one = made[place]) {
        indices.push_back(first + place);
        features.push_back(std::move(*one));
      }
    }
    sink(indices, features, batch.part(0.8, 1));
  });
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
  return mapped(experiment.methods, [&](const MethodSpec& spec) { return resolve(spec, experiment.shared, kind); });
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
