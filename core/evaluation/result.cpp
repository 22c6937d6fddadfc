#include "core/evaluation/result.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "core/evaluation/significance.hpp"

namespace lbpw {
namespace {

void summariseMethod(MethodResult& method, const Dataset& dataset, const Protocol& protocol) {
  const std::size_t classes = dataset.classes.size();
  const auto trials = double(method.trials.size());
  method.accuracy = meanAccuracy(method.trials);
  method.interval = accuracyInterval(method.trials, protocol);
  method.confusion.assign(classes, std::vector<int>(classes));
  method.rankAccuracies.assign(classes, 0);
  method.trainSeconds = method.testSeconds = 0;
  for (const TrialResult& trial : method.trials) {
    std::vector<int> atRank(classes);
    for (const Outcome& outcome : trial.outcomes) {
      ++method.confusion.at(dataset.samples.at(outcome.sample).label).at(outcome.predicted);
      ++atRank.at(outcome.rank - 1);
    }
    std::partial_sum(atRank.begin(), atRank.end(), atRank.begin());
    for (std::size_t k = 0; k < classes; ++k) method.rankAccuracies[k] += atRank[k] / double(trial.outcomes.size());
    method.trainSeconds += trial.trainSeconds / trials;
    method.testSeconds += trial.testSeconds / trials;
  }
  for (double& share : method.rankAccuracies) share /= trials;

  method.recall.assign(classes, std::nullopt);
  method.precision.assign(classes, std::nullopt);
  double recalls = 0;
  int testedClasses = 0;
  for (std::size_t label = 0; label < classes; ++label) {
    const double right = method.confusion[label][label];
    double tested = 0;
    double predicted = 0;
    for (std::size_t other = 0; other < classes; ++other) {
      tested += method.confusion[label][other];
      predicted += method.confusion[other][label];
    }
    if (predicted > 0) method.precision[label] = right / predicted;
    if (tested == 0) continue;
    method.recall[label] = right / tested;
    recalls += right / tested;
    ++testedClasses;
  }
  method.balancedAccuracy = recalls / std::max(1, testedClasses);
}

}  // namespace

void summarise(ExperimentResult& result) {
  for (MethodResult& method : result.methods) summariseMethod(method, result.dataset, result.protocol);
  result.comparisons = compareMethods(result.methods, result.protocol);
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
