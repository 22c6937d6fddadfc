#include "tests/app/shell.hpp"
#include "tests/support/task_scenes.hpp"

namespace lbpw::testing {

TEST_F(Lbpw, AColumnOfNumbersIsDescribedEvaluatedAndReported) {
  writeTaskScenes(TaskKind::Regress, folder_.path() / "parts", 9);
  const std::string data = "parts/lengths.csv --target length --group-pattern '(part\\d+)'";
  const Json facts = json("lbpw info " + data);
  EXPECT_EQ(facts["task"], "regress");
  EXPECT_EQ(facts["target"]["median"], 3);
  EXPECT_EQ(facts["target"]["groups"], 9);

  const Json judged = json("lbpw evaluate " + data + " --method mcmi:bits=4,glcm --folds 3 --predictions p.csv " +
                           "--report r.html --figures out --figure-format svg");
  EXPECT_EQ(judged["units"], 9);
  EXPECT_THAT(judged["comparisons"], SizeIs(1));
  const Json& method = judged["methods"][0];
  EXPECT_LT(method["mae"], judged["baseline_mae"].get<double>() / 2);
  EXPECT_LE(method["mae"], method["rmse"]);
  EXPECT_LT(method["r2_interval"][0], method["r2"]);
  EXPECT_THAT(contents("p.csv"), HasSubstr("path,label,predicted,low,high\n"));
  EXPECT_THAT(contents("r.html"), AllOf(HasSubstr("Predicted against true"), HasSubstr("--task regress")));
  EXPECT_THAT(succeed("ls out"), AllOf(HasSubstr("predicted-glcm.svg"), HasSubstr("intervals-glcm.svg")));
  EXPECT_THAT(refusal("lbpw evaluate " + data + " --method lbp --classifier knn"), HasSubstr("kernel ridge"));
}

TEST_F(Lbpw, ARegressorAnswersFilesAndLinesWithAValueAndItsInterval) {
  succeed("lbpw sample grains --task regress");
  EXPECT_EQ(json("lbpw train grains --method glcm --exclude 001 -o m.lbpm")["target"], "grain size (px)");
  const Json answer = json("lbpw predict m.lbpm grains/images/001.png")["predictions"][0];
  const double truth = std::stod(succeed("grep 001 grains/sizes.csv | cut -d, -f2"));
  EXPECT_NEAR(answer["value"], truth, 0.2 * truth);
  EXPECT_LT(answer["interval"][0], answer["value"]);
  EXPECT_GT(answer["interval"][1], answer["value"]);
  EXPECT_EQ(Json::parse(succeed("echo grains/images/001.png | lbpw predict m.lbpm -"))["value"], answer["value"]);
  succeed("lbpw predict m.lbpm grains/images/001.png -o p.csv");
  EXPECT_THAT(contents("p.csv"), HasSubstr("path,value,low,high,familiar,skipped\n"));
}

}  // namespace lbpw::testing
