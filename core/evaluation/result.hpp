#pragma once

#include "core/base/number_text.hpp"
#include "core/tasks/experiment.hpp"
#include "core/tasks/outcome.hpp"
#include "core/tasks/tally.hpp"

namespace lbpw {

/// One of the task's metrics, over all trials. It has no value where nothing can be measured.
struct Measurement {
  const TaskMetric* metric = nullptr;
  std::optional<double> value;
  std::optional<Interval> interval;
};

/// A metric's values on the tested units, drawn again with replacement. NaN where a draw has none.
struct Resampling {
  std::vector<double> values;
  int units = 0;
};

struct MethodResult {
  std::string name;   ///< `MethodSpec::text()`.
  std::string title;  ///< As shown.
  std::vector<TrialResult> trials;

  // The rest follows from the trials.
  std::vector<Measurement> measurements;  ///< One for each of the task's metrics. Methods are compared by the first.
  std::vector<double> trialValues;        ///< Of the first metric, where every trial has one.
  std::optional<double> deviation;        ///< Their SD about its value; absent for one trial.
  Resampling resampling;                  ///< Of the first metric, unless that is a share of samples.
  double trainSeconds = 0;                ///< Means over trials.
  double testSeconds = 0;

  // Where the answers are classes, of samples or of pixels.
  double accuracy = 0;          ///< The share of right answers over all trials, as on the diagonal of `confusion`.
  Interval interval;            ///< Of a classifier's accuracy.
  double balancedAccuracy = 0;  ///< The mean recall of the classes that were tested.
  std::vector<std::vector<std::int64_t>> confusion;  ///< [true][predicted], summed over trials.
  std::vector<std::optional<double>> recall;         ///< Absent for a class never tested.
  std::vector<std::optional<double>> precision;      ///< Absent for a class never predicted.
  std::vector<std::optional<double>> f1;             ///< Absent for a class neither tested nor predicted.
  std::vector<std::optional<double>> iou;            ///< Absent for a class never tested.
  std::vector<double> rankAccuracies;  ///< Of a classifier: at k − 1, the share with the true class among the best k.
  double macroF1 = 0;                  ///< The mean of `f1`.
  double kappa = 0;                    ///< Cohen's.

  /// Whether its predictions were made elsewhere: it then has no settings and no times.
  bool outside = false;
  std::uint64_t key = 0;  ///< Of all the data and settings that its trials depend on; 0 if unknown.
};

/// A test between two methods, paired where they share their splits.
struct Comparison {
  int first = 0;  ///< Indices into the methods, first < second.
  int second = 0;
  double difference = 0;  ///< The first metric of the first, minus that of the second.
  std::string test;
  double pValue = 1;
  double adjustedPValue = 1;  ///< Holm's correction over all of the experiment's comparisons.
  bool withinNoise = true;
  std::string verdict;               ///< One plain sentence.
  std::optional<Interval> interval;  ///< Of the difference, without a correction.
};

/// The first metric at one value of a sweep. It has no score where it cannot run, or has not run yet.
struct SweepPoint {
  std::optional<double> score;
  std::optional<Interval> interval;
  std::uint64_t key = 0;  ///< As a method's; 0 until it has run.
};

struct SweepCurve {
  std::string title;               ///< Of the method.
  std::vector<SweepPoint> points;  ///< For each value; if crossed, for each of `across` within each of `sweep`.
};

struct SweepResult {
  Sweep sweep;
  std::vector<SweepCurve> curves;
  std::optional<Sweep> across;  ///< The second of two crossed sweeps.
  TaskKind task = TaskKind::Classify;
  std::string axis;  ///< What `sweep` is called in a figure, and `across`.
  std::string acrossAxis;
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
  /// Per sample, a number that it shares with the rest of its group or cluster of duplicates. If empty, groups decide.
  std::vector<int> units;
  std::uint64_t fingerprint = 0;     ///< Of the corpus that it ran on; 0 if unknown.
  double majorityBaseline = 0;       ///< The accuracy of always answering the class that is tested most.
  int revision = kLearningRevision;  ///< Of the program that ran it.
  std::optional<int> reference;      ///< The index of an ablation's reference among the methods.
  bool finished = true;              ///< False while methods or points of sweeps are still to come.
};

/// Adds the warnings of the method's trials to the dataset, each once.
void takeWarnings(const MethodResult& method, Dataset& dataset);

/// The metric that methods are compared by, for these trials on the result's samples.
Measurement firstMeasurementOf(const std::vector<TrialResult>& trials, const ExperimentResult& result);

/// Fills in all that follows from the trials: each method's summary, and the comparisons.
void summarise(ExperimentResult& result);

/// For instance "5 folds": how the samples were divided.
std::string describeProtocol(const ExperimentResult& result);

/// The mean absolute error of always answering the median of the values that a regression tested.
double baselineError(const ExperimentResult& result);
/// What one constant answer would score. Empty for inspecting.
std::string baselineSentence(const ExperimentResult& result);

/// An inspector's test images of one kind, "good" or a kind of defect.
struct KindOfImages {
  std::string kind;
  std::vector<double> scores;
  int flagged = 0;
};

/// "good" comes first, if there are any.
std::vector<KindOfImages> scoresByKind(const Dataset& dataset, const MethodResult& method);

/// The samples of class `truth` that `method` took for `predicted`, each once.
std::vector<int> samplesInCell(const ExperimentResult& result, int method, int truth, int predicted);

/// Per candidate of the method's neighbourhood, the share of trials whose structure number `structure` has it; over all
/// structures if absent. Empty for a method without grid structures.
std::vector<double> pickFrequencies(const MethodResult& method, std::optional<int> structure);

/// One class against the rest, over the outcomes of all trials. Without a `label`, every class's score of every outcome
/// is a case (the micro-average). It has no points where scores are unknown.
DetectionCurve classCurve(const Dataset& dataset, const MethodResult& method, std::optional<int> label);

/// The class whose curve sums a result up: the rarer of two. Of more there is none.
std::optional<int> positiveClass(const Dataset& dataset);

/// One method of one result.
struct ResultRow {
  const ExperimentResult* result = nullptr;
  int method = 0;
  int run = 0;  ///< The result's number, which tells rows of equal titles apart.
};

/// One result that holds these methods, to plot, test and tabulate together. Samples are matched by path and class, and
/// the settings are those of the first row. A title is the method's, with its run's name or number where runs differ.
ExperimentResult combineResults(const std::vector<ResultRow>& rows);

}  // namespace lbpw
