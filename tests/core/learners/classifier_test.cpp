#include "core/learners/classifier.hpp"

#include <gmock/gmock.h>
#include <svm.h>

#include <Eigen/Cholesky>
#include <map>
#include <nlohmann/json.hpp>

#include "core/base/json_arrays.hpp"
#include "core/base/random.hpp"
#include "core/evaluation/result.hpp"
#include "core/learners/projection.hpp"
#include "core/learners/ridge.hpp"
#include "core/learners/rule.hpp"
#include "tests/core/learners/learned.hpp"
#include "tests/support/every_target.hpp"
#include "tests/support/scratch.hpp"

namespace lbpw {
namespace {

/// A histogram with about 40 bins in use, `stride` apart; dense if that is 1. The class decides where its weight lies.
FeatureVector randomHistogram(int label, std::uint32_t stride, Random& random) {
  FeatureVector features;
  for (std::uint32_t bin = 0; bin < 60; ++bin) {
    const float value = random.below(3) == 0 ? 0 : float(random.uniform() * (int(bin % 3) == label ? 3 : 1) / 30);
    if (stride > 1 && value == 0) continue;
    features.values.push_back(value);
    if (stride > 1) features.indices.push_back(bin * stride);
  }
  return features;
}

Problem threeClasses(int count, std::uint32_t stride, std::uint64_t seed) {
  Random random(seed);
  Problem problem{{.classCount = 3}, {{60 * stride}}};
  for (int index = 0; index < count; ++index) {
    problem.labels.push_back(index % 3);
    problem.features.push_back(randomHistogram(index % 3, stride, random));
  }
  problem.validationFolds = [count](int folds) {
    std::vector<int> assigned(count);
    for (int index = 0; index < count; ++index) assigned[index] = index / 3 % folds;
    return assigned;
  };
  return problem;
}

double plainDistance(const FeatureVector& a, const FeatureVector& b, Metric metric) {
  std::map<std::uint32_t, std::pair<double, double>> bins;
  for (std::size_t k = 0; k < a.values.size(); ++k) bins[a.index(k)].first = a.values[k];
  for (std::size_t k = 0; k < b.values.size(); ++k) bins[b.index(k)].second = b.values[k];
  double sum = 0;
  for (const auto& [bin, pair] : bins) {
    const auto [x, y] = pair;
    if (x + y > 0) sum += (x - y) * (x - y) / (metric == Metric::ChiSquare ? x + y : 1);
  }
  return sum;
}

TEST(Distances, EqualThePlainReferenceDenseOrSparseOnEveryTarget) {
  for (const std::uint32_t stride : {1U, 101U, 300000U}) {
    for (const Metric metric : {Metric::ChiSquare, Metric::SquaredEuclidean}) {
      const std::vector<FeatureVector> features = threeClasses(35, stride, stride).features;
      Matrix expected(35, 35);
      for (int at = 0; at < expected.size(); ++at)
        expected(at / 35, at % 35) = float(plainDistance(features[at / 35], features[at % 35], metric));
      const References references(features, 60 * stride, metric);
      testing::onEveryTarget([&] {
        EXPECT_LT((references.distances(features, 35, {}) - expected).cwiseAbs().maxCoeff(), 2e-6);
        EXPECT_LT((references.mutualDistances({}) - expected).cwiseAbs().maxCoeff(), 2e-6);
      });
    }
  }
}

TEST(Classifier, OfEveryKindSeparatesClassesAndDecidesTheSameOnceRestored) {
  for (const ClassifierInfo& info : allClassifiers()) {
    for (const std::uint32_t stride : {1U, 1000U}) {
      for (const bool elaborate : {false, true}) {
        SCOPED_TRACE(info.name + " " + std::to_string(stride));
        const ClassifierSettings settings{info.kind, elaborate ? 5 : 3, elaborate ? std::optional(8) : std::nullopt,
                                          32,        std::nullopt,      elaborate};
        const Problem problem = threeClasses(90, stride, 1);
        const Problem unseen = threeClasses(60, stride, 2);
        const Learned classifier(problem, settings);
        const std::vector<Decision> decisions = classifier.decide(unseen.features);
        Learned restored = classifier;
        restored.projection = Projection::restore(problem.blocks, settings, classifier.projection.save());
        restored.classifier = Classifier::restore(classifier.classifier.save(), restored.projection.dimension(),
                                                  settings, problem.labels, 3);
        const std::vector<Decision> again = restored.decide(unseen.features);
        int right = 0;
        for (std::size_t k = 0; k < decisions.size(); ++k) {
          right += decisions[k].label == unseen.labels[k] ? 1 : 0;
          EXPECT_EQ(decisions[k].scores, again[k].scores);
        }
        EXPECT_GT(right, 36);
      }
    }
  }
}

TEST(Classifier, NeverPredictsAClassThatItWasNotTrainedOn) {
  for (const ClassifierInfo& info : allClassifiers()) {
    Problem problem = threeClasses(30, 1, 1);
    problem.classCount = 4;
    for (const Decision& decision : Learned(problem, {info.kind}).decide(threeClasses(9, 1, 2).features)) {
      EXPECT_NE(decision.label, 3);
      EXPECT_EQ(rankAmong({decision.scores.begin(), decision.scores.end()}, decision.label, 3, 4), 4);
      EXPECT_EQ(decision.scores[3], 0);
    }
  }
}

TEST(Classifier, RefusesASingleClass) {
  EXPECT_THAT([] { Learned(threeClasses(1, 1, 1), {}); }, testing::refusesWith("two classes"));
}

TEST(Svm, PredictsAsLibsvmDoesOnItsOwn) {
  const Problem problem = threeClasses(120, 1, 3);
  const std::vector<FeatureVector> unseen = threeClasses(90, 1, 4).features;
  const auto nodesOf = [](const FeatureVector& features) {
    std::vector<svm_node> nodes(61, {-1, 0});
    for (int k = 0; k < 60; ++k) nodes[k] = {k + 1, features.values[k]};
    return nodes;
  };
  const TrainingRows training{{problem.features, 60, Metric::SquaredEuclidean}, problem.labels, 3};
  const RulePtr rule = trainSvmRule(training, {.cost = 4, .gamma = 9}, {}, {}, {}).rule;

  std::vector<std::vector<svm_node>> nodes(120);
  std::vector<svm_node*> rows(120);
  for (int k = 0; k < 120; ++k) rows[k] = (nodes[k] = nodesOf(problem.features[k])).data();
  std::vector<double> labels(problem.labels.begin(), problem.labels.end());
  const svm_problem theirs{120, labels.data(), rows.data()};
  const svm_parameter parameter{
      .svm_type = C_SVC, .kernel_type = RBF, .gamma = 9, .cache_size = 10, .eps = 1e-3, .C = 4};
  svm_model* model = svm_train(&theirs, &parameter);
  const Matrix distances = training.references.distances(unseen, 120, {});
  for (int k = 0; k < 90; ++k) {
    EXPECT_EQ(rule->rate(distances.row(k)).votes[int(svm_predict(model, nodesOf(unseen[k]).data()))],
              std::ranges::max(rule->rate(distances.row(k)).votes));
  }
  svm_free_and_destroy_model(&model);
}

TEST(Svm, FindsARareClassThatOverlapsACommonOne) {
  Random random(1);
  Problem problem{{.classCount = 2}, {{1, 1, FeatureBlock::Kind::Plain}}};
  for (int index = 0; index < 510; ++index) {
    problem.labels.push_back(index < 10 ? 1 : 0);
    problem.features.push_back({{float(random.normal() + 1.5 * problem.labels.back())}});
  }
  const std::vector<Decision> decisions = Learned(problem, {ClassifierKind::LinearSvm}).decide({{{-0.5F}}, {{1.8F}}});
  EXPECT_EQ(decisions[0].label, 0);
  EXPECT_EQ(decisions[1].label, 1);
}

TEST(Classifier, FindsARareClassInNoisyFeatures) {
  const auto drawn = [](int rare, int common, std::uint64_t seed) {
    Random random(seed);
    Problem problem{{.classCount = 2}, {{100, 1, FeatureBlock::Kind::Plain}}};
    for (int index = 0; index < rare + common; ++index) {
      problem.labels.push_back(index < rare ? 1 : 0);
      std::vector<float>& values = problem.features.emplace_back().values;
      for (int k = 0; k < 100; ++k) values.push_back(float(random.normal() + 0.6 * problem.labels.back()));
    }
    return problem;
  };
  for (const ClassifierKind kind : {ClassifierKind::RbfSvm, ClassifierKind::KernelRidge}) {
    const std::vector<Decision> decisions = Learned(drawn(10, 500, 1), {kind}).decide(drawn(50, 50, 2).features);
    int right = 0;
    for (int index = 0; index < 100; ++index) right += decisions[index].label == (index < 50 ? 1 : 0) ? 1 : 0;
    EXPECT_GT(right, 80);
  }
}

TEST(Svm, RatesTheSameWhenLibsvmComputesTheKernel) {
  const Problem problem = threeClasses(60, 1, 5);
  const TrainingRows training{{problem.features, 60, Metric::SquaredEuclidean}, problem.labels, 3};
  const RowVector distances = training.references.distances(threeClasses(1, 1, 6).features, 60, {});
  for (const ClassifierKind kind : {ClassifierKind::RbfSvm, ClassifierKind::LinearSvm}) {
    EXPECT_THAT(trainSvmRule(training, {kind}, {}, {}, {}, 10).rule->rate(distances).logits,
                ::testing::Pointwise(::testing::DoubleNear(0.03),
                                     trainSvmRule(training, {kind}, {}, {}, {}).rule->rate(distances).logits));
  }
}

TEST(Ridge, HeldOutOutputsEqualRefittingWithoutEachFold) {
  constexpr int kCount = 450;  // More than one tile of the factorisation.
  const Problem problem = threeClasses(kCount, 1, 7);
  const Matrix kernel =
      (References(problem.features, 60, Metric::SquaredEuclidean).mutualDistances({}) * -9).array().exp();
  // Few held-out rows are solved for, and many come from the whole inverse.
  for (const int foldCount : {2, 5}) {
    const HoldOut holdOut = planHoldOut(problem.validationFolds(foldCount), problem.labels, kCount, kCount / foldCount);
    const Matrix outputs =
        heldOutOutputs(fitRidge([&] { return Matrix(kernel); }, problem.labels, 3, 0.1, {}), holdOut, {});
    std::vector<int> kept;
    for (int index = 0; index < kCount; ++index) {
      if (holdOut.folds[index] != 0) kept.push_back(index);
    }
    const Eigen::Index size = std::ssize(kept);
    const Matrix targets = Matrix::Identity(3, 3).replicate(size / 3, 1);
    const Matrix ridged = kernel(kept, kept) + 0.1F * Matrix::Identity(size, size);
    EXPECT_LT((outputs - kernel(holdOut.samples, kept) * ridged.llt().solve(targets)).cwiseAbs().maxCoeff(), 1e-3);
  }
}

TEST(Ridge, CopesWithIdenticalSamplesAndNextToNoRidge) {
  Problem problem = threeClasses(90, 1, 8);
  for (int index = 3; index < 90; ++index) problem.features[index] = problem.features[index % 3];
  const std::vector<Decision> decisions =
      Learned(problem, {.kind = ClassifierKind::KernelRidge, .cost = 1e12}).decide(problem.features);
  for (int label = 0; label < 3; ++label) EXPECT_EQ(decisions[label].label, label);
}

TEST(Projection, TakesRootsThenComponentsAndStandardisesStatistics) {
  // The roots lie on a line, at 0, ±√2 along it.
  const std::vector<FeatureVector> training{{{1, 9, 10}}, {{4, 4, 20}}, {{9, 1, 30}}};
  const std::vector<FeatureBlock> blocks{{2, 3}, {1, 0.5F, FeatureBlock::Kind::Statistics}};
  const std::vector<float> projected = Projection(blocks, {.pca = 1}, training, {}).apply(training[2]).values;
  ASSERT_EQ(projected.size(), 2);
  EXPECT_NEAR(std::abs(projected[0]), 3 * std::sqrt(2), 1e-5);
  EXPECT_NEAR(projected[1], 0.5 * std::sqrt(1.5), 1e-5);
  EXPECT_THAT(Projection(blocks, {ClassifierKind::NearestNeighbour, 1, 1}, training, {}).apply(training[2]).values,
              ::testing::ElementsAre(27, 3));
}

TEST(RoundedMatrix, ComesBackExactlyAndLiesWithinHalfAStep) {
  const Matrix matrix{{4, 1, 0}, {-1, 3, 0}, {0.3F, -2.9F, 0}};
  Matrix rounded = matrix;
  roundToSteps(rounded, roundingSteps(matrix));
  EXPECT_EQ(unpackMatrix(packRounded(rounded, roundingSteps(matrix))), rounded);
  EXPECT_LT((rounded - matrix).cwiseAbs().maxCoeff(), 4.0 / 62);
}

TEST(RoundedMatrix, TakesFewBitsWhereLargeValuesAreRareAndRefusesAnotherShape) {
  Matrix matrix = Matrix::Random(3000, 5).array().cube().cube();
  roundToSteps(matrix, roundingSteps(matrix));
  nlohmann::json packed = packRounded(matrix, roundingSteps(matrix));
  EXPECT_LT(8 * packed.at("levels").get_binary().size(), 4U * matrix.size());
  packed["rows"] = 3001;
  EXPECT_THROW(unpackMatrix(packed), Error);
}

TEST(StoredNumbers, MustBeFinite) {
  const auto refused = testing::refusesWith("not finite");
  for (const float bad : {INFINITY, -INFINITY, NAN}) {
    EXPECT_THAT([&] { unpackArray<float>(packArray(std::vector{1.0F, bad})); }, refused);
    EXPECT_THAT([&] { unpackArray<double>(packArray(std::vector<double>{bad})); }, refused);
    EXPECT_THAT([&] { unpackMatrix(packMatrix(Matrix{{1, bad}})); }, refused);
    EXPECT_THAT([&] { requireFiniteNumbers({{"parts", {1, {{"threshold", bad}}}}}); }, refused);
  }
  EXPECT_THAT([] { requireFiniteNumbers(1e300); }, refused);
  EXPECT_NO_THROW(requireFiniteNumbers({{"threshold", -3e38}}));
}

TEST(ClassifierSettings, RefuseMoreLandmarksThanCanBeKept) {
  EXPECT_NO_THROW(validate(ClassifierSettings{.landmarks = 22'000}));
  EXPECT_THAT([] { validate(ClassifierSettings{.landmarks = 22'001}); },
              testing::refusesWith("At most 22000 landmarks"));
  const Problem problem = threeClasses(9, 1, 1);
  EXPECT_NO_THROW(
      Classifier::restore(Learned(problem, {}).classifier.save(), 60, {.landmarks = 50'000}, problem.labels, 3))
      << "Earlier versions stored such a bound.";
}

TEST(SymmetricPower, RaisedBackGivesTheMatrix) {
  const Matrix matrix{{4, 1, 0}, {1, 3, 1}, {0, 1, 2}};
  const Matrix root = symmetricPower(matrix, 0.25F);
  EXPECT_TRUE((root * root * root * root).isApprox(matrix, 1e-4F));
}

}  // namespace
}  // namespace lbpw
