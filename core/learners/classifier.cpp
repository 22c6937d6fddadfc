#include "core/learners/classifier.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "core/base/json_arrays.hpp"
#include "core/base/parallel.hpp"
#include "core/learners/classifier_parts.hpp"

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
  const double mean = std::accumulate(known.begin(), known.end(), 0.0) / double(known.size());
  std::vector<double> margins = ratings.logits;
  for (double& margin : margins) margin = std::isfinite(margin) ? margin - mean : 0;
  return margins;
}

int samplesToValidate(ValidationLevel validationLevel) {
  if (validationLevel == ValidationLevel::EverySample) return std::numeric_limits<int>::max();
  return validationLevel == ValidationLevel::Model ? 4000 : 300;
}

Validation restoreValidation(const nlohmann::json& saved, std::span<const int> labels, int classCount) {
  Validation validation{unpackArray<HeldOutAnswer>(saved)};
  requireConsistent(std::ranges::all_of(validation.answers, [&](const HeldOutAnswer& answer) {
    return std::size_t(answer.sample) < labels.size() && answer.label == labels[answer.sample] &&
           answer.predicted >= 0 && answer.predicted < classCount && answer.confidence >= 0 && answer.confidence <= 1;
  }));
  return validation;
}

}  // namespace

Decision Classifier::Parts::decide(const RowVector& distances) const {
  const ClassRatings ratings = rule->rate(distances);
  Decision decision{.label = winnerOf(ratings), .margins = marginsOf(ratings)};
  if (calibration) {
    decision.scores = calibration->probabilities(ratings, decision.label);
  } else {
    decision.scores = softmax(ratings.logits);
    std::swap(decision.scores[decision.label], *std::ranges::max_element(decision.scores));
  }
  for (const int index : nearestFirst(distances.head(samples), kNearestShown))
    decision.nearest.emplace_back(index, distances[index]);
  if (familiarity) decision.familiar = familiarity->accepts(distances);
  return decision;
}

std::vector<int> Classifier::Parts::sampleOfRows() const {
  std::vector<int> sampleOf(samples);
  std::iota(sampleOf.begin(), sampleOf.end(), 0);
  sampleOf.insert(sampleOf.end(), augmentedSamples.begin(), augmentedSamples.end());
  return sampleOf;
}

std::vector<int> Classifier::Parts::keptSizes() const {
  std::vector<int> sizes(training.classCount);
  for (int sample = 0; sample < samples; ++sample) ++sizes[training.labels[sample]];
  return sizes;
}

void Classifier::Parts::calibrate(const std::vector<int>& heldOut, const std::vector<ClassRatings>& ratings) {
  const std::vector<int> labels = valuesAt(training.labels, heldOut);
  const Calibration& fitted = calibration.emplace(fitCalibration(ratings, labels, classSizes));
  validation.answers.resize(heldOut.size());
  for (std::size_t place = 0; place < heldOut.size(); ++place) {
    const int predicted = winnerOf(ratings[place]);
    const std::vector<double> scores = fitted.probabilities(ratings[place], predicted);
    validation.answers[place] = {heldOut[place], labels[place], predicted, float(scores[predicted]),
                                 float(scores[labels[place]])};
  }
}

void Classifier::Parts::learnFamiliarity(const Job& job) {
  const std::vector<int> sampleOf = sampleOfRows();
  familiarity.emplace(training, sampleOf, valuesAt(folds, sampleOf), job);
}

void Classifier::Parts::fit(const FoldSource& foldsOf, ValidationLevel validationLevel, const Job& job) {
  classSizes = keptSizes();
  const std::vector<int> sampleOf = sampleOfRows();
  const FoldSource ofRows = [&](int count) { return valuesAt(foldsOf(count), sampleOf); };
  // An SVM is trained again for each fold; the other rules get theirs for next to nothing.
  const bool svm = settings.kind != ClassifierKind::NearestNeighbour && settings.kind != ClassifierKind::KernelRidge;
  const HoldOut holdOut =
      planHoldOut(ofRows(svm ? 5 : kKeptFolds), training.labels, samples, samplesToValidate(validationLevel));
  const double trained = validationLevel == ValidationLevel::Model ? 0.75 : 1;
  const Job rest = job.part(0, trained);
  TrainedRule result = svm ? trainSvmRule(training, settings, ofRows, holdOut, rest)
                       : settings.kind == ClassifierKind::KernelRidge
                           ? trainRidgeRule(training, settings, holdOut, rest)
                           : trainNearestNeighbourRule(training, settings.neighbours, holdOut, rest);
  rule = std::move(result.rule);
  calibrate(holdOut.samples, result.heldOut);
  if (validationLevel != ValidationLevel::Model) return;
  folds = foldsOf(kKeptFolds);
  learnFamiliarity(job.part(trained, 1));
}

void Classifier::Parts::insert(NewSamples added) {
  References& references = training.references;
  std::vector<FeatureVector> rows(references.size());
  for (int row = 0; row < references.size(); ++row) rows[row] = references.features(row);
  rows.insert(rows.begin() + samples, std::make_move_iterator(added.projected.begin()),
              std::make_move_iterator(added.projected.end()));
  const bool rounded = references.isRounded();
  references = References(std::move(rows), projection.dimension(), metricOf(settings));
  if (rounded) references.roundCoarsely();
  training.labels.insert(training.labels.begin() + samples, added.labels.begin(), added.labels.end());
  training.classCount = added.classCount;
  folds.insert(folds.end(), added.folds.begin(), added.folds.end());
  samples += int(added.labels.size());
}

Classifier::Classifier(Problem problem, const ClassifierSettings& settings, const Job& job) {
  validate(settings);
  if (std::ranges::adjacent_find(problem.labels, std::not_equal_to{}) == problem.labels.end()) {
    throw Error("A classifier needs training samples of at least two classes.");
  }
  const SerialBlas serial;
  std::vector<FeatureVector>& features = problem.features;
  auto parts =
      std::make_shared<Parts>(Parts{.settings = settings,
                                    .projection = Projection(problem.blocks, settings, features, job.part(0, 0.3)),
                                    .samples = int(problem.labels.size()),
                                    .augmentedSamples = std::move(problem.augmentedSamples)});
  parallelFor(features.size(), job.part(0.3, 0.4),
              [&](std::size_t index) { features[index] = parts->projection.apply(features[index]); });
  parts->training = {References(std::move(features), parts->projection.dimension(), metricOf(settings)),
                     valuesAt(problem.labels, parts->sampleOfRows()), problem.classCount};
  if (problem.compact) parts->training.references.roundCoarsely();
  const FoldSource noFolds = [&](int /*count*/) { return std::vector<int>(problem.labels.size()); };
  parts->fit(problem.validationFolds ? problem.validationFolds : noFolds, problem.validationLevel, job.part(0.4, 1));
  parts_ = std::move(parts);
}

Classifier Classifier::retrainedWith(NewSamples added, const Job& job) const {
  const SerialBlas serial;
  auto parts = std::make_shared<Parts>(*parts_);
  parts->insert(std::move(added));
  const FoldSource merged = [&](int count) {
    std::vector<int> folds = parts->folds;
    for (int& fold : folds) fold %= count;
    return folds;
  };
  parts->fit(merged, ValidationLevel::Model, job);
  return Classifier(std::move(parts));
}

const ClassifierSettings& Classifier::settings() const { return parts_->settings; }
const std::vector<int>& Classifier::classSizes() const { return parts_->classSizes; }
const std::vector<int>& Classifier::folds() const { return parts_->folds; }
bool Classifier::keepsEverySample() const { return parts_->classSizes == parts_->keptSizes(); }
const Validation& Classifier::validation() const { return parts_->validation; }

FeatureVector Classifier::trainingFeatures(int sample) const { return parts_->training.references.features(sample); }

std::size_t Classifier::dimension() const { return parts_->projection.dimension(); }

FeatureVector Classifier::project(const FeatureVector& features) const { return parts_->projection.apply(features); }

std::vector<Decision> Classifier::decide(std::span<const FeatureVector> projected, const Job& job) const {
  std::vector<Decision> decisions(projected.size());
  parts_->training.references.forEachDistanceRow(projected, job, [&](std::size_t query, const RowVector& distances) {
    decisions[query] = parts_->decide(distances);
  });
  return decisions;
}

std::vector<float> Classifier::average() const {
  constexpr std::size_t kMostAveraged = 1 << 20;
  if (dimension() > kMostAveraged) return {};
  std::vector<float> mean(dimension());
  for (int sample = 0; sample < parts_->samples; ++sample) {
    const FeatureVector features = parts_->training.references.features(sample);
    for (std::size_t entry = 0; entry < features.values.size(); ++entry) {
      mean[features.index(entry)] += features.values[entry] / float(parts_->samples);
    }
  }
  return mean;
}

FeatureVector Classifier::fade(FeatureVector projected, const std::vector<float>& shares,
                               const std::vector<float>& average) const {
  FeatureVector faded{average};
  std::size_t entry = 0;
  std::size_t start = 0;
  for (const auto& [block, size] : parts_->projection.outputBlocks()) {
    const std::size_t end = start + size;
    for (; start < std::min(end, average.size()); ++start) faded.values[start] *= shares[block];
    for (; entry < projected.values.size() && projected.index(entry) < end; ++entry) {
      projected.values[entry] *= 1 - shares[block];
      if (!average.empty()) faded.values[projected.index(entry)] += projected.values[entry];
    }
    start = end;
  }
  return average.empty() ? projected : faded;
}

FeatureVector Classifier::exchange(const FeatureVector& whole, const FeatureVector& region, float share,
                                   const std::vector<std::vector<float>>& cellShares,
                                   const std::vector<float>& average) const {
  std::vector<float> mixed = denseValues(whole, average.size());
  const std::vector<float> own = denseValues(region, average.size());
  std::size_t at = 0;
  for (const auto& [block, size] : parts_->projection.outputBlocks()) {
    const std::vector<float>& cells = cellShares[block];
    for (std::size_t feature = 0; feature < size; ++feature, ++at) {
      mixed[at] +=
          cells.empty() ? share * (average[at] - own[at]) : cells[feature % cells.size()] * (average[at] - mixed[at]);
    }
  }
  if (parts_->training.references.metric() == Metric::ChiSquare) {
    for (float& value : mixed) value = std::max(value, 0.0F);
  }
  return {std::move(mixed)};
}

nlohmann::json Classifier::save() const {
  nlohmann::json saved;
  saved["projection"] = parts_->projection.save();
  saved["references"] = parts_->training.references.save();
  const std::vector<int>& labels = parts_->training.labels;
  saved["copy_labels"] = packArray(std::span(labels).subspan(parts_->samples));
  saved["copied_samples"] = packArray(parts_->augmentedSamples);
  saved["folds"] = packArray(parts_->folds);
  saved["class_sizes"] = parts_->classSizes;
  saved["rule"] = parts_->rule->save();
  if (parts_->calibration) saved["calibration"] = parts_->calibration->coefficients;
  saved["held_out"] = packArray(parts_->validation.answers);
  if (parts_->familiarity) saved["familiarity"] = parts_->familiarity->save();
  return saved;
}

Classifier Classifier::restore(const nlohmann::json& saved, const std::vector<FeatureBlock>& blocks,
                               const ClassifierSettings& settings, std::vector<int> labels, int classCount) {
  validate(settings);
  auto parts = std::make_shared<Parts>();
  parts->settings = settings;
  parts->projection = Projection::restore(blocks, settings, saved.at("projection"));
  parts->samples = int(labels.size());
  std::ranges::copy(unpackArray<int>(saved.at("copy_labels")), std::back_inserter(labels));
  LabelledReferences& training = parts->training;
  training = {References::restore(saved.at("references"), parts->projection.dimension(), metricOf(settings)),
              std::move(labels), classCount};
  requireConsistent(!training.labels.empty() && int(training.labels.size()) == training.references.size() &&
                    std::ranges::all_of(training.labels, [&](int label) { return label >= 0 && label < classCount; }));
  if (settings.kind == ClassifierKind::NearestNeighbour) {
    parts->rule = nearestNeighbourRule(training, settings.neighbours);
  } else if (settings.kind == ClassifierKind::KernelRidge) {
    parts->rule = restoreRidgeRule(training, saved.at("rule"));
  } else {
    parts->rule = restoreSvmRule(training, settings, saved.at("rule"));
  }
  const std::vector<int> kept = parts->keptSizes();
  parts->classSizes = saved.value("class_sizes", kept);
  requireConsistent(std::ranges::equal(parts->classSizes, kept, std::greater_equal{}));
  if (saved.contains("folds")) parts->folds = unpackArray<int>(saved.at("folds"));
  if (!parts->folds.empty()) {
    parts->augmentedSamples = unpackArray<int>(saved.at("copied_samples"));
    const auto below = [](int bound) { return [bound](int value) { return value >= 0 && value < bound; }; };
    requireConsistent(int(parts->folds.size()) == parts->samples &&
                      std::ranges::all_of(parts->folds, below(kKeptFolds)) &&
                      parts->sampleOfRows().size() == training.labels.size() &&
                      std::ranges::all_of(parts->augmentedSamples, below(parts->samples)));
  }
  if (saved.contains("calibration")) parts->calibration = {saved.at("calibration"), parts->classSizes};
  if (saved.contains("held_out"))
    parts->validation =
        restoreValidation(saved.at("held_out"), std::span(training.labels).first(parts->samples), classCount);
  if (saved.contains("familiarity")) parts->familiarity.emplace(saved.at("familiarity"), training.references.size());
  return Classifier(std::move(parts));
}

}  // namespace lbpw
