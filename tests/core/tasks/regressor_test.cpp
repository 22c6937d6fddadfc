#include <nlohmann/json.hpp>

#include "core/base/random.hpp"
#include "core/evaluation/result.hpp"
#include "core/learners/projection.hpp"
#include "core/learners/regression.hpp"
#include "core/tasks/task.hpp"
#include "tests/support/scenes.hpp"
#include "tests/support/scratch.hpp"

namespace lbpw::testing {
namespace {

/// Streaks of 1 to 6 pixels, whose value is `valueOf` their length.
Dataset streaksOfLengths(int count, const std::function<double(int)>& valueOf, int seed = 0) {
  Dataset dataset{.classes = {"length"}, .task = TaskKind::Regress};
  for (int index = 0; index < count; ++index) {
    const int length = 1 + index % 6;
    dataset.samples.push_back(
        {.label = 0,
         .pixels = std::make_shared<PixelArray>(PixelArray{{streaks({32, 32}, {length, 1}, seed + index)}}),
         .value = valueOf(length)});
  }
  return dataset;
}

Experiment regressionBy(const std::string& method) {
  Experiment experiment = experimentFor(TaskKind::Regress);
  experiment.methods = {MethodSpec::parse(method)};
  return experiment;
}

double errorOnNewStreaks(const AnyModel& model) {
  const Dataset fresh = streaksOfLengths(18, std::identity(), 900);
  double error = 0;
  for (std::size_t index = 0; const Prediction& one : predictAll(model, fresh).predictions)
    error += std::abs(one.estimate.value - fresh.samples[index++].value) / 18;
  return error;
}

/// The learner alone, on points whose `folds` are their groups.
Classifier regressorOfPoints(std::vector<FeatureVector> points, const std::vector<double>& values,
                             std::vector<int> folds) {
  const ClassifierSettings settings = experimentFor(TaskKind::Regress).classifier;
  const FeatureBlock block{.size = std::uint32_t(points.front().values.size()), .kind = FeatureBlock::Kind::Plain};
  return trainClassifier({.features = std::move(points),
                          .labels = std::vector<int>(values.size()),
                          .classCount = 1,
                          .validationFolds = [&](int /*count*/) { return folds; },
                          .values = values},
                         Projection({block}, settings, {}, {}), settings, {})
      .first;
}

TEST(Regression, BinsAreCutAtTheQuantilesOfTheTrainingSamplesAlone) {
  Dataset dataset = streaksOfLengths(24, std::identity());
  for (int index = 0; index < 24; ++index) dataset.samples[index].value = index < 16 ? index : 1000;
  const Corpus corpus = corpusOf(regressionBy("lbp"), dataset);
  EXPECT_THAT(TrainingSet(corpus, indicesBelow(16), 1).binned().classSizes(), ::testing::ElementsAre(8, 8));
  // Equal values stay together, and leave no bin empty.
  EXPECT_THAT(TrainingSet(corpus, {0, 16, 17, 18, 19, 20}, 1).binned().classSizes(), ::testing::ElementsAre(1, 5));
}

TEST(Regression, MetricsFollowTheirDefinitionsAndTheLowerErrorLeads) {
  ExperimentResult result{.dataset = {.classes = {"size"}, .task = TaskKind::Regress}};
  for (const double value : {1, 2, 3, 6}) result.dataset.samples.push_back({.label = 0, .value = value});
  for (const auto& [title, answers] : {std::pair("Far", std::array{4.F, 4.F, 4.F, 4.F}), {"Near", {2, 2, 3, 3}}}) {
    TrialResult trial;
    for (int sample = 0; const float answer : answers)
      trial.outcomes.push_back({.sample = sample++, .scores = {answer, answer - 1, answer + 1}});
    result.methods.push_back({.title = title, .trials = {trial}});
  }
  summarise(result);
  const std::array expected{1.0, std::sqrt(2.5), 1 - 10.0 / 14, 0.75};
  for (std::size_t metric = 0; metric < expected.size(); ++metric)
    EXPECT_NEAR(result.methods[1].measurements.at(metric).value.value_or(NAN), expected[metric], 1e-9);
  EXPECT_THAT(result.comparisons.at(0).verdict, ::testing::StartsWith("Near leads Far by 1.00 in MAE"));
  EXPECT_DOUBLE_EQ(baselineError(result), 1.5);
}

TEST(Regression, ValidationChoosesTheLogarithmWhereErrorsGrowWithTheValue) {
  Random random(1);
  std::vector<FeatureVector> points;
  std::vector<double> exponents;
  for (int index = 0; index < 80; ++index) {
    points.push_back({{float(random.uniform()), float(random.uniform()), float(random.uniform())}});
    exponents.push_back(2 * totalOf(points.back().values) + 0.02 * random.normal());
  }
  const std::vector<int> folds = mapped(indicesBelow(80), [](int index) { return index % kKeptFolds; });
  const auto grown = mapped(exponents, [](double exponent) { return std::exp(exponent); });
  EXPECT_EQ(regressorOfPoints(points, grown, folds).scale.value().power, 0);
  const auto signedValues = mapped(exponents, [](double exponent) { return exponent - 3; });
  EXPECT_EQ(regressorOfPoints(points, signedValues, folds).scale.value().power, 1);
}

TEST(Regression, IntervalsHoldNineInTenSamplesOfNewGroups) {
  constexpr int kGroups = 20, kInGroup = 4, kRuns = 12;
  Random random(2);
  double held = 0;
  for (int run = 0; run < kRuns; ++run) {
    // A group shares a look and an offset, so its other samples would give its value away.
    std::array<std::vector<FeatureVector>, 2> points;
    std::array<std::vector<double>, 2> values;
    for (int group = 0; group < 2 * kGroups; ++group) {
      const std::vector look{float(random.normal()), float(random.normal()), float(random.normal())};
      const double offset = random.normal();
      for (int member = 0; member < kInGroup; ++member) {
        points[group / kGroups].push_back({look});
        points[group / kGroups].back().values[1] += float(0.01 * random.normal());
        values[group / kGroups].push_back(2 * look[0] + offset + 0.2 * random.normal());
      }
    }
    const auto folds = mapped(indicesBelow(kGroups * kInGroup), [](int index) { return index / kInGroup; });
    for (std::size_t index = 0;
         const Decision& one : regressorOfPoints(points[0], values[0], folds).decide(points[1], {})) {
      const auto [low, high] = one.estimate.value().interval;
      held += low <= values[1][index] && values[1][index] <= high ? 1 : 0;
      ++index;
    }
  }
  EXPECT_NEAR(held / (kRuns * kGroups * kInGroup), 0.9, 0.05);
}

TEST(Regression, AutoAndTheBaselinesLearnALength) {
  for (const char* method : {"auto", "glcm", "gabor:frequencies=0.2+0.4:angles=2"}) {
    const Experiment experiment = regressionBy(method);
    const AnyModel model = trainModel(experiment, corpusOf(experiment, streaksOfLengths(30, std::identity())));
    EXPECT_LT(errorOnNewStreaks(model), 0.6) << method;  // The median errs by 1.5.
  }
}

TEST(Regression, LandmarksLearnFromAllSamplesAndSurviveSaving) {
  Experiment experiment = regressionBy("mcmi:bits=4");
  experiment.classifier.landmarks = 15;
  const Regressor model = Regressor::train(experiment, corpusOf(experiment, streaksOfLengths(90, std::identity())));
  EXPECT_EQ(model.trainingData().samples.size(), 15);
  EXPECT_EQ(model.model().sampleCount(), 90);
  EXPECT_LT(errorOnNewStreaks(model), 0.6);
  EXPECT_EQ(errorOnNewStreaks(Regressor::restore(model.save())), errorOnNewStreaks(model));
}

TEST(Regression, OneValueIsRefused) {
  const Experiment experiment = regressionBy("lbp");
  const Corpus corpus = corpusOf(experiment, streaksOfLengths(6, [](int /*length*/) { return 2.5; }));
  EXPECT_THAT([&] { trainModel(experiment, corpus); }, refusesWith("only one value to learn from, 2.5"));
}

}  // namespace
}  // namespace lbpw::testing
