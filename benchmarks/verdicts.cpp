// bench_verdicts [DATASETS]: how often intervals hold the truth, how often a winner is named among equals, and how
// often a real lead is found, on so many simulated datasets a row (1000).
#include <fmt/format.h>

#include <string>

#include "tests/support/simulated_verdicts.hpp"

int main(int argc, char** argv) try {
  using lbpw::testing::Scenario;
  using enum Scenario::Splits;
  const int datasets = argc > 1 ? std::stoi(argv[1]) : 1000;
  const auto report = [&](const Scenario& scenario) {
    const auto rates = simulateVerdicts(scenario, datasets, 1);
    fmt::print("{},{},{},{},{},{},{},{:.3f},{:.3f},{:.3f},{:.3f}\n",
               std::array{"folds", "leave-group-out", "repeats", "single", "repeated-folds"}[int(scenario.splits)],
               scenario.groups, scenario.groupSize, scenario.inequality, scenario.rarity,
               scenario.nearestNeighbour ? "knn" : "mean", scenario.groupSpread, rates.accuracy, rates.lead,
               rates.coverage, rates.verdicts);
  };
  fmt::print("splits,groups,size,inequality,rarity,learner,group_spread,accuracy,lead,coverage,verdicts\n");
  for (const Scenario::Splits splits : {Folds, LeaveGroupOut, Repeats, Single, RepeatedFolds}) {
    for (const auto& [groups, size, inequality] :
         {std::tuple(12, 8.0, 0.0), {12, 8, 1}, {40, 4, 0}, {40, 3, 1}, {100, 1, 0}}) {
      for (const int rarity : {2, 4}) {
        for (const bool nearest : {false, true}) {
          for (const double separation : {0, 4})
            report({groups, size, inequality, rarity, splits, nearest, separation});
        }
      }
    }
  }
  // Leads of about ten points, from groups that hardly differ to groups that differ more than their samples do.
  for (const double size : {10, 25}) {
    for (const double spread : {0.1, 0.3, 1.5}) {
      const double scale = std::hypot(1, spread);
      report({.groups = 40,
              .groupSize = size,
              .separation = 2.56 * scale,
              .handicap = 0.87 * scale,
              .groupSpread = spread});
    }
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
