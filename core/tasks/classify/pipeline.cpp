#include "core/tasks/classify/pipeline.hpp"

#include "core/base/json_arrays.hpp"
#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/learners/projection.hpp"
#include "core/tasks/classify/large_set.hpp"

namespace lbpw {

namespace {

/// A descriptor may choose its own, and a number is always learned by kernel ridge.
ClassifierSettings learnerSettingsOf(const Descriptor& descriptor, const ClassifierSettings& given, bool regresses) {
  ClassifierSettings settings = descriptor.classifier().value_or(given);
  if (regresses) settings.kind = ClassifierKind::KernelRidge;
  return settings;
}

}  // namespace

FeatureVector Pipeline::project(const FeatureVector& features) const { return projection->apply(features); }
std::size_t Pipeline::dimension() const { return projection->dimension(); }

void Pipeline::adopt(ValidatedClassifier trained) {
  if (trained.second.answers.empty() && classifier.calibration && trained.first.calibration)
    trained.first.calibration->coefficients = classifier.calibration->coefficients;
  else if (!trained.second.values.empty() || !classifier.scale)
    validation = std::move(trained.second);
  classifier = std::move(trained.first);
}

void Pipeline::noteUnkept(const TrainingSet& samples, const std::vector<int>& labels, const std::vector<int>& kept) {
  unkeptHashes.resize(classifier.classSizes.size());
  for (int sample = 0; sample < samples.size(); ++sample) {
    if (!std::ranges::binary_search(kept, sample)) unkeptHashes[labels[sample]].push_back(samples.hash(sample));
  }
}

nlohmann::json Pipeline::save() const {
  nlohmann::json saved = classifier.save();
  saved["projection"] = projection->save();
  saved["held_out"] = packArray(validation.answers);
  if (classifier.scale) saved["held_out_values"] = packArray(validation.values);
  saved["unkept_hashes"] = mapped(unkeptHashes, packArray<std::vector<std::uint64_t>>);
  return saved;
}

void Pipeline::restore(const nlohmann::json& saved, const ClassifierSettings& settings, const Dataset& kept) {
  const bool regresses = kept.task == TaskKind::Regress;
  const ClassifierSettings used = learnerSettingsOf(*descriptor, settings, regresses);
  const int classCount = int(kept.classes.size());
  projection = std::make_shared<Projection>(Projection::restore(descriptor->blocks(), used, saved.at("projection")));
  classifier = Classifier::restore(saved, dimension(), used, mapped(kept.samples, &Sample::label), classCount);
  requireConsistent(classifier.scale.has_value() == regresses);
  if (regresses) validation.values = unpackArray<HeldOutValue>(saved.at("held_out_values"));
  for (const auto& [truth, predicted] : validation.values) requireFinite(std::array{truth, predicted});
  if (saved.contains("held_out")) validation.answers = unpackArray<HeldOutAnswer>(saved.at("held_out"));
  const auto isProbability = [](float value) { return value >= 0 && value <= 1; };
  for (const auto& [sample, label, predicted, confidence, ownScore] : validation.answers) {
    requireConsistent(areIndices({label, predicted}, classCount) && isProbability(confidence) &&
                      isProbability(ownScore) && (sample == -1 || label == kept.samples.at(sample).label));
  }
  if (saved.contains("unkept_hashes")) unkeptHashes = mapped(saved.at("unkept_hashes"), unpackArray<std::uint64_t>);
  requireConsistent(int(unkeptHashes.size()) <= classCount);
}

Fitted fitDescriptor(const ResolvedMethod& method, const TrainingSet& training, const Job& job) {
  const SerialBlas serial;
  return method.method->fit ? method.method->fit(method.arguments, training.binned(), job)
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
  const double fitShare = known != nullptr || !method.method->fit ? 0
                          : handsOver ? 0.85 * std::min(1.0, 2500.0 / (training.size() + 1450))
                                      : 0.25;
  const double described = known != nullptr ? fitShare : handsOver ? 0.85 : (1 + fitShare) / 2;
  Fitted fitted = known != nullptr ? Fitted{known->descriptor} : fitDescriptor(method, training, job.part(0, fitShare));
  if (known == nullptr) {
    describeRest(fitted, training, job.part(fitShare, described));
  } else {
    fitted.trainingFeatures =
        mapped(indicesBelow(training.size()), [&](int index) { return known->bySample.at(training.identity(index)); });
  }
  const ClassifierSettings used = learnerSettingsOf(*fitted.descriptor, settings, !training.values().empty());
  const Job rest = job.part(described, 1);
  Pipeline pipeline{
      training.white(), fitted.descriptor,
      std::make_shared<Projection>(fitted.descriptor->blocks(), used, fitted.trainingFeatures, rest.part(0, 0.3))};
  ClassifierProblem problem{.features = std::move(fitted.trainingFeatures),
                            .labels = training.labels(),
                            .augmentedSamples = std::move(fitted.augmentedSamples),
                            .classCount = training.classCount(),
                            .validationFolds = [&](int folds) { return training.validationFolds(folds); },
                            .validationLevel = validationLevel,
                            .compact = fitted.descriptor->classifier().has_value(),
                            .weights = weightsOf(training),
                            .values = training.values()};
  pipeline.adopt(trainClassifier(std::move(problem), *pipeline.projection, used, rest.part(0.3, 1)));
  return pipeline;
}

}  // namespace

Pipeline trainPipeline(const ResolvedMethod& method, const ClassifierSettings& settings, const TrainingSet& training,
                       const Job& job, const KnownFeatures* known, ValidationLevel validationLevel) {
  const bool byRidge = settings.kind == ClassifierKind::KernelRidge || !takesClassifier({method.method->name}) ||
                       !training.values().empty();
  const int most = settings.mostLandmarks(training.classCount());
  const bool audits = validationLevel == ValidationLevel::EverySample;
  // One exact fit is quicker than five on the usual number of landmarks, as long as it can be solved.
  if (!byRidge || training.size() <= (audits && !settings.landmarks ? kMostLandmarks : most))
    return trainOnAll(method, settings, training, job, known, validationLevel);

  const std::vector<int> labels = training.labels();
  const LandmarkPlan plan =
      planLandmarks(labels, training.validationUnits(), landmarkQuotas(training.classSizes(), most), training.seed());
  const double pilotShare = double(most) / (most + training.size());
  Pipeline pipeline = trainOnAll(method, settings, training.subset(plan.landmarks), job.part(0, pilotShare), known,
                                 audits ? ValidationLevel::Calibration : validationLevel);
  const auto project = [&](int sample) {
    return known != nullptr ? pipeline.project(known->bySample.at(training.identity(sample)))
                            : pipeline.project(training.media(sample, job), job);
  };
  const LargeSet all{
      {pipeline.classifier, training.classSizes()}, labels, weightsOf(training), project, training.values()};
  const Job rest = job.part(pilotShare, 1);
  if (audits) {
    pipeline.classifier.classSizes = training.classSizes();
    pipeline.validation =
        calibratedOn(pipeline.classifier, all.rateEach(plan.landmarks, training.validationFolds(5), rest)).second;
  } else {
    pipeline.adopt(all.learn(plan, rest));
  }
  pipeline.landmarks = plan.landmarks;
  pipeline.noteUnkept(training, labels, plan.landmarks);
  return pipeline;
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
    if (std::ranges::none_of(allMethods(), declares)) throw Error("No method has a parameter \"{}\".", name);
  }
  validate(experiment.classifier);
  return mapped(experiment.methods, [&](const MethodSpec& spec) {
    ResolvedMethod resolved = resolve(spec, experiment.shared, kind);
    if (resolved.needs.signedFeatures && experiment.classifier.usesChiSquare()) {
      throw Error("The classifier {} compares histograms, and {} has none. Choose rbf-svm, linear-svm or ridge.",
                  infoOf(experiment.classifier.kind).name, spec.name);
    }
    return resolved;
  });
}

void requireTwoClasses(const Corpus& corpus, const std::vector<int>& samples) {
  const std::string name = corpus.source().path.empty() ? "The dataset" : corpus.source().path.string();
  const std::string note = skippedNote(corpus.dataset().skipped);
  if (samples.empty()) throw Error("{} has no sample to learn from.{}", name, note);
  if (const Dataset& dataset = corpus.dataset(); dataset.task == TaskKind::Regress) {
    const double value = dataset.samples[samples.front()].value;
    if (std::ranges::any_of(samples, [&](int sample) { return dataset.samples[sample].value != value; })) return;
    throw Error("{} has only one value to learn from, {}. It takes more than one sample, with different values.{}",
                name, value, note);
  }
  const int label = corpus.label(samples.front());
  if (std::ranges::all_of(samples, [&](int sample) { return corpus.label(sample) == label; })) {
    throw Error("{} has only one class to learn from, \"{}\". At least two are needed.{}", name,
                corpus.dataset().classes[label], note);
  }
}

}  // namespace lbpw
