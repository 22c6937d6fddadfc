#include "core/learners/training_rows.hpp"

#include "core/base/json_arrays.hpp"
#include "core/base/lists.hpp"

namespace lbpw {

std::vector<int> TrainingRows::sampleOfRows() const {
  std::vector<int> sampleOf = indicesBelow(samples);
  sampleOf.insert(sampleOf.end(), augmentedSamples.begin(), augmentedSamples.end());
  return sampleOf;
}

std::vector<int> TrainingRows::classSizes() const {
  return sizesOfClasses({labels.begin(), labels.begin() + samples}, classCount);
}

double TrainingRows::meanWeight() const { return totalOf(weights) / samples; }

std::vector<double> TrainingRows::rowWeights() const {
  std::vector<double> relative = valuesAt(weights, sampleOfRows());
  const auto [least, most] = std::ranges::minmax(weights);
  for (const double mean = least == most ? most : meanWeight(); double& weight : relative) weight /= mean;
  relative.resize(labels.size(), 1);
  return relative;
}

TrainingRows TrainingRows::with(NewSamples added) const {
  std::vector<FeatureVector> rows = references.features(indicesBelow(references.size()));
  rows.insert(rows.begin() + samples, std::make_move_iterator(added.projected.begin()),
              std::make_move_iterator(added.projected.end()));
  TrainingRows grown{References(std::move(rows), references.dimension(), references.metric()),
                     labels,
                     added.classCount,
                     samples + int(added.labels.size()),
                     augmentedSamples,
                     folds,
                     weights};
  if (references.isRounded()) grown.references.roundCoarsely();
  grown.labels.insert(grown.labels.begin() + samples, added.labels.begin(), added.labels.end());
  grown.folds.insert(grown.folds.end(), added.folds.begin(), added.folds.end());
  grown.weights.insert(grown.weights.end(), added.weights.begin(), added.weights.end());
  return grown;
}

nlohmann::json TrainingRows::save() const {
  nlohmann::json saved = {{"references", references.save()},
                          {"copy_labels", packArray(std::span(labels).subspan(samples))},
                          {"copied_samples", packArray(augmentedSamples)},
                          {"folds", packArray(folds)},
                          {"sample_weights", packArray(weights)}};
  if (!values.empty()) saved["values"] = packArray(values);
  return saved;
}

TrainingRows TrainingRows::restore(const nlohmann::json& saved, std::size_t dimension, Metric metric,
                                   std::vector<int> sampleLabels, int classCount) {
  TrainingRows rows{References::restore(saved.at("references"), dimension, metric), std::move(sampleLabels),
                    classCount};
  std::ranges::copy(unpackArray<int>(saved.at("copy_labels")), std::back_inserter(rows.labels));
  requireConsistent(int(rows.labels.size()) == rows.references.size() && areIndices(rows.labels, classCount));
  if (saved.contains("sample_weights")) rows.weights = unpackArray<double>(saved.at("sample_weights"));
  requireConsistent(rows.samples > 0 && int(rows.weights.size()) == rows.samples && std::ranges::min(rows.weights) > 0);
  if (saved.contains("values")) rows.values = unpackArray<double>(saved.at("values"));
  if (saved.contains("folds")) rows.folds = unpackArray<int>(saved.at("folds"));
  if (rows.folds.empty()) return rows;
  rows.augmentedSamples = unpackArray<int>(saved.at("copied_samples"));
  requireConsistent(int(rows.folds.size()) == rows.samples && areIndices(rows.folds, kKeptFolds) &&
                    rows.sampleOfRows().size() == rows.labels.size() &&
                    areIndices(rows.augmentedSamples, rows.samples));
  return rows;
}

}  // namespace lbpw
