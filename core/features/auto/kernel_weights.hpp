#pragma once

#include <optional>

#include "core/learners/matrix.hpp"

namespace lbpw {

/// Training rows as the choice of the bank's make-up sees them: the samples first, then any augmentations of them.
struct WeightingProblem {
  std::vector<Matrix> distances;  ///< Per part, with a mean of about 1; empty for a part that is not on offer.
  std::vector<int> labels;
  std::vector<int> folds;  ///< An augmentation is in the fold of its sample.
  int samples = 0;
  int classCount = 0;
  std::vector<int> ratedSources;  ///< Where the augmentations must be classified rightly too: the sample behind each.
  std::vector<double> values;     ///< Of every row, if the target is a number. The labels are then its bins.
};

class TrainingSet;
/// Without distances. `rows` names the training sample behind each row, of which the first `samples` are no
/// augmentations.
WeightingProblem weightingProblemOf(const TrainingSet& training, const std::vector<int>& rows, int samples);

// One validation costs the cube of the rows.
constexpr int kMostChoosingSamples = 1050;
constexpr int kMostChoosingRows = 2 * kMostChoosingSamples;
constexpr int kChoosingFolds = 20;

/// Rows that lie no further apart than this do not vary.
constexpr double kLeastSpread = 1e-9;

/// The mean squared distance between rows.
double spreadOf(const Matrix& rows);
/// The lower triangle of the squared distances between rows, over `unit`.
Matrix distancesAmong(const Matrix& rows, double unit, const Job& job);

/// The kernel exp(−γ Σ weight · distance / Σ weight) and its ridge, with how kernel ridge does on validation.
struct KernelWeights {
  std::vector<double> weights;
  double gamma = 0.5;
  double ridge = 1e-3;

  std::optional<double> accuracy;  ///< For a numeric target, R². None if no sample can be held out.
  /// Per held-out sample, a smooth form of being right, weighted so that each class counts alike.
  std::vector<double> merits;
  std::vector<double> smoothedScores;  ///< The same, averaged with those of the sample's rated augmentations.
};

double meanMerit(const KernelWeights& weighting);

/// `weighting` with its validation filled in. Rows past the samples are ignored unless `augment`.
KernelWeights validated(const WeightingProblem& problem, KernelWeights weighting, bool augment, const Job& job);
/// The same for one part by itself, without augmentations.
KernelWeights validatedAlone(const WeightingProblem& problem, std::size_t part, const Job& job);

/// Errors on numbers change smoothly, so even a trifling gain passes for clear. There a change must gain this too.
double leastGainOver(const WeightingProblem& problem, const KernelWeights& holder);
/// Whether the merits of `challenger` are better by more than `errors` standard errors and by more than `lead`.
bool beats(const std::vector<double>& challenger, const std::vector<double>& holder, double errors, double lead = 0);

/// Tries other γ and ridges, and keeps what clearly helps.
KernelWeights tuneKernel(const WeightingProblem& problem, KernelWeights start, bool augment, const Job& job);
/// The same for the parts' weights: first all of them by their merits `alone`, then each in turn.
KernelWeights tuneWeights(const WeightingProblem& problem, KernelWeights start, const std::vector<KernelWeights>& alone,
                          bool augment, const Job& job);

/// Between `settings` that validated as `tried`: their mean, in which each counts by how well it could still be the
/// best. With few samples that is steadier than the best itself. `usual` if nothing could be held out.
double likeliestOf(const std::vector<double>& settings, const std::vector<KernelWeights>& tried, double usual);

/// The best of `candidates`, validated side by side, if it beats `holder`; else `holder`.
KernelWeights bestOf(const WeightingProblem& problem, KernelWeights holder, std::vector<KernelWeights> candidates,
                     bool augment, const Job& job);

}  // namespace lbpw
