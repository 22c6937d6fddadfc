#include <gmock/gmock.h>

#include "core/dataset/labels/label_export.hpp"
#include "core/store/model_file.hpp"
#include "core/store/project_file.hpp"
#include "tests/core/store/stored.hpp"

namespace lbpw::testing {
namespace {

class LaterFormat : public ::testing::TestWithParam<int> {
 protected:
  static std::filesystem::path stored(const std::string& name) {
    return fixture("format-" + std::to_string(GetParam()) + "/" + name);
  }
  static nlohmann::json storedAnswers() { return nlohmann::json::parse(contentsOf(stored("answers.json"))); }
};

INSTANTIATE_TEST_SUITE_P(Released, LaterFormat, ::testing::Values(2, 3, 4, 5, 6), ::testing::PrintToStringParamName());

TEST_P(LaterFormat, StoredClassifiersAnswerAsTheyDid) {
  const nlohmann::json answers = storedAnswers().at("classifiers");
  ASSERT_FALSE(answers.empty());
  for (const auto& answer : answers.items()) {
    const Prediction found = loadModel(stored(answer.key())).predict(fixture("probe.png"));
    const std::vector<double> scores = answer.value().at("scores");
    EXPECT_THAT(found.scores, ::testing::Pointwise(::testing::DoubleNear(1e-3), scores)) << answer.key();
    EXPECT_EQ(found.familiar, answer.value().at("familiar").get<bool>()) << answer.key();
  }
}

TEST_P(LaterFormat, TheStoredSegmenterAndInspectorAnswerAsTheyDid) {
  const auto segmenter = loadModel<Segmenter>(stored("segmenter.lbpm"));
  const FeatureMaps planes = segmenter.probabilities(segmenter.input().open(fixture("probe.png")).still());
  const std::vector<double> shares = storedAnswers().at("segmenter");
  ASSERT_EQ(planes.size(), shares.size());
  for (std::size_t label = 0; label < shares.size(); ++label)
    EXPECT_NEAR(cv::mean(planes[label])[0], shares[label], 1e-2);

  const auto inspector = loadModel<Inspector>(stored("inspector.lbpm"));
  const double score = storedAnswers().at("inspector");
  EXPECT_NEAR(inspector.inspect(inspector.input().open(fixture("probe.png")).still()).score, score,
              0.05 + 0.02 * std::abs(score));
}

TEST_P(LaterFormat, TheStoredProjectOpensWhole) {
  const Project project = loadProject(stored("project.lbpw"));
  EXPECT_EQ(project.edited.at(0).note, "The classic one");
  EXPECT_EQ(project.study.value().trials.size(), 5U);
  const ExperimentResult& result = project.results.at(0);
  EXPECT_EQ(result.name, "First run");
  EXPECT_EQ(result.revision, GetParam() < 4 ? 0 : 1);
  EXPECT_EQ(result.splits.size(), 2U);
  const TrialResult& trial = result.methods.at(0).trials.at(1);
  EXPECT_EQ(trial.outcomes.at(0).scores.size(), 2U);
  const PatternSpace& space = trial.learned.grid.value().space;
  EXPECT_EQ(space.thresholds.size(), space.neighbourhood.candidates().size());
}

class FormatWithVolumes : public LaterFormat {};

INSTANTIATE_TEST_SUITE_P(Released, FormatWithVolumes, ::testing::Values(5, 6), ::testing::PrintToStringParamName());

TEST_P(FormatWithVolumes, TheStoredRegressorVolumeModelsAndStudyAreAsTheyWere) {
  const nlohmann::json answers = storedAnswers();
  const auto answerOf = [](const std::string& model, const std::filesystem::path& probe) {
    return predictAll(readModelFile(stored(model)).model, listFiles({probe}, false)).predictions.at(0);
  };
  const auto near = [](double error, const std::vector<double>& stored) {
    return ::testing::Pointwise(::testing::DoubleNear(error), stored);
  };
  const Estimate number = answerOf("regressor.lbpm", fixture("probe.png")).estimate;
  EXPECT_THAT((std::vector{number.value, number.interval.low, number.interval.high}),
              near(1e-2, answers.at("regressor")));
  EXPECT_THAT(answerOf("volume-classifier.lbpm", stored("probe.tif")).scores,
              near(1e-3, answers.at("volumes").at("scores")));
  EXPECT_THAT(areaShares(answerOf("volume-segmenter.lbpm", stored("probe.tif")).areas),
              near(1e-2, areaShares(answers.at("volumes").at("areas").get<std::vector<std::int64_t>>())));

  const Project project = loadProject(stored("project.lbpw"));
  EXPECT_EQ(project.datasets.size(), 2U);
  EXPECT_EQ(project.studies.at(0).experiments.at(0), project.results.at(0).experiment);
}

}  // namespace
}  // namespace lbpw::testing
