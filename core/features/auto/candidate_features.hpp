#pragma once

#include "core/features/auto/candidates.hpp"
#include "core/features/auto/kernel_weights.hpp"

namespace lbpw {

/// Every candidate's features, in one invariance, of the rows on which the kernel's weights are chosen.
struct CandidateFeatures {
  Invariance invariance = Invariance::Rotation;
  std::vector<Matrix> features;  ///< Per part: centred, a row for each sample and copy.
  std::vector<RowVector> means;
  std::vector<double> spreads;  ///< Per part, the mean squared distance between rows.
  WeightingProblem problem;
};

struct CandidateSets {
  std::vector<int> samples;  ///< In the training set; the sample of each row of `turned`.
  CandidateFeatures turned;  ///< With the copies.
  CandidateFeatures upright;
};

/// Describing costs the pixels, so each kind of copy has about this many.
constexpr double kMostCopiedPixels = 3e8;
double pixelsOf(const TrainingSet& training);

/// Describes up to a thousand or so training samples and, where that leaves room, turned copies of them.
CandidateSets describeCandidates(const std::vector<Candidate>& candidates, const TrainingSet& training, bool copies,
                                 const Job& job);

}  // namespace lbpw
