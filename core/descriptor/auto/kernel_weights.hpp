#pragma once

#include "core/classify/matrix.hpp"

namespace lbpw {

/// Training rows as the choice of the kernel's weights sees them: the samples first, then any copies of them.
struct WeightingProblem {
  std::vector<Matrix> distances;  ///< Per part, with a mean of 1; empty for a part that is not on offer.
  std::vector<int> labels;
  std::vector<int> folds;  ///< A copy is in the fold of its sample.
  int samples = 0;
  int classCount = 0;
};

/// The kernel exp(−γ Σ weight · distance / Σ weight) and its ridge, with how kernel ridge does on validation.
struct KernelWeights {
  std::vector<double> weights;
  double gamma = 0.5;
  double ridge = 1e-3;

  double accuracy = 0;
  /// Per sample, a smooth form of being right, weighted so that each class counts alike.
  std::vector<double> merits;
};

/// `weighting` with its validation filled in. Rows past the samples are ignored unless `withCopies`.
KernelWeights validated(const WeightingProblem& problem, KernelWeights weighting, bool withCopies, const Job& job);

/// Whether `challenger` is better by more than `errors` standard errors and by more than `lead`.
bool beats(const KernelWeights& challenger, const KernelWeights& holder, double errors, double lead = 0);

/// Tries other γ and ridges, and keeps what clearly helps.
KernelWeights tuneKernel(const WeightingProblem& problem, KernelWeights start, bool withCopies, const Job& job);
/// The same for each part's weight in turn.
KernelWeights tuneWeights(const WeightingProblem& problem, KernelWeights start, bool withCopies, const Job& job);

/// The best of `candidates`, validated side by side, if it beats `holder`; else `holder`.
KernelWeights bestOf(const WeightingProblem& problem, KernelWeights holder, std::vector<KernelWeights> candidates,
                     bool withCopies, const Job& job);

}  // namespace lbpw
