#pragma once

#include "core/features/auto/kernel_weights.hpp"
#include "core/features/auto/part.hpp"
#include "core/select/training_set.hpp"

namespace lbpw {

/// A part on offer to the bank, with the weight that it has until validation says otherwise.
struct Candidate {
  PartPtr part;
  double weight = 1;
  std::string lighting;  ///< For a part that measures no texture, what it measures: "exposure" or "colour balance".
};

/// The kinds of part that may be offered. Turning one off shows what it contributes.
struct PartKinds {
  bool histograms = true;
  bool cells = true;
  bool layout = true;
  bool colour = true;
};

/// Learns the parts for as many sizes as the samples allow, and for colour or bands where most samples have them.
/// Those that measure the lighting come last.
std::vector<Candidate> learnCandidates(const TrainingSet& training, const PartKinds& kinds, const Job& job);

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
