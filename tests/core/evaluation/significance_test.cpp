#include "core/evaluation/significance.hpp"

#include <gmock/gmock.h>

#include "core/tasks/tally.hpp"
#include "tests/support/simulated_verdicts.hpp"

namespace lbpw {
namespace {

/// A trial on 100 test and 100 training samples, wrong on `count` samples from `first` on.
TrialResult wrongOn(int first, int count) {
  TrialResult trial{.trainingSamples = 100};
  for (int sample = 0; sample < 100; ++sample)
    trial.outcomes.push_back({sample, 0, sample >= first && sample < first + count ? 2 : 1});
  return trial;
}

/// A hundred samples in units of `size`.
std::vector<int> unitsOf(int size) {
  std::vector<int> units(100);
  for (int sample = 0; sample < 100; ++sample) units[sample] = sample / size;
  return units;
}

TEST(Significance, IndependentSamplesGetWilsonsInterval) {
  const Interval interval = accuracyInterval({wrongOn(0, 10)}, unitsOf(1));
  EXPECT_NEAR(interval.low, 0.8256, 2e-3);
  EXPECT_NEAR(interval.high, 0.9448, 2e-3);
}

TEST(Significance, McNemarCountsOnlyTheSamplesThatMethodsDisagreeOn) {
  // One against nine: 2 × (1 + 10) / 1024.
  const std::vector<MethodResult> methods{{"a", "A", {wrongOn(0, 6)}}, {"b", "B", {wrongOn(1, 14)}}};
  const Comparison comparison = compareMethods(methods, unitsOf(1)).at(0);
  EXPECT_NEAR(comparison.pValue, 22.0 / 1024, 1e-12);
  EXPECT_EQ(comparison.verdict, "A leads B by 8.0 points, which is more than noise explains (p = 0.021).");

  const std::vector<Comparison> ofThree = compareMethods({methods[0], methods[1], methods[1]}, unitsOf(1));
  EXPECT_NEAR(ofThree[0].adjustedPValue, 66.0 / 1024, 1e-12);
  EXPECT_THAT(ofThree[0].verdict, ::testing::HasSubstr("within noise (p = 0.064, Holm-adjusted for 3 pairs)"));
}

TEST(Significance, ALeadWithinOneGroupProvesNothing) {
  // Of four groups, one has all the difference: t = 1, with three degrees of freedom.
  const std::vector<MethodResult> methods{{"a", "A", {wrongOn(0, 0)}}, {"b", "B", {wrongOn(0, 25)}}};
  EXPECT_NEAR(compareMethods(methods, unitsOf(25)).at(0).pValue, 0.391, 1e-3);
  EXPECT_NEAR(accuracyInterval(methods[0].trials, unitsOf(25)).low, 4.0 / 7, 1e-9);
  EXPECT_EQ(compareMethods(methods, unitsOf(100)).at(0).pValue, 1);
  EXPECT_EQ(accuracyInterval(methods[1].trials, unitsOf(100)), (Interval{0, 1}));
}

TEST(Significance, TestingTheSameSamplesAgainDoesNotNarrowTheInterval) {
  EXPECT_LT(accuracyInterval(std::vector(20, wrongOn(0, 10)), unitsOf(1)).low,
            accuracyInterval({wrongOn(0, 10)}, unitsOf(1)).low);
}

TEST(Significance, TwoFlawlessRepeatsAreNoLessSureThanTwoWithAMistake) {
  EXPECT_GT(accuracyInterval(std::vector(2, wrongOn(0, 0)), unitsOf(1)).low,
            accuracyInterval(std::vector(2, wrongOn(0, 1)), unitsOf(1)).low);
}

TEST(Significance, IntervalsCoverAndEqualsGetNoVerdictUnderEveryProtocol) {
  using enum testing::Scenario::Splits;
  const std::vector<testing::Scenario> scenarios{
      {.groups = 10},
      {.groups = 10, .inequality = 1, .splits = LeaveGroupOut},
      {.groups = 12, .groupSize = 3, .rarity = 4, .nearestNeighbour = true, .separation = 4},
      {.groups = 40, .groupSize = 2, .inequality = 1, .rarity = 4, .separation = 4},
      {.groups = 40, .groupSize = 2, .splits = Repeats},
      {.groups = 40, .groupSize = 2, .inequality = 1, .splits = Single},
      {.groups = 20, .groupSize = 2, .splits = RepeatedFolds},
      {.groups = 60, .groupSize = 1}};
  for (const testing::Scenario& scenario : scenarios) {
    const testing::VerdictRates rates = simulateVerdicts(scenario, 300, 1);
    EXPECT_GE(rates.coverage, 0.92) << &scenario - scenarios.data();
    EXPECT_LT(rates.verdicts, 0.08) << &scenario - scenarios.data();
  }
}

TEST(Significance, TenPointsAreFoundWithFortyGroups) {
  const testing::VerdictRates rates = testing::simulateVerdicts(
      {.groups = 40, .groupSize = 25, .separation = 2.67, .handicap = 0.9, .groupSpread = 0.3}, 60, 1);
  EXPECT_NEAR(rates.lead, 0.1, 0.01);
  EXPECT_GT(rates.verdicts, 0.8);
}

TEST(Summary, UnequalTrialsGiveTheAccuracyOfTheMatrixAndAVerdictThatAgrees) {
  ExperimentResult result{.dataset = {{"a", "b"}, std::vector<Sample>(10, {"", 0})}};
  const auto rightOn = [](int ofNine, bool last) {
    std::vector<TrialResult> trials{{}, {{{9, last ? 0 : 1, last ? 1 : 2}}, 9}};
    for (int sample = 0; sample < 9; ++sample)
      trials[0].outcomes.push_back({sample, sample < ofNine ? 0 : 1, sample < ofNine ? 1 : 2});
    return trials;
  };
  result.methods = {{"a", "A", rightOn(3, true)}, {"b", "B", rightOn(6, false)}};
  summarise(result);
  EXPECT_EQ(result.methods[0].accuracy, 0.4);
  EXPECT_EQ(result.methods[0].confusion[0][0], 4);
  EXPECT_EQ(result.methods[0].rankAccuracies[0], 0.4);
  EXPECT_NEAR(result.methods[0].deviation.value_or(0), std::sqrt(0.08), 1e-12);
  EXPECT_THAT(result.comparisons[0].verdict, ::testing::StartsWith("B leads A by 20.0 points"));
}

TEST(Curves, TiesCountHalfAndPrecisionIsAveragedOverThePositives) {
  const DetectionCurve curve = detectionCurve({{0.1F, 0, 1}, {0.5F, 1, 0}, {0.9F, 1, 0}, {0.5F, 0, 1}});
  EXPECT_DOUBLE_EQ(curve.areaUnderRoc, 0.875);
  EXPECT_DOUBLE_EQ(curve.averagePrecision, (1 + 2.0 / 3) / 2);
  EXPECT_EQ(curve.points.size(), 4);
  EXPECT_TRUE(detectionCurve({{0.5F, 3, 0}}).points.empty());
}

TEST(Summary, LeavesOutClassesThatWereNeverTestedOrPredicted) {
  ExperimentResult result{.dataset = {{"a", "b", "c"}, {{"0", 0}, {"1", 0}, {"2", 0}, {"3", 1}}}};
  result.methods.push_back({.trials = {{{{0, 0, 1}, {1, 0, 1}, {2, 0, 1}, {3, 0, 2}}, 4, 0.75}}});
  summarise(result);
  const MethodResult& method = result.methods[0];
  EXPECT_EQ(method.confusion, (std::vector<std::vector<std::int64_t>>{{3, 0, 0}, {1, 0, 0}, {0, 0, 0}}));
  EXPECT_EQ(method.balancedAccuracy, 0.5);
  EXPECT_THAT(method.recall, ::testing::ElementsAre(1, 0, std::nullopt));
  EXPECT_THAT(method.precision, ::testing::ElementsAre(0.75, std::nullopt, std::nullopt));
  EXPECT_THAT(method.f1, ::testing::ElementsAre(6.0 / 7, 0, std::nullopt));
  EXPECT_EQ(method.macroF1, 3.0 / 7);
  EXPECT_EQ(method.kappa, 0);
  EXPECT_EQ(result.majorityBaseline, 0.75);
  EXPECT_THAT(method.rankAccuracies, ::testing::ElementsAre(0.75, 1, 1));
  EXPECT_THAT(samplesInCell(result, 0, 1, 0), ::testing::ElementsAre(3));
}

}  // namespace
}  // namespace lbpw
