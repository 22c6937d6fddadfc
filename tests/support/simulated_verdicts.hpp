#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/base/random.hpp"
#include "core/evaluation/significance.hpp"

// Whole evaluations of simple learners on simulated groups, where the truth is known. Learners really train, so the
// outcomes depend on each other as they do in a real run. The tests and benchmarks/verdicts.cpp both use this.
namespace lbpw::testing {

struct Scenario {
  enum class Splits { Folds, LeaveGroupOut, Repeats, Single, RepeatedFolds };
  int groups = 10;
  double groupSize = 5;
  double inequality = 0;  ///< The SD of the logarithm of a group's size.
  int rarity = 2;         ///< One group in so many is of the second class.
  Splits splits = Splits::Folds;
  bool nearestNeighbour = false;  ///< Else the nearest class mean.
  double separation = 0;          ///< Between the classes, where groups have an SD of `groupSpread` and samples of 1.
  double handicap = 0;            ///< By so much less the second method's features separate them.
  double groupSpread = 1.5;
};

struct VerdictRates {
  double accuracy = 0;  ///< The first method's, over all datasets: the truth for its intervals.
  double lead = 0;      ///< Over the second method.
  double coverage = 0;
  double verdicts = 0;  ///< The share of datasets in which a winner was named.
};

class SimulatedDataset {
 public:
  SimulatedDataset(const Scenario& scenario, Random& random) : scenario_(scenario), random_(random) {
    for (int group = 0; group < scenario.groups; ++group) {
      const long size = std::lround(scenario.groupSize * std::exp(scenario.inequality * random.normal()));
      units.insert(units.end(), std::clamp<long>(size, 1, long(20 * scenario.groupSize)), group);
    }
    using enum Scenario::Splits;
    const int trials = scenario.splits == LeaveGroupOut ? scenario.groups : (scenario.splits == Single ? 1 : 5);
    // Dealing the groups class by class stratifies them.
    std::vector<int> order(scenario.groups);
    std::iota(order.begin(), order.end(), 0);
    for (int trial = 0; trial < trials * (scenario.splits == RepeatedFolds ? 10 : 1); ++trial) {
      const bool halved = scenario.splits == Repeats || scenario.splits == Single;
      if (halved || (scenario.splits == RepeatedFolds && trial % trials == 0)) random.shuffle(order);
      std::ranges::stable_sort(order, {}, [&](int group) { return labelOf(group); });
      std::vector<char>& tested = tested_.emplace_back(scenario.groups);
      for (int place = 0; place < scenario.groups; ++place)
        tested[order[place]] = char(halved ? place % 2 == 0 : place % trials == trial % trials);
    }
  }

  /// With features of its own, which know nothing of another method's.
  MethodResult evaluate(double separation) {
    std::vector<Point> points(units.size());
    Point centre{};
    for (std::size_t sample = 0; sample < units.size(); ++sample) {
      if (sample == 0 || units[sample] != units[sample - 1]) {
        for (double& value : centre) value = scenario_.groupSpread * random_.normal();
        centre[0] += separation * labelOf(units[sample]);
      }
      for (int axis = 0; axis < kAxes; ++axis) points[sample][axis] = centre[axis] + random_.normal();
    }
    MethodResult method;
    method.trials.reserve(tested_.size());
    for (const std::vector<char>& tested : tested_) method.trials.push_back(trialOn(points, tested));
    return method;
  }

  std::vector<int> units;

 private:
  static constexpr int kAxes = 6;
  using Point = std::array<double, kAxes>;

  int labelOf(int group) const { return group % scenario_.rarity == 0 ? 1 : 0; }

  TrialResult trialOn(const std::vector<Point>& points, const std::vector<char>& tested) const {
    std::vector<std::pair<Point, int>> references;
    std::array<Point, 2> means{};
    std::array<double, 2> counts{};
    for (std::size_t sample = 0; sample < units.size(); ++sample) {
      if (tested[units[sample]] != 0) continue;
      const int label = labelOf(units[sample]);
      references.emplace_back(points[sample], label);
      ++counts[label];
      for (int axis = 0; axis < kAxes; ++axis)
        means[label][axis] += (points[sample][axis] - means[label][axis]) / counts[label];
    }
    if (!scenario_.nearestNeighbour) references = {{means[0], 0}, {means[1], 1}};
    TrialResult trial;
    for (int sample = 0; sample < int(units.size()); ++sample) {
      if (tested[units[sample]] == 0) continue;
      std::pair<double, int> nearest{HUGE_VAL, 0};
      for (const auto& [point, label] : references) {
        double distance = 0;
        for (int axis = 0; axis < kAxes; ++axis)
          distance += (point[axis] - points[sample][axis]) * (point[axis] - points[sample][axis]);
        if (distance < nearest.first) nearest = {distance, label};
      }
      trial.outcomes.push_back({sample, nearest.second, nearest.second == labelOf(units[sample]) ? 1 : 2});
    }
    return trial;
  }

  Scenario scenario_;
  Random& random_;
  std::vector<std::vector<char>> tested_;  ///< Per trial and group.
};

inline VerdictRates simulateVerdicts(const Scenario& scenario, int datasets, std::uint64_t seed) {
  Random random(seed);
  VerdictRates rates;
  std::vector<Interval> intervals;
  intervals.reserve(datasets);
  for (int round = 0; round < datasets; ++round) {
    SimulatedDataset data(scenario, random);
    const std::vector<MethodResult> methods{data.evaluate(scenario.separation),
                                            data.evaluate(scenario.separation - scenario.handicap)};
    const Comparison comparison = compareMethods(methods, data.units).front();
    intervals.push_back(accuracyInterval(methods[0].trials, data.units));
    rates.accuracy += pooledAccuracy(methods[0].trials) / datasets;
    rates.lead += comparison.difference / datasets;
    rates.verdicts += comparison.withinNoise ? 0 : 1.0 / datasets;
  }
  // Two balanced classes that do not differ have a true accuracy of a half, however the splits lean.
  const double truth = scenario.separation == 0 && scenario.rarity == 2 ? 0.5 : rates.accuracy;
  for (const auto& [low, high] : intervals) rates.coverage += low <= truth && truth <= high ? 1.0 / datasets : 0;
  return rates;
}

}  // namespace lbpw::testing
