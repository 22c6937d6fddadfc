#include <numeric>

#include "tests/app/shell.hpp"

namespace lbpw::testing {

TEST_F(Lbpw, InfoCountsClassesAndListsSkippedFilesOnBothStreams) {
  folder_.write("data/b/broken\xff.png", "not a picture");
  const Finished info = run("lbpw info data --json");
  const Json found = Json::parse(info.out);
  EXPECT_EQ(found["samples"], 24);
  EXPECT_EQ(found["classes"][1], (Json{{"name", "b"}, {"samples", 8}}));
  ASSERT_THAT(found["skipped"], SizeIs(1));
  EXPECT_THAT(found["skipped"][0]["path"].get<std::string>(), HasSubstr("data/b/broken"));
  EXPECT_THAT(found["skipped"][0]["reason"].get<std::string>(), Not(IsEmpty()));
  EXPECT_THAT(info.err, HasSubstr("data/b/broken"));
}

TEST_F(Lbpw, ANameCannotSendEscapeCodesToTheTerminal) {
  folder_.write("data/a/\033[2J.png", "");
  const Finished info = run("lbpw info data");
  EXPECT_THAT(info.out + info.err, AllOf(HasSubstr("?[2J.png"), Not(HasSubstr("\033"))));
}

TEST_F(Lbpw, LearnGivesEightNeighboursWhoseGainsSumToTheApproximation) {
  const Json structures = json("lbpw learn data --intervals --among-random 10 --bit-worth")["structures"];
  ASSERT_THAT(structures, SizeIs(1));
  const Json& structure = structures[0];
  EXPECT_THAT(structure["neighbours"], AllOf(SizeIs(8), ::testing::Each(SizeIs(2))));
  const std::vector<double> gains = structure["gains"];
  EXPECT_NEAR(std::reduce(gains.begin(), gains.end()), structure["approximate_mi"], 1e-12);
  EXPECT_GT(structure["true_mi"], gains.front());
  EXPECT_LT(structure["interval"][0], structure["interval"][1]);
  EXPECT_THAT(structure["random"]["true_mi"], SizeIs(10));
  ASSERT_THAT(structure["bit_worth"], SizeIs(8));
  for (const Json& bit : structure["bit_worth"])
    EXPECT_THAT(double(bit["information_lost"]), AllOf(::testing::Gt(0), ::testing::Lt(double(structure["true_mi"]))));
}

TEST_F(Lbpw, LearnGivesAStructureForEachPatchAndWarnsOfBias) {
  const Finished learned = run("lbpw learn data --layout pyramid --selector cife --json");
  EXPECT_THAT(Json::parse(learned.out)["structures"], SizeIs(31));
  EXPECT_THAT(learned.err, HasSubstr("bias"));
}

TEST_F(Lbpw, LearnTakesNeighboursInTimeFromClips) {
  succeed("lbpw sample clips --classes 2 --per-class 3 --size 12x12x6");
  EXPECT_THAT(json("lbpw learn clips --bits 4")["structures"][0]["neighbours"],
              AllOf(SizeIs(4), ::testing::Each(SizeIs(3))));
  EXPECT_THAT(refusal("lbpw learn data --neighbourhood 3x3x3"), HasSubstr("needs clips"));
  EXPECT_THAT(refusal("lbpw evaluate clips --preset land-use"), HasSubstr("is for images"));
}

TEST_F(Lbpw, TheStudyReportsEveryTrialAndDrawsWithoutADisplay) {
  const Json study = json("lbpw mi-study data --bits 4 --trials 6 --figures out --figure-format svg");
  ASSERT_THAT(study["trials"], SizeIs(6));
  EXPECT_THAT(study["trials"][0]["neighbours"], SizeIs(4));
  for (const char* key : {"true", "mcmi", "mmcmi"}) EXPECT_GT(study["trials"][0].at(key), 0);
  for (const char* key : {"mcmi", "mmcmi"}) EXPECT_LE(std::abs(study["correlation"].at(key).get<double>()), 1);
  EXPECT_GT(study["positive_interaction_share"], 0);
  EXPECT_THAT(succeed("cat out/*.svg"), HasSubstr("MmCMI"));
}

TEST_F(Lbpw, TheStudySetsInformationAgainstAccuracyOnOnePatch) {
  const std::string study = "lbpw mi-study data --bits 3 --trials 6 --layout 1x2 --accuracy --patch ";
  const Json tested = json(study + "2 --figures out --figure-format svg")["accuracy"];
  EXPECT_THAT(tested["structures"], SizeIs(6 + 3));
  EXPECT_THAT(tested["rank_correlation"], SizeIs(4));
  EXPECT_NE(tested["structures"], json(study + "1")["accuracy"]["structures"]);
  EXPECT_THAT(succeed("cat out/information-accuracy.svg"), HasSubstr("row 1, column 2"));
}

TEST_F(Lbpw, TheHelpNamesEverySubcommandMethodAndPreset) {
  const std::string help = succeed("lbpw --help; lbpw methods; lbpw presets");
  for (const char* name :
       {"info",     "learn",   "mi-study", "evaluate", "train",   "predict",  "features", "max-relevance", "mrmr",
        "cife",     "mjmi",    "joint",    "centrist", "lqp",     "wld",      "lbp-top",  "vlbp",          "lbp-riu2",
        "lbp-hf",   "dlbp",    "olbp",     "clbp",     "rbm-lbp", "land-use", "8-event",  "kth-tips-2a",   "hkpu-nir",
        "dyntex++", "ucla-50", "ucla-9",   "ucla-sir", "curet",   "outex"}) {
    EXPECT_THAT(help, HasSubstr(name + std::string(" ")));
  }
  EXPECT_THAT(succeed("lbpw methods rbm-lbp"), HasSubstr("hidden="));
}

}  // namespace lbpw::testing
