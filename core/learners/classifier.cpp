#include "core/learners/classifier.hpp"

#include "core/base/json_arrays.hpp"
#include "core/base/parallel.hpp"
#include "core/learners/familiarity.hpp"
#include "core/learners/projection.hpp"
#include "core/learners/regression.hpp"

namespace lbpw {

namespace {

constexpr int kNearestShown = 5;

Metric metricOf(const ClassifierSettings& settings) {
  return settings.usesChiSquare() ? Metric::ChiSquare : Metric::SquaredEuclidean;
}

std::vector<double> marginsOf(const ClassRatings& ratings) {
  if (!ratings.margins.empty()) return ratings.margins;
  std::vector<double> known = ratings.logits;
  std::erase(known, -INFINITY);
  const double mean = totalOf(known) / double(known.size());
  return mapped(ratings.logits, [&](double logit) { return std::isfinite(logit) ? logit - mean : 0; });
}

int samplesToValidate(ValidationLevel validationLevel) {
  if (validationLevel == ValidationLevel::None) return 0;
  if (validationLevel == ValidationLevel::EverySample) return std::numeric_limits<int>::max();
  return validationLevel == ValidationLevel::Model ? 4000 : 300;
}

ValidatedClassifier fitClassifier(TrainingRows training, const ClassifierSettings& settings, const FoldSource& foldsOf,
                                  ValidationLevel validationLevel, const Job& job) {
  const SerialBlas serial;
  const auto rows = std::make_shared<const TrainingRows>(std::move(training));
  const bool forModel = validationLevel == ValidationLevel::Model;
  const Job rest = job.part(0, forModel ? 0.75 : 1);
  const auto finished = [&](ValidatedClassifier trained) {
    if (forModel) trained.first.familiarity = std::make_shared<Familiarity>(*rows, job.part(0.75, 1));
    return trained;
  };
  if (!rows->values.empty()) return finished(trainRegression(rows, settings, rest));
  const FoldSource ofRows = [&](int count) { return valuesAt(foldsOf(count), rows->sampleOfRows()); };
  // An SVM is trained again for each fold; the other rules get theirs for next to nothing.
  const bool svm = settings.kind != ClassifierKind::NearestNeighbour && settings.kind != ClassifierKind::KernelRidge;
  const HoldOut holdOut =
      planHoldOut(ofRows(svm ? 5 : kKeptFolds), rows->labels, rows->samples, samplesToValidate(validationLevel));
  TrainedRule trained = svm ? trainSvmRule(*rows, settings, ofRows, holdOut, rest)
                        : settings.kind == ClassifierKind::KernelRidge
                            ? trainRidgeRule(*rows, settings, holdOut, rest)
                            : trainNearestNeighbourRule(*rows, settings.neighbours, holdOut, rest);
  const std::vector<double> weights = rows->rowWeights();
  const auto heldOut = mapped(indicesBelow(holdOut.samples.size()), [&](int place) {
    const int sample = holdOut.samples[place];
    return RatedSample{sample, rows->labels[sample], weights[sample], std::move(trained.heldOut[place])};
  });
  return finished(calibratedOn({settings, rows, rows->classSizes(), trained.rule}, heldOut));
}

/// Samples that were not kept are taken to weigh as the kept ones of their class do.
std::vector<double> classMassesOf(const Classifier& classifier) {
  const TrainingRows& rows = *classifier.rows;
  const std::vector<double> weights = rows.rowWeights();
  const std::vector<int> kept = rows.classSizes();
  std::vector<double> masses(kept.size());
  for (int sample = 0; sample < rows.samples; ++sample) masses[rows.labels[sample]] += weights[sample];
  for (std::size_t label = 0; label < kept.size(); ++label)
    masses[label] = masses[label] / std::max(1, kept[label]) * classifier.classSizes[label];
  return masses;
}

}  // namespace

ValidatedClassifier calibratedOn(Classifier classifier, std::span<const RatedSample> heldOut) {
  if (classifier.scale) return withIntervals(std::move(classifier), heldOut);
  const Calibration& calibration = classifier.calibration.emplace(fitCalibration(heldOut, classMassesOf(classifier)));
  Validation validation{mapped(heldOut, [&](const RatedSample& one) {
    const int predicted = one.ratings.winner();
    const std::vector<double> scores = calibration.probabilities(one.ratings, predicted);
    return HeldOutAnswer{one.sample, one.label, predicted, float(scores[predicted]), float(scores[one.label])};
  })};
  return {std::move(classifier), std::move(validation)};
}

ValidatedClassifier trainClassifier(ClassifierProblem problem, const Projection& projection,
                                    const ClassifierSettings& settings, const Job& job) {
  validate(settings);
  const bool regresses = !problem.values.empty();
  if (!regresses && std::ranges::adjacent_find(problem.labels, std::not_equal_to{}) == problem.labels.end()) {
    throw Error("A classifier needs training samples of at least two classes.");
  }
  std::vector<FeatureVector>& features = problem.features;
  constexpr std::size_t kProjectedAtOnce = 48;
  parallelInBatches(features.size(), kProjectedAtOnce, job.part(0, 0.15), [&](std::size_t first, std::size_t count) {
    std::ranges::move(projection.applyToAll({&features[first], count}), &features[first]);
  });
  TrainingRows rows{.references = {std::move(features), projection.dimension(), metricOf(settings)},
                    .classCount = problem.classCount,
                    .samples = int(problem.labels.size()),
                    .augmentedSamples = std::move(problem.augmentedSamples)};
  rows.labels = valuesAt(problem.labels, rows.sampleOfRows());
  if (!problem.weights.empty()) rows.weights = std::move(problem.weights);
  rows.values = std::move(problem.values);
  if (problem.compact) rows.references.roundCoarsely();
  if (!problem.validationFolds)
    problem.validationFolds = [&](int /*count*/) { return std::vector<int>(problem.labels.size()); };
  if (regresses || problem.validationLevel == ValidationLevel::Model) rows.folds = problem.validationFolds(kKeptFolds);
  return fitClassifier(std::move(rows), settings, problem.validationFolds, problem.validationLevel, job.part(0.15, 1));
}

ValidatedClassifier trainClassifier(TrainingRows rows, const ClassifierSettings& settings, const Job& job) {
  const FoldSource merged = [folds = rows.folds](int count) {
    return mapped(folds, [&](int fold) { return fold % count; });
  };
  return fitClassifier(std::move(rows), settings, merged, ValidationLevel::Model, job);
}

std::vector<Decision> Classifier::decide(std::span<const FeatureVector> projected, const Job& job) const {
  std::vector<Decision> decisions(projected.size());
  rows->references.forEachDistanceRow(projected, job, [&](std::size_t query, const RowVector& distances) {
    const ClassRatings ratings = rule->rate(distances);
    Decision& decision = decisions[query] = {.label = ratings.winner(), .margins = marginsOf(ratings)};
    if (scale) {
      decision = {.estimate = scale->estimateOf(ratings.logits.front())};
    } else if (calibration) {
      decision.scores = calibration->probabilities(ratings, decision.label);
    } else {
      decision.scores = softmax(ratings.logits);
      std::swap(decision.scores[decision.label], *std::ranges::max_element(decision.scores));
    }
    for (const int index : nearestFirst(distances.head(rows->samples), kNearestShown))
      decision.nearest.emplace_back(index, distances[index]);
    if (familiarity) decision.familiar = familiarity->accepts(distances);
  });
  return decisions;
}

nlohmann::json Classifier::save() const {
  nlohmann::json saved = rows->save();
  saved["class_sizes"] = classSizes;
  saved["rule"] = rule->save();
  if (calibration) saved["calibration"] = calibration->coefficients;
  if (scale) saved["scale"] = {scale->power, scale->least, scale->mean, scale->deviation, scale->reach, settings.cost};
  if (familiarity) saved["familiarity"] = familiarity->save();
  return saved;
}

Classifier Classifier::restore(const nlohmann::json& saved, std::size_t dimension, const ClassifierSettings& settings,
                               std::vector<int> labels, int classCount) {
  // Earlier versions stored any bound on the landmarks that the samples did not reach.
  ClassifierSettings unbounded = settings;
  unbounded.landmarks.reset();
  validate(unbounded);
  const auto rows = std::make_shared<const TrainingRows>(
      TrainingRows::restore(saved, dimension, metricOf(settings), std::move(labels), classCount));
  Classifier stored{settings, rows, saved.value("class_sizes", rows->classSizes())};
  requireConsistent(std::ranges::equal(stored.classSizes, rows->classSizes(), std::greater_equal{}));
  stored.rule = settings.kind == ClassifierKind::NearestNeighbour ? nearestNeighbourRule(*rows, settings.neighbours)
                : settings.kind == ClassifierKind::KernelRidge    ? restoreRidgeRule(*rows, saved.at("rule"))
                                                                  : restoreSvmRule(*rows, settings, saved.at("rule"));
  if (saved.contains("calibration")) {
    nlohmann::json coefficients = saved.at("calibration");
    if (coefficients.size() == 3) coefficients.push_back(0);  // Formats 2 and 3 have no term for the odds.
    stored.calibration = {coefficients, classMassesOf(stored)};
  }
  if (saved.contains("scale")) {
    const auto [power, least, mean, deviation, reach, cost] = saved.at("scale").get<std::array<double, 6>>();
    requireConsistent(classCount == 1 && deviation > 0 && reach >= 0 && cost > 0);
    stored.scale = {power, least, mean, deviation, reach};
    stored.settings.cost = cost;
  }
  requireConsistent(rows->values.size() == (stored.scale ? rows->folds.size() : 0));
  if (saved.contains("familiarity"))
    stored.familiarity = std::make_shared<Familiarity>(saved.at("familiarity"), rows->references.size());
  return stored;
}

}  // namespace lbpw
