#pragma once

#include "core/features/auto/candidates.hpp"
#include "core/features/auto/kernel_weights.hpp"

namespace lbpw {

/// Every candidate's features, in one invariance, of the rows on which the kernel's weights are chosen.
struct CandidateFeatures {
  Invariance invariance = Invariance::Rotation;
  std::vector<Matrix> features;  ///< Per part: centred, a row for each sample and augmentation.
  std::vector<RowVector> means;
  std::vector<double> spreads;  ///< Per part, the mean squared distance between rows.
  WeightingProblem problem;
};

struct CandidateSets {
  std::vector<int> samples;  ///< In the training set; the sample of each row of `turned`.
  CandidateFeatures turned;  ///< With the augmentations.
  CandidateFeatures upright;
};

/// Describing costs the pixels, so each kind of augmentation has about this many.
constexpr double kMostAugmentedPixels = 3e8;
double pixelsOf(const TrainingSet& training);

/// Describes up to a thousand or so training samples and, where that leaves room, turned augmentations of them.
CandidateSets describeCandidates(const std::vector<Candidate>& candidates, const TrainingSet& training, bool turn,
                                 const Job& job);

/// Which of the candidates that describe texture the bank keeps, and in which invariance.
struct TextureChoice {
  const CandidateFeatures* described = nullptr;
  bool augment = false;         ///< The turned ones.
  KernelWeights weighting;      ///< All 0 if no texture varies.
  std::vector<BankPart> parts;  ///< For each candidate; the weights sum to 1.
};

/// `orientation` is "learn", "any" or "upright".
TextureChoice chooseTextures(const std::vector<Candidate>& candidates, const CandidateSets& sets,
                             const std::string& orientation, const Job& job);

}  // namespace lbpw
