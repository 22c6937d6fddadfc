#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/interval.hpp"
#include "core/features/learned_summary.hpp"
#include "core/tasks/experiment.hpp"

namespace lbpw {

/// One test sample in one trial.
struct Outcome {
  int sample = 0;  ///< Index into the result's dataset.
  int predicted = 0;
  int rank = 1;  ///< The place of the true class among all classes; 1 exactly when the prediction is right.
  std::vector<float> scores;  ///< Per class, summing to 1. Empty where they are unknown.
  bool operator==(const Outcome&) const = default;
};

/// `Outcome::rank`. Classes with equal scores keep their order. Without scores, a wrong prediction puts the truth last.
int rankAmong(const std::vector<float>& scores, int predicted, int truth, int classCount);

struct TrialResult {
  std::vector<Outcome> outcomes;
  int trainingSamples = 0;
  double accuracy = 0;      ///< Set by `summarise`.
  double trainSeconds = 0;  ///< Without decoding.
  double testSeconds = 0;
  LearnedSummary learned;
};

struct MethodResult {
  std::string name;   ///< `MethodSpec::text()`.
  std::string title;  ///< As shown.
  std::vector<TrialResult> trials;

  // The rest follows from the trials.
  double accuracy = 0;  ///< The share of right outcomes over all trials, as on the diagonal of `confusion`.
  Interval interval;
  double balancedAccuracy = 0;                   ///< The mean recall of the classes that were tested.
  std::vector<std::vector<int>> confusion;       ///< [true][predicted], summed over trials.
  std::vector<std::optional<double>> recall;     ///< Absent for a class never tested.
  std::vector<std::optional<double>> precision;  ///< Absent for a class never predicted.
  std::vector<double> rankAccuracies;            ///< At k − 1, the share with the true class among the best k.
  double trainSeconds = 0;                       ///< Means over trials.
  double testSeconds = 0;
  std::optional<double> deviation;        ///< The SD of the trials' accuracies about `accuracy`; absent for one trial.
  std::vector<std::optional<double>> f1;  ///< Absent for a class neither tested nor predicted.
  double macroF1 = 0;                     ///< The mean of `f1`.
  double kappa = 0;                       ///< Cohen's.

  /// Whether its predictions were made elsewhere: it then has no settings and no times.
  bool outside = false;
};

/// A test between two methods, paired where they share their splits.
struct Comparison {
  int first = 0;  ///< Indices into the methods, first < second.
  int second = 0;
  double difference = 0;  ///< Accuracy of the first minus the second.
  std::string test;
  double pValue = 1;
  double adjustedPValue = 1;  ///< Holm's correction over all pairs of the experiment.
  bool withinNoise = true;
  std::string verdict;  ///< One plain sentence.
};

struct SweepCurve {
  std::string title;  ///< Of the method.
  std::vector<double> accuracies;
  std::vector<Interval> intervals;
};

struct SweepResult {
  Sweep sweep;
  std::vector<SweepCurve> curves;
};

/// Raise it whenever a method or classifier comes to learn something else, so that stored runs are not taken for new.
constexpr int kLearningRevision = 1;

struct ExperimentResult {
  Experiment experiment;
  Protocol protocol;  ///< As carried out.
  Dataset dataset;    ///< The samples used, the files skipped, and every warning of the run.
  std::vector<MethodResult> methods;
  std::vector<Comparison> comparisons;
  std::vector<SweepResult> sweeps;

  std::string name;  ///< The user's, or empty.
  std::string note;
  std::vector<Split> splits;  ///< One for each trial. A project of format 1 has none.
  /// Per sample, a number that it shares with the rest of its group or cluster of copies. If empty, groups decide.
  std::vector<int> units;
  std::uint64_t fingerprint = 0;     ///< Of the corpus that it ran on; 0 if unknown.
  double majorityBaseline = 0;       ///< The accuracy of always answering the class that is tested most.
  int revision = kLearningRevision;  ///< Of the program that ran it.
};

/// Fills in all that follows from the trials: each method's summary, and the comparisons.
void summarise(ExperimentResult& result);

/// The samples of class `truth` that `method` took for `predicted`, each once.
std::vector<int> samplesInCell(const ExperimentResult& result, int method, int truth, int predicted);

/// Per candidate of the method's neighbourhood, the share of trials whose structure number `structure` has it; over all
/// structures if absent. Empty for a method without grid structures.
std::vector<double> pickFrequencies(const MethodResult& method, std::optional<int> structure);

}  // namespace lbpw
