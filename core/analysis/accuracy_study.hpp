#pragma once

#include "core/analysis/information_study.hpp"
#include "core/analysis/structure_lab.hpp"
#include "core/learners/classifier_settings.hpp"

namespace lbpw {

/// Sample information judges no longer code whole, so it could not be set beside the others.
constexpr int kMostPredictedBits = 8;

/// What a structure can be judged by before any classifier is trained.
enum class Predictor { PixelInformation, Mcmi, Mmcmi, SampleInformation };
constexpr int kPredictorCount = 4;

struct PredictorInfo {
  std::string name;   ///< In JSON: "pixel".
  std::string title;  ///< As shown: "Pixel information".
};
const PredictorInfo& infoOf(Predictor predictor);

struct JudgedStructure {
  std::string title;  ///< Of the selector that made it; empty for a random one.
  Structure structure;
  std::array<double, kPredictorCount> bits{};  ///< By `Predictor`, on the training samples.
  double accuracy = 0;                         ///< On the held-out samples.
};

struct AccuracyStudy {
  StudySettings settings;  ///< A wide space has its thresholds.
  ClassifierSettings classifier;
  int trainingSamples = 0;
  int heldOutSamples = 0;
  std::vector<JudgedStructure> structures;  ///< `settings.trials` random ones, then MCMI's, MmCMI's and Sample-MI's.
  /// Spearman's, of each predictor with accuracy. Only random structures count: a selector's own is an extreme of
  /// its criterion by construction.
  std::array<Correlation, kPredictorCount> correlations;
};

/// Does information predict accuracy? Halves up to about a thousand learnable samples, keeping duplicates and groups
/// together. One half gives the thresholds, the selections, every predictor and the classifiers; the other only the
/// accuracies. Predictors and classifiers see the same patch.
AccuracyStudy studyAccuracy(const Corpus& corpus, const StudySettings& settings, const ClassifierSettings& classifier,
                            const Job& job = {});

/// What a structure loses when one of its bits is left out.
struct BitWorth {
  double information = 0;  ///< I(bit; class | the other bits), in bits a pixel.
  double accuracy = 0;     ///< As a share. Below zero, the structure does better without the bit.
  Interval interval;       ///< Of `accuracy`: 95%, paired, over groups and clusters of duplicates.
};

struct StructureWorth {
  Structure structure;
  double information = 0;  ///< With all bits, like `accuracy`.
  double accuracy = 0;
  int samples = 0;  ///< That were classified.
  std::vector<BitWorth> bits;
};

/// Leaves out each bit in turn. Accuracy is cross-validated among up to about a thousand of the lab's own samples, so
/// the test side of a dataset's split plays no part. The classifier sees the patch of structure number `index` alone.
StructureWorth worthOfBits(const StructureLab& lab, const Structure& structure, int index,
                           const ClassifierSettings& classifier, const Job& job = {});

}  // namespace lbpw
