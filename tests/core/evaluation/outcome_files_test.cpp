#include "core/evaluation/outcome_files.hpp"

#include <nlohmann/json.hpp>

#include "core/evaluation/runner.hpp"
#include "core/store/result_json.hpp"
#include "tests/support/plain_patterns.hpp"
#include "tests/support/scratch.hpp"

namespace lbpw::testing {
namespace {

/// Two trials, each testing one sample of each class.
ExperimentResult plannedOnFour() {
  return {.dataset = {{"1", "=b"}, {{"d/1/x.png", 0}, {"d/1/y.png", 0}, {"d/b/x.png", 1}, {"d/b/z.png", 1}}},
          .splits = {{{1, 3}, {0, 2}}, {{0, 2}, {1, 3}}}};
}

std::vector<MethodResult> imported(const std::string& text) {
  const ScratchFolder folder;
  ExperimentResult result = plannedOnFour();
  addMethods(readOutsideMethods(folder.write("net.csv", text), result), result);
  return result.methods;
}

TEST(OutcomeFiles, OutcomesComeBackWholeFromCsvAndFromAProject) {
  const ScratchFolder folder;
  ExperimentResult result = runExperiment({.methods = {{"lbp"}}, .protocol = {.kind = Protocol::Kind::Repeats}},
                                          streakedCorpus({7, 7}, 6, 1));
  folder.write("outcomes.csv", outcomesCsv(result));
  EXPECT_THAT(contentsOf(folder.file("outcomes.csv")),
              ::testing::StartsWith("method,trial,path,label,predicted,confidence,score_noise,"));
  addMethods(readOutsideMethods(folder.file("outcomes.csv"), result), result);
  result.name = "First";
  const auto restored = nlohmann::json(result).get<ExperimentResult>();
  ASSERT_EQ(restored.methods.size(), 2);
  EXPECT_EQ(restored.methods[1].title, "lbp (imported)");
  EXPECT_TRUE(restored.methods[1].outside && restored.name == "First" && restored.splits == result.splits);
  EXPECT_EQ(restored.methods[1].interval, result.methods[0].interval);
  for (int trial = 0; trial < 5; ++trial)
    EXPECT_EQ(restored.methods[1].trials[trial].outcomes, result.methods[0].trials[trial].outcomes);
}

TEST(Rank, FollowsTheScoresAndGivesTiedClassesEachPlaceOnce) {
  const std::vector<float> scores{0.1F, 0.5F, 0.1F, 0.2F, 0.1F};
  std::vector<int> ranks(5);
  for (int truth = 0; truth < 5; ++truth) ranks[truth] = rankAmong(scores, 1, truth, 5);
  EXPECT_THAT(ranks, ::testing::ElementsAre(3, 1, 4, 2, 5));
  EXPECT_EQ(rankAmong({}, 1, 0, 5), 5);
}

TEST(OutcomeFiles, AreReadAsSpreadsheetsAndOtherMachinesWriteThem) {
  const std::vector<MethodResult> methods = imported(
      "My results\r\n;Predicted;PATH;score_1;score_=b\r\n0;1,0;C:\\sets\\1\\x.png;2,0;0\r\n1;'=b;y.png;0;1\r\n"
      "2;=B;/home/d/b/x.png;-1;3\r\n3;=b;./z.png;0;0\r\n");
  ASSERT_EQ(methods.size(), 1);
  EXPECT_EQ(methods[0].title, "net");
  EXPECT_EQ(methods[0].trialValues.at(0), 1);
  EXPECT_EQ(methods[0].trialValues.at(1), 0.5);
  EXPECT_NEAR(methods[0].trials[0].outcomes[0].scores.at(0), 1 / (1 + std::exp(-2)), 1e-6);
}

TEST(OutcomeFiles, PredictionsOnOtherSplitsAreRefusedWithTheCause) {
  for (const auto& [text, cause] :
       std::map<std::string, std::string>{{"trial,path,predicted\n0,y.png,1", "line 2: the trials count from 1 to 2"},
                                          {"trial,path,predicted\n1,y.png,1", "not a test sample of trial 1"},
                                          {"path,predicted\nx.png,1", "may be d/1/x.png or d/b/x.png"},
                                          {"path,predicted\nw.png,1", "not a sample of this dataset"},
                                          {"path,predicted\ny.png,1\ny.png,1", "line 3: y.png is predicted twice"},
                                          {"path,predicted\ny.png,0", "none of the classes"},
                                          {"path,predicted\ny.png,1", "no prediction for 2 test samples of trial 1"},
                                          {"path,label,predicted\ny.png,=b,1", "is of class '1' here"},
                                          {"path,predicted,score_1\ny.png,1,1", "no column score_=b"},
                                          {"file,guess\ny.png,1", "it has 'file'"},
                                          {"path,predicted", "holds no predictions"}}) {
    EXPECT_THAT([&text = text] { imported(text); }, refusesWith(cause));
  }
}

}  // namespace
}  // namespace lbpw::testing
