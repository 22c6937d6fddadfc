#include <fmt/format.h>

#include <numeric>

#include "core/base/random.hpp"
#include "core/evaluation/preset.hpp"
#include "core/tasks/settings_json.hpp"
#include "tests/app/shell.hpp"
#include "ui/figures/export/command.hpp"

namespace lbpw::testing {
namespace {

int testedIn(const Json& method) {
  int tested = 0;
  for (const std::vector<int> row : method["confusion"]) tested += std::reduce(row.begin(), row.end());
  return tested;
}

Protocol drawnProtocol(Random& random, int kind, Protocol protocol) {
  protocol.kind = Protocol::Kind(kind);
  protocol.rank = 1 + int(random.below(3));
  if (protocol.kind == Protocol::Kind::Folds || protocol.kind == Protocol::Kind::Automatic) {
    protocol.folds = 4 + int(random.below(2));
  }
  if (protocol.kind == Protocol::Kind::RepeatedFolds) protocol.repeats = 1 + int(random.below(2));
  if (protocol.kind != Protocol::Kind::Repeats) return protocol;
  protocol.repeats = 1 + int(random.below(9));
  protocol.testPerClass = random.below(2) == 0 ? std::nullopt : std::optional(3);
  protocol.trainPerClass = random.below(2) == 0 ? std::nullopt : std::optional(4);
  if (!protocol.trainPerClass) protocol.trainShare = 0.1 + random.uniform() / 2;
  return protocol;
}

Experiment drawnExperiment(int number, const DataSource& data) {
  Random random(number);
  const auto maybe = [&] { return random.below(2) == 0; };
  const std::array presets = {"8-event", "hkpu-nir", "kth-tips-2a", "outex"};
  Experiment experiment = number < 6 ? defaultExperiment(MediaKind::Image, data)
                                     : experimentFrom(findPreset(presets.at(random.below(4))), data, false);
  if (maybe()) experiment.data = {data.path, "data", "^(.)", "it's a map.csv"};
  if (maybe()) experiment.methods = {MethodSpec::parse("mcmi:bits=6:layout=2x2"), {"lbp"}};
  if (maybe()) experiment.shared = {{"threshold", "2.5"}, {"coding", "ternary"}};
  if (maybe())
    experiment.preprocessing = maybe() ? Preprocessing{.shortestSide = 30, .tanTriggs = true} : Preprocessing{};
  if (maybe()) experiment.classifier = {ClassifierKind::LinearSvm, 3, std::nullopt, 0.1, random.uniform(), true};
  if (maybe()) experiment.sweeps = {Sweep::parse("rotation=-5,0.1"), Sweep::parse("bits=4")};
  experiment.cross = experiment.sweeps.size() == 2 && maybe();
  if (maybe()) experiment.tunings = {Sweep::parse("classifier.pca=none,5")};
  if (experiment.methods.size() > 1 && maybe()) experiment.reference = experiment.methods.back();
  if (maybe()) experiment.seed = random.next();
  experiment.protocol = drawnProtocol(random, number % 7, experiment.protocol);
  return experiment;
}

}  // namespace

TEST_F(Lbpw, EvaluateReportsMethodsInTheOrderGiven) {
  const Json result = json("lbpw evaluate data --method lbp,mcmi:bits=6 --folds 4");
  EXPECT_THAT(result["classes"], ElementsAre("a", "b", "c"));
  ASSERT_THAT(result["methods"], SizeIs(2));
  EXPECT_EQ(result["methods"][0]["name"], "lbp");
  EXPECT_EQ(result["methods"][1]["name"], "mcmi:bits=6");
  for (const Json& method : result["methods"]) {
    const std::vector<double> trials = method["trial_accuracies"];
    ASSERT_THAT(trials, SizeIs(4));
    EXPECT_NEAR(method["accuracy"], std::reduce(trials.begin(), trials.end()) / 4, 1e-12);
    EXPECT_EQ(testedIn(method), 24);
  }
}

TEST_F(Lbpw, FlagsOverrideThePreset) {
  const Json result = json(
      "lbpw evaluate data --preset 8-event --resize none --method mcmi --train-per-class 4 --test-per-class 2 "
      "--repeats 3 --timings");
  EXPECT_EQ(testedIn(result["methods"][0]), 3 * 3 * 2);
  EXPECT_EQ(result["settings"]["shared"]["layout"], "pyramid");
  EXPECT_GT(result["methods"][0]["train_seconds"], 0);
  EXPECT_THAT(result["published"], IsEmpty());
}

TEST_F(Lbpw, ADatasetsOwnSplitIsUsedUnlessAFlagSaysOtherwise) {
  succeed("for c in a b c; do mkdir -p pair/test/$c; mv data/$c/[01].png pair/test/$c; done; mv data pair/train");
  EXPECT_EQ(testedIn(json("lbpw evaluate pair --preset land-use --method lbp")["methods"][0]), 6);
  EXPECT_EQ(testedIn(json("lbpw evaluate pair/train --test pair/test --method lbp")["methods"][0]), 6);
  EXPECT_EQ(testedIn(json("lbpw evaluate pair --method lbp --folds 2")["methods"][0]), 24);
}

TEST_F(Lbpw, JsonDependsOnTheSeedAndNotOnTheThreads) {
  for (const std::string command : {"lbpw evaluate data --preset land-use --method mcmi,random --folds 2 --json",
                                    "lbpw mi-study data --trials 5 --json", "lbpw learn data --intervals --json"}) {
    const std::string alone = succeed(command + " --seed 5 --threads 1");
    EXPECT_EQ(succeed(command + " --seed 5 --threads 4"), alone);
    EXPECT_NE(succeed(command + " --seed 6"), alone);
  }
}

TEST_F(Lbpw, EvaluatePrintsTablesAndWritesFiguresAndAReport) {
  EXPECT_THAT(succeed("lbpw evaluate data --folds 2 --rank 2 --per-class --sweep bits=2,4 --figures out --feature-map "
                      "--figure-format pdf,png --dpi 72 --report out/report.html"),
              AllOf(HasSubstr("95% interval"), HasSubstr("Rank 2"), HasSubstr("MmCMI recall")));
  EXPECT_THAT(succeed("head -qc4 out/*.pdf out/*.png"), AllOf(HasSubstr("%PDF"), HasSubstr("PNG")));
  EXPECT_THAT(succeed("ls out"), AllOf(HasSubstr("roc.pdf"), HasSubstr("feature-map-mmcmi.pdf")));
  EXPECT_THAT(contents("out/report.html"), HasSubstr("lbpw evaluate data"));
}

TEST_F(Lbpw, TheReportHasTheFiguresThatAreAskedFor) {
  const std::string command = "lbpw evaluate data --folds 2 --method mcmi,mmcmi --report r.html --report-figures ";
  EXPECT_THAT(succeed(command + "time,sweep"), HasSubstr("no figure 'sweep'"));
  EXPECT_EQ(succeed("grep -c '<img' r.html"), "1\n");
  EXPECT_THAT(refusal(command + "acuracy"), HasSubstr("no figure is called 'acuracy'"));
}

TEST_F(Lbpw, WrongFlagsAreRefusedByName) {
  for (const auto& [flags, cause] : std::map<std::string, std::string>{
           {"--folds 3 --train-share 0.5", "--folds and --train-share contradict"},
           {"--test data --folds 3", "--test and --folds contradict"},
           {"--protocol halves --repeats 3", "--protocol halves and --repeats contradict"},
           {"--tan-triggs --no-tan-triggs", "contradict"},
           {"--bits 4 --set bits=5", "twice"},
           {"--folds 2 --folds 3", "--folds"},
           {"--folds 1", "--folds must be at least 2"},
           {"--cost 1,5", "--cost takes a number"},
           {"--set colours=3", "colours"},
           {"--method mcmi:bits=99", "bits"},
           {"--preset nothing", "land-use"},
           {"--figures out --figure-format gif", "gif"},
           {"--seed -1", "--seed"},
           {"--fold 3", "--fold"}}) {
    EXPECT_THAT(refusal("lbpw evaluate data " + flags), HasSubstr(cause));
  }
}

TEST_F(Lbpw, AFlagThatChangesNothingIsPointedOut) {
  EXPECT_THAT(run("lbpw evaluate data --set hidden=4 --neighbours 3 --dry-run").err,
              AllOf(HasSubstr("hidden=4 changes none"), HasSubstr("ignores the number of neighbours")));
}

TEST_F(Lbpw, AClassifierForAutoAndAnImpossibleSweepAreRefusedBeforeAnyWork) {
  EXPECT_THAT(refusal("lbpw train data --classifier knn -o model.lbpm"), HasSubstr("chooses its own classifier"));
  EXPECT_THAT(refusal("lbpw evaluate data --sweep blur=200 --dry-run"), HasSubstr("between 0 and 100"));
}

TEST_F(Lbpw, AnOutsideMethodOnTheExportedSplitsStandsInTheSameTable) {
  succeed("lbpw evaluate data --method lbp --folds 2 --splits splits.csv --predictions lbp.csv");
  EXPECT_EQ(succeed("wc -l < splits.csv; wc -l < lbp.csv"), "49\n25\n");
  succeed("(echo trial,path,predicted; grep ,test, splits.csv | cut -d, -f1,2 | sed 's/$/,a/') > always.csv");
  const Json result = json("lbpw evaluate data --method lbp --folds 2 --import always.csv");
  EXPECT_EQ(result["methods"][1]["name"], "always");
  EXPECT_EQ(result["methods"][1]["accuracy"], result["majority_baseline"]);
  EXPECT_THAT(result["comparisons"], SizeIs(1));
  EXPECT_THAT(refusal("lbpw evaluate data --folds 2 --seed 2 --import always.csv"), HasSubstr("not a test sample"));
  refusal("lbpw evaluate data --folds 2 --import always.csv --predictions ./always.csv");
  EXPECT_THAT(refusal("lbpw evaluate data --splits a.csv --predictions ./a.csv"), HasSubstr("a file each"));
}

TEST_F(Lbpw, ASavedModelIsScoredOnlyOnSamplesThatItHasNotSeen) {
  succeed("cp -r data all; rm data/*/[01].png");
  train();
  const Json result = json("lbpw evaluate all --model model.lbpm");
  EXPECT_EQ(testedIn(result["methods"][0]), 6);
  int right = 0;
  const Json predicted = json("lbpw predict model.lbpm all/*/[01].png");
  for (const Json& one : predicted["predictions"])
    right += one["path"].get<std::string>().substr(4, 1) == one["label"].get<std::string>() ? 1 : 0;
  EXPECT_EQ(result["methods"][0]["accuracy"], right / 6.0);
  EXPECT_THAT(refusal("lbpw evaluate data --model model.lbpm"), HasSubstr("trained on every sample"));
  EXPECT_THAT(refusal("lbpw evaluate all --model model.lbpm --folds 3"), HasSubstr("contradict"));
}

TEST_F(Lbpw, TheCommandForAnExperimentGivesThatExperiment) {
  const std::string name = "it's $HOME & `more`";
  std::filesystem::copy(folder_.path() / "data", folder_.path() / name, std::filesystem::copy_options::recursive);
  folder_.write("it's a map.csv", "0,1\n");
  for (int number = 0; number < 12; ++number) {
    const Experiment experiment = drawnExperiment(number, {name});
    EXPECT_EQ(json(commandFor(experiment) + " --dry-run")["settings"].dump(), Json(experiment).dump())
        << commandFor(experiment);
  }
}

}  // namespace lbpw::testing
