#include "core/evaluation/result.hpp"

#include "core/base/lists.hpp"
#include "core/evaluation/significance.hpp"
#include "core/tasks/task.hpp"

namespace lbpw {
namespace {

/// For a result that names no units.
std::vector<int> unitsByGroup(const Dataset& dataset) {
  std::map<std::string_view, int> firstOfGroup;
  return mapped(indicesBelow(dataset.samples.size()), [&](int own) {
    const std::string& group = dataset.samples[own].group;
    return group.empty() ? own : firstOfGroup.emplace(group, own).first->second;
  });
}

/// Every outcome counts the same, so a trial weighs as much as it tests.
void summariseTrials(MethodResult& method, const Dataset& dataset) {
  const auto& [metric, value, interval] = method.measurements.front();
  const auto trials = double(method.trials.size());
  method.trialValues.clear();
  method.trainSeconds = method.testSeconds = 0;
  double tested = 0;
  double squares = 0;
  for (const TrialResult& trial : method.trials) {
    method.trainSeconds += trial.trainSeconds / trials;
    method.testSeconds += trial.testSeconds / trials;
    const std::optional<double> own = metric->valueOf(metric->tallyOver(dataset, {&trial, 1}));
    if (!own) continue;
    method.trialValues.push_back(*own);
    tested += double(trial.outcomes.size());
    squares += double(trial.outcomes.size()) * std::pow(*own - value.value_or(0), 2);
  }
  if (method.trialValues.size() < method.trials.size()) method.trialValues.clear();
  method.deviation =
      method.trialValues.size() > 1 ? std::optional(std::sqrt(squares / tested * trials / (trials - 1))) : std::nullopt;
}

void measure(MethodResult& method, const ExperimentResult& result) {
  method.measurements.clear();
  for (const TaskMetric& metric : taskOf(result.dataset.task).metrics) {
    Measurement& measured = method.measurements.emplace_back(
        Measurement{&metric, metric.valueOf(metric.tallyOver(result.dataset, method.trials))});
    if (metric.uncertainty == TaskMetric::Uncertainty::ShareOfSamples)
      measured.interval = method.interval = accuracyInterval(method.trials, result.units);
    if (metric.uncertainty != TaskMetric::Uncertainty::Resampled) continue;
    Resampling draws = resample(metric, method.trials, result);
    measured.interval = middleOf(draws);
    if (method.measurements.size() == 1) method.resampling = std::move(draws);
  }
}

void summariseRanks(MethodResult& method, std::size_t classes) {
  method.rankAccuracies.assign(classes, 0);
  for (const TrialResult& trial : method.trials) {
    for (const Outcome& outcome : trial.outcomes) ++method.rankAccuracies.at(outcome.rank - 1);
  }
  std::partial_sum(method.rankAccuracies.begin(), method.rankAccuracies.end(), method.rankAccuracies.begin());
  const double tested = method.rankAccuracies.back();
  for (double& share : method.rankAccuracies) share /= tested;
}

void summariseConfusion(MethodResult& method, const Dataset& dataset) {
  const std::size_t classes = dataset.classes.size();
  const Tally tally = method.measurements.front().metric->tallyOver(dataset, method.trials);
  method.confusion.assign(classes, std::vector<std::int64_t>(classes));
  for (const auto& [truth, answer, count] : tally) method.confusion.at(truth).at(int(answer)) += std::int64_t(count);
  method.accuracy = accuracyOf(tally).value_or(0);
  method.iou = iousOf(tally, int(classes));
  for (auto* shares : {&method.recall, &method.precision, &method.f1}) shares->assign(classes, std::nullopt);
  double all = 0;
  double byChance = 0;
  for (std::size_t label = 0; label < classes; ++label) {
    const auto right = double(method.confusion[label][label]);
    const double tested = totalOf(method.confusion[label]);
    const double predicted = totalOf(mapped(method.confusion, [&](const auto& row) { return row[label]; }));
    if (predicted > 0) method.precision[label] = right / predicted;
    if (tested > 0) method.recall[label] = right / tested;
    if (tested + predicted > 0) method.f1[label] = 2 * right / (tested + predicted);
    all += tested;
    byChance += tested * predicted;
  }
  byChance /= all * all;
  method.balancedAccuracy = meanOfPresent(method.recall).value_or(0);
  method.macroF1 = meanOfPresent(method.f1).value_or(0);
  method.kappa = byChance < 1 ? (method.accuracy - byChance) / (1 - byChance) : 0;
}

double majorityShare(const std::vector<std::vector<std::int64_t>>& confusion) {
  const std::vector<double> tested = mapped(confusion, totalOf<std::int64_t>);
  return tested.empty() ? 0 : std::ranges::max(tested) / std::max(totalOf(tested), 1.0);
}

}  // namespace

void takeWarnings(const MethodResult& method, Dataset& dataset) {
  for (const TrialResult& trial : method.trials) {
    for (const std::string& warning : trial.warnings) {
      if (std::ranges::count(dataset.warnings, warning) == 0) dataset.warnings.push_back(warning);
    }
  }
}

Measurement firstMeasurementOf(const std::vector<TrialResult>& trials, const ExperimentResult& result) {
  const TaskMetric& metric = taskOf(result.dataset.task).metrics.front();
  return {&metric, metric.valueOf(metric.tallyOver(result.dataset, trials)),
          metric.uncertainty == TaskMetric::Uncertainty::ShareOfSamples ? accuracyInterval(trials, result.units)
                                                                        : middleOf(resample(metric, trials, result))};
}

void summarise(ExperimentResult& result) {
  if (result.units.empty()) result.units = unitsByGroup(result.dataset);
  for (MethodResult& method : result.methods) {
    measure(method, result);
    summariseTrials(method, result.dataset);
    if (result.dataset.task == TaskKind::Classify || result.dataset.task == TaskKind::Segment)
      summariseConfusion(method, result.dataset);
    if (result.dataset.task == TaskKind::Classify) summariseRanks(method, result.dataset.classes.size());
  }
  if (!result.methods.empty()) result.majorityBaseline = majorityShare(result.methods.front().confusion);
  result.comparisons = compareMethods(result.methods, result.units, result.reference);
}

std::string describeProtocol(const ExperimentResult& result) {
  if (!result.splits.empty() && result.splits.front().train.empty()) return "a saved model";
  return result.protocol.kind == Protocol::Kind::Automatic ? "the first two thirds of the good images for training"
                                                           : describe(result.protocol);
}

double baselineError(const ExperimentResult& result) {
  std::vector<double> values;
  for (const TrialResult& trial : result.methods.at(0).trials) {
    for (const Outcome& outcome : trial.outcomes) values.push_back(result.dataset.samples[outcome.sample].value);
  }
  return baselineError(std::move(values));
}

std::string baselineSentence(const ExperimentResult& result) {
  const Task& task = taskOf(result.dataset.task);
  if (task.kind == TaskKind::Inspect) return {};
  if (task.kind == TaskKind::Regress)
    return "Always answering the median gives an MAE of " + task.metrics.front().text(baselineError(result)) + ".";
  return "Always answering the largest class gives an accuracy of " + percentText(result.majorityBaseline) + ".";
}

std::vector<KindOfImages> scoresByKind(const Dataset& dataset, const MethodResult& method) {
  std::vector<KindOfImages> kinds;
  for (const TrialResult& trial : method.trials) {
    for (const Outcome& outcome : trial.outcomes) {
      const std::string& name = dataset.classes[dataset.samples[outcome.sample].label];
      auto kind = std::ranges::find(kinds, name, &KindOfImages::kind);
      if (kind == kinds.end()) kind = kinds.insert(name == kGoodClass ? kinds.begin() : kinds.end(), {name});
      kind->scores.push_back(outcome.scores.front());
      kind->flagged += int(outcome.predicted != 0);
    }
  }
  return kinds;
}

std::vector<int> samplesInCell(const ExperimentResult& result, int method, int truth, int predicted) {
  std::set<int> samples;
  for (const TrialResult& trial : result.methods.at(method).trials) {
    for (const Outcome& outcome : trial.outcomes) {
      if (outcome.predicted == predicted && result.dataset.samples[outcome.sample].label == truth)
        samples.insert(outcome.sample);
    }
  }
  return {samples.begin(), samples.end()};
}

std::vector<double> pickFrequencies(const MethodResult& method, std::optional<int> structure) {
  std::vector<double> picks;
  int seen = 0;
  for (const TrialResult& trial : method.trials) {
    if (!trial.learned.grid) continue;
    const auto& [space, structures] = *trial.learned.grid;
    picks.resize(space.neighbourhood.candidates().size());
    for (int index = 0; index < int(structures.size()); ++index) {
      if (structure.value_or(index) != index && !space.shared) continue;
      for (const Neighbour& offset : structures[index]) ++picks[space.neighbourhood.indexOf(offset)];
      ++seen;
    }
  }
  for (double& share : picks) share /= std::max(1, seen);
  return picks;
}

DetectionCurve classCurve(const Dataset& dataset, const MethodResult& method, std::optional<int> label) {
  const int first = label.value_or(0);
  const int last = label.value_or(int(dataset.classes.size()) - 1);
  std::vector<ScoredCases> cases;
  for (const TrialResult& trial : method.trials) {
    for (const Outcome& outcome : trial.outcomes) {
      if (outcome.scores.empty()) return {};
      for (int one = first; one <= last; ++one) {
        const double positive = dataset.samples[outcome.sample].label == one ? 1 : 0;
        cases.push_back({outcome.scores[one], positive, 1 - positive});
      }
    }
  }
  return detectionCurve(std::move(cases));
}

std::optional<int> positiveClass(const Dataset& dataset) {
  const std::vector<int> sizes = dataset.classSizes();
  if (sizes.size() != 2) return std::nullopt;
  return sizes[0] < sizes[1] ? 0 : 1;
}

}  // namespace lbpw
