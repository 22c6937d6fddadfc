#pragma once

#include <map>

#include "core/base/lists.hpp"
#include "core/learners/classifier.hpp"
#include "core/learners/training_rows.hpp"

namespace lbpw {

/// The training samples that are to be rated by a rule that has not seen their fold.
struct HoldOut {
  std::vector<int> folds;    ///< Of every training row. An augmentation is in the fold of its sample.
  std::vector<int> samples;  ///< Ascending.

  /// For each fold that has any of `samples`, their places in that list.
  std::map<int, std::vector<int>> placesByFold() const;
};

/// Of the leading `sampleCount` rows, takes fold after fold until it has `wanted` samples. A sample is left out if its
/// fold holds all of its class, or all other classes: its answer would then be known beforehand.
HoldOut planHoldOut(std::vector<int> folds, std::span<const int> labels, int sampleCount, int wanted);

/// At most `most` of `values`, evenly spaced.
std::vector<int> evenlySpaced(const std::vector<int>& values, std::size_t most);

/// The part of a classifier that goes from distances to the training samples to a rating of the classes.
class DecisionRule {
 public:
  virtual ~DecisionRule() = default;
  virtual ClassRatings rate(const RowVector& distances) const = 0;
  virtual nlohmann::json save() const = 0;
};

using RulePtr = std::shared_ptr<const DecisionRule>;

struct TrainedRule {
  RulePtr rule;
  std::vector<ClassRatings> heldOut;  ///< For each of `HoldOut::samples`.
};

/// The places of the `count` least distances, nearest first; of equal ones, the earlier.
std::vector<int> nearestFirst(const RowVector& distances, int count);
/// The default γ: 2 over the mean distance between different samples.
double usualGamma(const Matrix& mutualDistances);

RulePtr nearestNeighbourRule(const TrainingRows& training, int neighbours);
TrainedRule trainNearestNeighbourRule(const TrainingRows& training, int neighbours, const HoldOut& holdOut,
                                      const Job& job);

/// Past this many samples in a pair of classes, libsvm computes kernel values itself.
constexpr int kMostPrecomputedPair = 5000;
TrainedRule trainSvmRule(const TrainingRows& training, const ClassifierSettings& settings, const FoldSource& folds,
                         const HoldOut& holdOut, const Job& job, int mostPrecomputed = kMostPrecomputedPair);
RulePtr restoreSvmRule(const TrainingRows& training, const ClassifierSettings& settings, const nlohmann::json& saved);

TrainedRule trainRidgeRule(const TrainingRows& training, const ClassifierSettings& settings, const HoldOut& holdOut,
                           const Job& job);
RulePtr restoreRidgeRule(const TrainingRows& training, const nlohmann::json& saved);

}  // namespace lbpw
