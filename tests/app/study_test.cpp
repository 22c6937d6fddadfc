#include "tests/app/shell.hpp"

namespace lbpw::testing {

constexpr const char* kTwoDatasets = "cp -r data less; rm -r less/c less/[ab]/0.png";

TEST_F(Lbpw, AStudyHasEachDatasetAsASingleRunGivesItAndTheirRanks) {
  succeed(kTwoDatasets);
  const std::string flags = " --method mcmi:bits=1,lbp --folds 2 --repeats 2";
  const Json study = json("lbpw evaluate data less --splits s.csv" + flags);
  ASSERT_THAT(study["datasets"], SizeIs(2));
  Json second = study["datasets"][1];
  EXPECT_EQ(second["name"], "less");
  EXPECT_EQ(second["splits"], "s-less.csv");
  second.erase("name");
  second.erase("splits");
  EXPECT_EQ(second, json("lbpw evaluate less" + flags));
  EXPECT_THAT(second["methods"][0]["trial_accuracies"], SizeIs(4));
  EXPECT_EQ(study["ranks"][1]["method"], "lbp");
  EXPECT_EQ(study["ranks"][0]["mean_rank"].get<double>() + study["ranks"][1]["mean_rank"].get<double>(), 3);
  EXPECT_THAT(refusal("lbpw evaluate data ./data/"), HasSubstr("twice"));
  EXPECT_THAT(refusal("lbpw evaluate data less --test data"), HasSubstr("--test is for one dataset"));
}

TEST_F(Lbpw, RunRebuildsAProjectsFiguresAndMeasuresAgainWhatHasChanged) {
  succeed(kTwoDatasets);
  const std::string drawing = " --figure-format svg --figures ";
  const Json made = json(
      "lbpw evaluate data less --method mcmi --ablate classifier=knn --folds 2 --sweep bits=2,4 "
      "--sweep layout=whole,2x2 --cross --timings --project p.lbpw" +
      drawing + "first");
  const std::string saved = contents("p.lbpw");
  const Json again = json("lbpw run p.lbpw --timings" + drawing + "second");
  EXPECT_EQ(again["datasets"][1]["methods"], made["datasets"][1]["methods"]);
  EXPECT_EQ(again["datasets"][1]["sweeps"], made["datasets"][1]["sweeps"]);
  EXPECT_THAT(succeed("diff -r first second; ls second"),
              AllOf(HasSubstr("critical-difference.svg"), HasSubstr("study-table.tex"), HasSubstr("run-2-ablation.svg"),
                    HasSubstr("run-1-sweep-bits-layout.svg")));

  const Finished changed = run("rm less/a/1.png; lbpw run p.lbpw --json");
  EXPECT_THAT(changed.err, AllOf(HasSubstr("Run 2 was measured again"), Not(HasSubstr("Run 1"))));
  EXPECT_EQ(Json::parse(changed.out)["datasets"][1]["samples"], 13);
  EXPECT_EQ(contents("p.lbpw"), saved);
  EXPECT_THAT(refusal("rm -r less; lbpw run p.lbpw"), HasSubstr("--stored"));
  EXPECT_EQ(json("lbpw run p.lbpw --stored")["ranks"], made["ranks"]);
  EXPECT_THAT(refusal("lbpw run p.lbpw --stored --report p.lbpw --overwrite"), HasSubstr("overwrite"));
}

TEST_F(Lbpw, AStudyThatFailsGoesOnWithoutAProject) {
  const std::string study = "XDG_CACHE_HOME=$PWD/cache lbpw evaluate data few --method lbp --folds 4";
  EXPECT_THAT(refusal("mkdir -p few/{a,b}; cp data/a/0.png few/a; cp data/b/0.png few/b; " + study),
              HasSubstr("few: "));
  EXPECT_THAT(run("cp -r data/{a,b} few; " + study).err, HasSubstr("going on"));
  EXPECT_EQ(succeed("find cache -name '*.lbpw'"), "");
}

TEST_F(Lbpw, TrainSaysWhatTuningChose) {
  const Json trained = json("lbpw train data --method lbp --tune classifier.gamma=1e6,2 -o m.lbpm");
  EXPECT_EQ(trained["tuned"]["classifier.gamma"], 2);
}

}  // namespace lbpw::testing
