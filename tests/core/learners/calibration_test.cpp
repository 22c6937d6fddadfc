#include "core/learners/calibration.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "core/base/random.hpp"
#include "core/learners/classifier.hpp"
#include "core/learners/rule.hpp"
#include "tests/core/learners/learned.hpp"

namespace lbpw {
namespace {

/// Overlapping clouds in six positive dimensions, each class `apart` along its own. `classOf` is taken in turn.
Problem clouds(int count, const std::vector<int>& classOf, double apart, std::uint64_t seed) {
  Random random(seed);
  Problem problem{{.classCount = 3, .validationLevel = ValidationLevel::Model}, {{6, 1, FeatureBlock::Kind::Plain}}};
  for (int index = 0; index < count; ++index) {
    const int label = problem.labels.emplace_back(classOf[index % classOf.size()]);
    std::vector<float>& values = problem.features.emplace_back().values;
    for (int axis = 0; axis < 6; ++axis) values.push_back(float(10 + random.normal() + (axis == label ? apart : 0)));
  }
  problem.validationFolds = [count, period = int(classOf.size())](int folds) {
    std::vector<int> assigned(count);
    for (int index = 0; index < count; ++index) assigned[index] = index / period % folds;
    return assigned;
  };
  return problem;
}

Validation answersOn(const Learned& classifier, const Problem& unseen) {
  Validation found;
  for (int sample = 0; const Decision& decision : classifier.decide(unseen.features)) {
    const int predicted = decision.label;
    EXPECT_EQ(std::ranges::max_element(decision.scores) - decision.scores.begin(), predicted);
    EXPECT_NEAR(std::accumulate(decision.scores.begin(), decision.scores.end(), 0.0), 1, 1e-9);
    found.answers.push_back({sample, unseen.labels[sample], predicted, float(decision.scores[predicted])});
    ++sample;
  }
  return found;
}

TEST(Calibration, MakesEveryClassifiersConfidenceItsAccuracyOnNewSamples) {
  for (const ClassifierInfo& info : allClassifiers()) {
    const Learned classifier(clouds(600, {0, 1, 2}, 2, 1), {info.kind, 5});
    EXPECT_LT(answersOn(classifier, clouds(2400, {0, 1, 2}, 2, 2)).calibrationError(), 0.05) << info.name;
  }
}

TEST(Calibration, LetsALeadGoOnCountingWhereTheLogitLevelsOff) {
  // Labels are drawn with the probability that the odds give, while the logits say the same of all samples.
  Random random(1);
  std::vector<RatedSample> rated(4000);
  for (RatedSample& one : rated) {
    const double odds = 4 * random.uniform();
    one.label = random.uniform() < 1 / (1 + std::exp(-odds)) ? 0 : 1;
    one.ratings = {.logits = {0, -1}, .odds = {odds, 0}};
  }
  const Calibration fitted = fitCalibration(rated, {1, 1});
  for (const double odds : {0.5, 2.0, 3.5})
    EXPECT_NEAR(fitted.probabilities({.logits = {0, -1}, .odds = {odds, 0}}, 0)[0], 1 / (1 + std::exp(-odds)), 0.02);
}

TEST(Weights, ChangeNothingWhereTheyAreEqual) {
  const Problem unseen = clouds(60, {0, 1, 2}, 1, 2);
  for (const ClassifierInfo& info : allClassifiers()) {
    Problem problem = clouds(120, {0, 0, 1, 2}, 1, 1);
    const std::vector<Decision> plain = Learned(problem, {info.kind}).decide(unseen.features);
    problem.weights.assign(120, 0.3);
    for (std::size_t index = 0; const Decision& weighted : Learned(problem, {info.kind}).decide(unseen.features))
      EXPECT_THAT(weighted.scores, ::testing::Pointwise(::testing::DoubleNear(1e-4), plain[index++].scores))
          << info.name;
  }
}

TEST(Weights, GiveAClassMoreLabelsAndMoreProbability) {
  const Problem unseen = clouds(300, {0, 1, 2}, 1.5, 2);
  for (const ClassifierInfo& info : allClassifiers()) {
    std::vector<double> labelled, probable;
    for (const double weight : {0.1, 1.0, 10.0}) {
      Problem problem = clouds(150, {0, 1, 2}, 1.5, 1);
      problem.weights = mapped(problem.labels, [&](int label) { return label == 1 ? weight : 1; });
      const std::vector<Decision> decisions = Learned(problem, {info.kind}).decide(unseen.features);
      labelled.push_back(double(std::ranges::count(decisions, 1, &Decision::label)));
      probable.push_back(totalOf(mapped(decisions, [](const Decision& one) { return one.scores[1]; })));
    }
    for (const int step : {1, 2}) {
      EXPECT_GT(labelled[step], labelled[step - 1] + 10) << info.name;
      EXPECT_GT(probable[step], probable[step - 1] + 30) << info.name;
    }
  }
}

TEST(Weights, DecideBetweenTwoLabelsOfTheSameSample) {
  for (const ClassifierInfo& info : allClassifiers()) {
    // Each sample comes again with the other label, so only the weights tell which is right.
    Problem problem = clouds(120, {0, 1}, 5, 1);
    problem.weights.assign(120, 1);
    for (int sample = 60; sample < 120; ++sample) {
      problem.features[sample] = problem.features[sample - 60];
      problem.labels[sample] = 1 - problem.labels[sample - 60];
      problem.weights[sample] = 0.2;
    }
    Learned learned(problem, {.kind = info.kind, .cost = 2});
    EXPECT_GT(answersOn(learned, clouds(100, {0, 1}, 5, 2)).accuracy(), 0.95) << info.name;
    const Classifier restored =
        Classifier::restore(learned.classifier.save(), 6, learned.classifier.settings, problem.labels, 3);
    EXPECT_EQ(restored.decide(problem.features, {})[0].scores, learned.decide(problem.features)[0].scores) << info.name;
  }
}

TEST(Calibration, IsUnsureWhereLabelsCarryNothing) {
  for (const ClassifierInfo& info : allClassifiers()) {
    const Learned classifier(clouds(210, {0, 1, 2}, 0, 1), {info.kind});
    const Validation found = answersOn(classifier, clouds(300, {0, 1, 2}, 0, 2));
    EXPECT_LT(std::ranges::count_if(found.answers, [](const auto& one) { return one.confidence > 0.6; }), 15)
        << info.name;
  }
}

TEST(Calibration, GivesAWinnerByVotesTheLargestProbabilityButNotAnothersOwn) {
  const Calibration plain{.classMasses = {1, 1, 1}};
  const std::vector<double> shares = plain.probabilities({{std::log(0.1), std::log(0.7), std::log(0.2)}}, 0);
  EXPECT_THAT(shares, ::testing::Pointwise(::testing::DoubleNear(1e-4), {0.4, 0.4, 0.2}));
  EXPECT_GT(shares[0], shares[1]);
}

TEST(Calibration, KeepsInOrderTheRivalsThatShareTheWinnersProbability) {
  const Calibration plain{.classMasses = {1, 1, 1}};
  const std::vector<double> shares = plain.probabilities({{std::log(0.1), std::log(0.4), std::log(0.5)}}, 0);
  EXPECT_GT(float(shares[0]), float(shares[2]));
  EXPECT_GT(float(shares[2]), float(shares[1]));
  EXPECT_NEAR(shares[0] + shares[1] + shares[2], 1, 1e-12);
}

TEST(Familiarity, FlagsFewKnownSamplesAndAnUnseenClass) {
  for (const ClassifierKind kind :
       {ClassifierKind::NearestNeighbour, ClassifierKind::RbfSvm, ClassifierKind::KernelRidge}) {
    const Learned classifier(clouds(400, {0, 1}, 7, 1), {kind});
    const auto flagged = [&](const Problem& unseen) {
      return std::ranges::count(classifier.decide(unseen.features), std::optional(false), &Decision::familiar);
    };
    EXPECT_THAT(flagged(clouds(1000, {0, 1}, 7, 2)), ::testing::AllOf(::testing::Gt(10), ::testing::Lt(70)));
    EXPECT_GT(flagged(clouds(100, {2}, 7, 3)), 95);
  }
}

TEST(HoldOut, LeavesOutASampleWhoseClassIsAllInItsFold) {
  const std::vector labels{0, 0, 1, 1, 2, 2};
  EXPECT_THAT(planHoldOut({0, 1, 0, 1, 2, 2}, labels, 6, 100).samples, ::testing::ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(planHoldOut({0, 0, 1, 1, 2, 2}, labels, 6, 100).samples, ::testing::IsEmpty());
}

TEST(ReviewRule, AcceptsAsManyAsStayWithinTheToleratedErrorEvenIfTheNextIsWrong) {
  Validation validation;
  for (int index = 0; index < 100; ++index)
    validation.answers.push_back({index, 0, index < 60 ? 0 : 1, 1 - float(index) / 128});
  EXPECT_EQ(validation.reviewRule(0.01).coverage, 0);
  EXPECT_EQ(validation.reviewRule(0.02).coverage, 0.6);
  EXPECT_EQ(validation.reviewRule(0.05).leastConfidence, 1 - 61.0 / 128);
}

TEST(ReviewRule, HoldsOnNewSamples) {
  const Learned classifier(clouds(600, {0, 1, 2}, 2, 1), {});
  const ReviewRule rule = classifier.validation.reviewRule(0.05);
  Validation accepted = answersOn(classifier, clouds(2400, {0, 1, 2}, 2, 2));
  std::erase_if(accepted.answers, [&](const HeldOutAnswer& one) { return one.confidence < rule.leastConfidence; });
  EXPECT_GT(accepted.answers.size(), 600);
  EXPECT_GT(accepted.accuracy(), 0.92);
}

TEST(Svm, SearchDoesNotGiveUpARareClassForPlainAccuracy) {
  const std::vector rare{0, 0, 0, 0, 0, 0, 0, 0, 0, 1};
  const Learned classifier(clouds(400, rare, 1.2, 1), {.search = true});
  const Learned unsearched(clouds(400, rare, 1.2, 1), {});
  const Problem unseen = clouds(600, {0, 1}, 1.2, 2);
  EXPECT_GT(answersOn(classifier, unseen).accuracy().value_or(0),
            answersOn(unsearched, unseen).accuracy().value_or(1) + 0.03);
}

}  // namespace
}  // namespace lbpw
