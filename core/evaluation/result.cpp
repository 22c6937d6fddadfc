#include "core/evaluation/result.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "core/evaluation/significance.hpp"

namespace lbpw {
namespace {

/// For a result that names no units.
std::vector<int> unitsByGroup(const Dataset& dataset) {
  std::vector<int> units;
  units.reserve(dataset.samples.size());
  std::map<std::string_view, int> firstOfGroup;
  for (const Sample& sample : dataset.samples) {
    const int own = int(units.size());
    units.push_back(sample.group.empty() ? own : firstOfGroup.emplace(sample.group, own).first->second);
  }
  return units;
}

/// Every outcome counts the same, so a trial weighs as much as it tests.
void summariseTrials(MethodResult& method, const Dataset& dataset) {
  const std::size_t classes = dataset.classes.size();
  const auto trials = double(method.trials.size());
  method.accuracy = pooledAccuracy(method.trials);
  method.confusion.assign(classes, std::vector<int>(classes));
  method.rankAccuracies.assign(classes, 0);
  method.trainSeconds = method.testSeconds = 0;
  double tested = 0;
  double squares = 0;
  for (TrialResult& trial : method.trials) {
    trial.accuracy = pooledAccuracy({&trial, 1});
    for (const Outcome& outcome : trial.outcomes) {
      ++method.confusion.at(dataset.samples.at(outcome.sample).label).at(outcome.predicted);
      ++method.rankAccuracies.at(outcome.rank - 1);
    }
    tested += double(trial.outcomes.size());
    squares += double(trial.outcomes.size()) * std::pow(trial.accuracy - method.accuracy, 2);
    method.trainSeconds += trial.trainSeconds / trials;
    method.testSeconds += trial.testSeconds / trials;
  }
  std::partial_sum(method.rankAccuracies.begin(), method.rankAccuracies.end(), method.rankAccuracies.begin());
  for (double& share : method.rankAccuracies) share /= tested;
  method.deviation = trials > 1 ? std::optional(std::sqrt(squares / tested * trials / (trials - 1))) : std::nullopt;
}

double meanOfPresent(const std::vector<std::optional<double>>& values) {
  double sum = 0;
  int count = 0;
  for (const std::optional<double>& value : values) {
    sum += value.value_or(0);
    count += value ? 1 : 0;
  }
  return sum / std::max(1, count);
}

void summariseConfusion(MethodResult& method) {
  const std::size_t classes = method.confusion.size();
  for (auto* shares : {&method.recall, &method.precision, &method.f1}) shares->assign(classes, std::nullopt);
  double all = 0;
  double byChance = 0;
  for (std::size_t label = 0; label < classes; ++label) {
    const double right = method.confusion[label][label];
    double tested = 0;
    double predicted = 0;
    for (std::size_t other = 0; other < classes; ++other) {
      tested += method.confusion[label][other];
      predicted += method.confusion[other][label];
    }
    if (predicted > 0) method.precision[label] = right / predicted;
    if (tested > 0) method.recall[label] = right / tested;
    if (tested + predicted > 0) method.f1[label] = 2 * right / (tested + predicted);
    all += tested;
    byChance += tested * predicted;
  }
  byChance /= all * all;
  method.balancedAccuracy = meanOfPresent(method.recall);
  method.macroF1 = meanOfPresent(method.f1);
  method.kappa = byChance < 1 ? (method.accuracy - byChance) / (1 - byChance) : 0;
}

double majorityShare(const std::vector<std::vector<int>>& confusion) {
  double most = 0;
  double all = 0;
  for (const std::vector<int>& row : confusion) {
    const double tested = std::accumulate(row.begin(), row.end(), 0.0);
    most = std::max(most, tested);
    all += tested;
  }
  return most / all;
}

}  // namespace

int rankAmong(const std::vector<float>& scores, int predicted, int truth, int classCount) {
  if (predicted == truth) return 1;
  if (scores.empty()) return classCount;
  int rank = 2;
  for (int label = 0; label < classCount; ++label) {
    if (label != predicted && (label < truth ? scores[label] >= scores[truth] : scores[label] > scores[truth])) ++rank;
  }
  return rank;
}

void summarise(ExperimentResult& result) {
  if (result.units.empty()) result.units = unitsByGroup(result.dataset);
  for (MethodResult& method : result.methods) {
    summariseTrials(method, result.dataset);
    summariseConfusion(method);
    method.interval = accuracyInterval(method.trials, result.units);
  }
  if (!result.methods.empty()) result.majorityBaseline = majorityShare(result.methods.front().confusion);
  result.comparisons = compareMethods(result.methods, result.units);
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

}  // namespace lbpw
