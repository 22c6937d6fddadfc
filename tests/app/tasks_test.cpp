#include "tests/app/shell.hpp"
#include "tests/support/task_scenes.hpp"

namespace lbpw::testing {
namespace {

class LbpwOnTask : public Lbpw, public ::testing::WithParamInterface<TaskKind> {
 protected:
  LbpwOnTask() { writeTaskScenes(GetParam(), folder_.path() / "parts", 9); }
};

INSTANTIATE_TEST_SUITE_P(Every, LbpwOnTask, ::testing::Values(TaskKind::Classify, TaskKind::Segment, TaskKind::Inspect),
                         [](const auto& info) { return nameOf(info.param); });

TEST_P(LbpwOnTask, InfoAndEvaluateKnowGroupsAndWriteSplitsFiguresAndAReport) {
  const std::string data = "parts --group-pattern '(part\\d+)'";
  const Json facts = json("lbpw info " + data);
  EXPECT_EQ(facts["task"], nameOf(GetParam()));
  EXPECT_EQ(facts["samples"], 18);
  EXPECT_EQ(facts["classes"][0]["groups"], GetParam() == TaskKind::Segment ? 9 : 6);

  const std::string command = "lbpw evaluate " + data + " --method mcmi:bits=4,mmcmi:bits=2 --folds 2 --splits s.csv " +
                              "--predictions p.csv --report r.html --figures figures --figure-format svg";
  const Json judged = json(command);
  EXPECT_EQ(judged["units"], 9);
  EXPECT_THAT(judged["comparisons"], SizeIs(1));
  const char* metric = std::array{"accuracy", "mean_iou", "image_auroc"}.at(int(GetParam()));
  EXPECT_GT(judged["methods"][0][metric], 0.7);
  EXPECT_DOUBLE_EQ(judged["comparisons"][0]["difference"],
                   judged["methods"][0][metric].get<double>() - judged["methods"][1][metric].get<double>());
  EXPECT_EQ(std::ranges::count(contents("s.csv"), '\n'), 1 + 2 * 18);
  EXPECT_EQ(std::ranges::count(contents("p.csv"), '\n'), 1 + 2 * 18);
  EXPECT_THAT(contents("r.html"), AllOf(HasSubstr("Significance tests"), HasSubstr("<img alt=")));
  EXPECT_THAT(contents("figures/summary.tex"), HasSubstr("MCMI"));

  // Each file that the user has since changed stops the run before any work, and so before the splits are written.
  succeed("rm s.csv");
  for (const std::string file : judged["figures"]) {
    if (!file.ends_with(".svg")) continue;
    succeed("echo mine >> '" + file + "'");
    EXPECT_THAT(refusal(command + " --dry-run"), HasSubstr(file));
    succeed("rm '" + file + "'");
  }
}

TEST_P(LbpwOnTask, PredictAnswersEachLineAndReplacesOnlyItsOwnOutput) {
  succeed("lbpw train parts --method mcmi:bits=4 --exclude 'part[3-8]' -o m.lbpm");
  const std::string image = GetParam() == TaskKind::Classify  ? "parts/across/part3_a.png"
                            : GetParam() == TaskKind::Segment ? "parts/images/part3_a.png"
                                                              : "parts/good/part3_a.png";
  const std::string lines = succeed("printf '%s\\n' " + image + " absent.png | lbpw predict m.lbpm -");
  Json first = Json::parse(lines.substr(0, lines.find('\n')));
  first.erase("drift");
  first.erase("warnings");
  EXPECT_EQ(first, json("lbpw predict m.lbpm " + image)["predictions"][0]);
  EXPECT_TRUE(Json::parse(lines.substr(lines.find('\n'))).contains("error"));

  const std::string predict = "lbpw predict m.lbpm " + image + " -o ";
  succeed(predict + "out.csv && " + predict + "out.csv");
  folder_.write("mine.csv", "precious");
  EXPECT_THAT(refusal(predict + "mine.csv"), HasSubstr("--overwrite"));
  EXPECT_EQ(contents("mine.csv"), "precious");
  succeed(predict + "mine.csv --overwrite");
  folder_.write("parts/classes.csv", "7,disc\n");
  for (const std::string& input : {std::string("m.lbpm"), std::string("parts/classes.csv"), image})
    EXPECT_THAT(refusal(predict + input + " --overwrite"), HasSubstr("overwrite"));
}

TEST_F(Lbpw, MapsBesideTheMasksAreNotTakenForThem) {
  writeTaskScenes(TaskKind::Segment, folder_.path() / "parts", 2);
  succeed("cd parts/masks && for mask in *.png; do mv $mask ${mask%.png}_mask.png; done");
  const std::string evaluate = "lbpw evaluate parts --method filters --folds 2";
  const Json before = json(evaluate)["methods"];
  succeed("lbpw train parts --method filters -o m.lbpm && lbpw predict m.lbpm parts/images --maps parts/masks");
  EXPECT_EQ(json(evaluate)["methods"], before);
  EXPECT_LT(before[0]["accuracy"], 1);
}

}  // namespace
}  // namespace lbpw::testing
