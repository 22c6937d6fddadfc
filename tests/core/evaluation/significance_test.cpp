#include "core/evaluation/significance.hpp"

#include <gmock/gmock.h>

namespace lbpw {
namespace {

/// A trial on 100 test and 100 training samples, wrong on `count` samples from `first` on.
TrialResult wrongOn(int first, int count) {
  TrialResult trial{.trainingSamples = 100, .accuracy = 1 - count / 100.0};
  for (int sample = 0; sample < 100; ++sample)
    trial.outcomes.push_back({sample, 0, sample >= first && sample < first + count ? 2 : 1});
  return trial;
}

TEST(Significance, WilsonsIntervalOfNinetyInAHundred) {
  const Interval interval = accuracyInterval({wrongOn(0, 10)}, {Protocol::Kind::Folds});
  EXPECT_NEAR(interval.low, 0.8256, 1e-4);
  EXPECT_NEAR(interval.high, 0.9448, 1e-4);
}

TEST(Significance, McNemarCountsOnlyTheSamplesThatMethodsDisagreeOn) {
  // One against nine: 2 × (1 + 10) / 1024.
  const std::vector<MethodResult> methods{{"a", "A", {wrongOn(0, 6)}, 0.94}, {"b", "B", {wrongOn(1, 14)}, 0.86}};
  const Comparison comparison = compareMethods(methods, {Protocol::Kind::Folds}).at(0);
  EXPECT_NEAR(comparison.pValue, 22.0 / 1024, 1e-12);
  EXPECT_THAT(comparison.verdict, ::testing::StartsWith("A leads B by 8.0 points, which is more than noise"));

  const std::vector<Comparison> ofThree = compareMethods({methods[0], methods[1], methods[1]}, {Protocol::Kind::Folds});
  EXPECT_NEAR(ofThree[0].adjustedPValue, 66.0 / 1024, 1e-12);
  EXPECT_THAT(ofThree[0].verdict, ::testing::HasSubstr("within noise"));
}

TEST(Significance, RepeatsUseTheCorrectedTTest) {
  // Differences of 2, 4 and 6 points: t = 4 / (2 √(1/3 + 1)) = √3, and with two degrees of freedom p = 1 − t / √(2 +
  // t²).
  const std::vector<MethodResult> methods{{"a", "A", {wrongOn(0, 0), wrongOn(0, 0), wrongOn(0, 0)}, 1},
                                          {"b", "B", {wrongOn(0, 2), wrongOn(0, 4), wrongOn(0, 6)}, 0.96}};
  EXPECT_NEAR(compareMethods(methods, {Protocol::Kind::Repeats}).at(0).pValue, 1 - std::sqrt(0.6), 1e-9);
  EXPECT_LT(accuracyInterval(methods[0].trials, {Protocol::Kind::Repeats}).low, 0.97);
}

TEST(Summary, LeavesOutClassesThatWereNeverTestedOrPredicted) {
  ExperimentResult result{.dataset = {{"a", "b", "c"}, {{"0", 0}, {"1", 0}, {"2", 0}, {"3", 1}}}};
  result.methods.push_back({.trials = {{{{0, 0, 1}, {1, 0, 1}, {2, 0, 1}, {3, 0, 2}}, 4, 0.75}}});
  summarise(result);
  const MethodResult& method = result.methods[0];
  EXPECT_EQ(method.confusion, (std::vector<std::vector<int>>{{3, 0, 0}, {1, 0, 0}, {0, 0, 0}}));
  EXPECT_EQ(method.balancedAccuracy, 0.5);
  EXPECT_THAT(method.recall, ::testing::ElementsAre(1, 0, std::nullopt));
  EXPECT_THAT(method.precision, ::testing::ElementsAre(0.75, std::nullopt, std::nullopt));
  EXPECT_THAT(method.rankAccuracies, ::testing::ElementsAre(0.75, 1, 1));
  EXPECT_THAT(samplesInCell(result, 0, 1, 0), ::testing::ElementsAre(3));
}

}  // namespace
}  // namespace lbpw
