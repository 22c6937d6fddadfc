#include "core/evaluation/study.hpp"

#include <gmock/gmock.h>

#include "core/base/lists.hpp"
#include "core/evaluation/significance.hpp"
#include "core/evaluation/trial_keys.hpp"
#include "core/features/grid_descriptor.hpp"
#include "core/store/project_run.hpp"
#include "core/tasks/sweeps.hpp"
#include "core/tasks/tuning.hpp"
#include "tests/support/plain_patterns.hpp"
#include "tests/support/task_scenes.hpp"

namespace lbpw {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Pointwise;

Experiment foldsOf(const std::vector<std::string>& methods, int folds = 3) {
  return {.methods = mapped(methods, MethodSpec::parse), .protocol = {.kind = Protocol::Kind::Folds, .folds = folds}};
}

/// Each point of the first sweep against a run that has those values and no sweep.
void expectPointsToEqualSingleRuns(const Experiment& experiment, const Corpus& corpus) {
  const SweepResult swept = runExperiment(experiment, corpus).sweeps.at(0);
  const std::vector<ParameterValues> grid = gridOf(sweptAxes(experiment).front());
  for (std::size_t point = 0; point < grid.size(); ++point) {
    const Experiment single = aloneWith(experiment, experiment.methods.front(), grid[point]);
    const SweepPoint& measured = swept.curves.at(0).points.at(point);
    if (!reasonAgainst(single, corpus.kind()).empty()) {
      EXPECT_FALSE(measured.score);
      continue;
    }
    const Measurement alone = runExperiment(single, corpus).methods.at(0).measurements.front();
    EXPECT_EQ(measured.score, alone.value) << textOfValues(grid[point]);
    EXPECT_EQ(measured.interval, alone.interval) << textOfValues(grid[point]);
  }
}

TEST(Sweeps, EveryCellOfACrossEqualsItsSingleRun) {
  const Corpus corpus = testing::streakedCorpus({9, 9}, 8, 1);
  for (const auto& [method, first, second] : {std::tuple("mcmi:layout=2x2", "bits=1,3,6", "classifier.cost=0.1,32"),
                                              {"random", "bits=2,9", "neighbourhood=3x3,5x5"},
                                              {"lbp", "classifier=knn,ridge", "layout=whole,2x2"}}) {
    Experiment experiment = foldsOf({method});
    experiment.sweeps = {Sweep::parse(first), Sweep::parse(second)};
    experiment.cross = true;
    expectPointsToEqualSingleRuns(experiment, corpus);
  }
}

TEST(Sweeps, ShorterCodesAreSummedExactlyOrNotAtAll) {
  Random random(1);
  Picture picture = testing::streakedNoise({61, 47}, 0, random);
  for (const char* text : {"mcmi:layout=pyramid:statistics=yes", "mcmi:layout=2x2:coding=ternary:shared=yes"}) {
    const Arguments arguments = resolve(MethodSpec::parse(text), {}, MediaKind::Image).arguments;
    StructureSet longer{patternSpaceOf(arguments)};
    StructureSet shorter = longer;
    for (int index = 0; index < longer.space.structureCount(); ++index) {
      longer.structures.push_back(randomStructure(longer.space.neighbourhood, 10, index));
      shorter.structures.push_back(randomStructure(longer.space.neighbourhood, 4, index));
    }
    const auto featuresOf = [&](const StructureSet& set) {
      return gridDescriptor(arguments, set)->describe(Media(picture), {});
    };
    picture.mask = cv::Mat();
    EXPECT_EQ(withShorterCodes(featuresOf(longer), picture.shape(), longer, shorter), featuresOf(shorter));
    picture.mask = testing::discMask({61, 47}) * 255;
    EXPECT_FALSE(withShorterCodes(featuresOf(longer), picture.shape(), longer, shorter));
    picture.mask = cv::Mat();
    std::ranges::reverse(shorter.structures.back());
    EXPECT_FALSE(withShorterCodes(featuresOf(longer), picture.shape(), longer, shorter));
  }
}

TEST(Sweeps, MistakesAreRefusedByName) {
  const auto checking = [](const std::vector<std::string>& sweeps, const std::vector<std::string>& tunings) {
    Experiment experiment = foldsOf({"mcmi:layout=2x2"});
    experiment.sweeps = mapped(sweeps, Sweep::parse);
    experiment.tunings = mapped(tunings, Sweep::parse);
    experiment.cross = sweeps.size() > 1;
    return [=] { checkExperiment(experiment, MediaKind::Image); };
  };
  EXPECT_THAT(checking({"cost=1,2"}, {}), testing::refusesWith("classifier.cost"));
  EXPECT_THAT(checking({"classifier.cost=1,x"}, {}), testing::refusesWith("takes a number"));
  EXPECT_THAT(checking({"noise=1", "blur=1"}, {}), testing::refusesWith("Only one"));
  EXPECT_THAT(checking({"bits=4"}, {"bits=2,3"}), testing::refusesWith("both swept and tuned"));
  EXPECT_THAT(checking({}, {"noise=1,2"}), testing::refusesWith("not tuned"));
  EXPECT_THAT(checking({}, {"layout=whole,3x3"}), testing::refusesWith("sets its own"));
  EXPECT_THAT(checking({}, {"bits=4,30"}), testing::refusesWith("from 1 to 24"));
}

TEST(Tuning, FindsTheValueThatWorksAndScoresAtChanceOnNoise) {
  Experiment experiment = foldsOf({"mcmi"});
  experiment.tunings = {Sweep::parse("classifier.gamma=1e6,2,1e5")};
  const Corpus streaks = testing::streakedCorpus({16, 16}, 9, 1);
  const ExperimentResult tuned = runExperiment(experiment, streaks);
  for (const TrialResult& trial : tuned.methods[0].trials) EXPECT_EQ(trial.tuned.at("classifier.gamma"), "2");
  EXPECT_EQ(experimentOf(trainModel(experiment, streaks)).classifier.gamma, 2);

  // The best of the same values, picked by their test results, is well above a third.
  const std::vector grid{Sweep::parse("bits=1,2,3,4,5,6"), Sweep::parse("classifier.neighbours=1,3,5")};
  experiment.classifier.kind = ClassifierKind::NearestNeighbour;
  Experiment peeking = experiment;
  peeking.tunings.clear();
  peeking.sweeps = experiment.tunings = grid;
  peeking.cross = true;
  constexpr int kDatasets = 8;
  double honest = 0, flattered = 0;
  for (int seed = 0; seed < kDatasets; ++seed) {
    const Corpus corpus = testing::streakedCorpus({8, 8}, 12, seed);
    std::vector<int> labels = testing::allOf(corpus).labels();
    Random(seed).shuffle(labels);
    Dataset shuffled = corpus.dataset();
    for (int sample = 0; sample < corpus.size(); ++sample) shuffled.samples[sample].label = labels[sample];
    const Corpus noise = corpus.withTargets(shuffled);
    honest += runExperiment(experiment, noise).methods[0].accuracy / kDatasets;
    const std::vector<SweepPoint> points = runExperiment(peeking, noise).sweeps[0].curves[0].points;
    flattered += std::ranges::max(mapped(points, &SweepPoint::score)).value_or(0) / kDatasets;
  }
  EXPECT_NEAR(honest, 1.0 / 3, 0.07);
  EXPECT_GT(flattered, 1.0 / 3 + 0.07);
}

TEST(Tuning, SeesNoTestLabel) {
  Experiment experiment{.methods = {{"mcmi"}},
                        .tunings = {Sweep::parse("bits=1,2,3,4,5"), Sweep::parse("layout=whole,2x2")}};
  const Corpus corpus = testing::streakedCorpus({8, 8}, 12, 3);
  const auto trialWith = [&](int shift) {
    Dataset sides = corpus.dataset();
    for (int index = 0; Sample & sample : sides.samples) {
      sample.role = index++ < 18 ? Role::Train : Role::Test;
      if (sample.role == Role::Test) sample.label = (sample.label + shift) % 3;
    }
    const TrialResult trial = runExperiment(experiment, corpus.withTargets(sides)).methods[0].trials[0];
    return std::pair(trial.tuned, mapped(trial.outcomes, &Outcome::scores));
  };
  EXPECT_EQ(trialWith(0), trialWith(1));
}

TEST(RepeatedFolds, TestEverySampleOnceARepeatAndCountItOnce) {
  const Corpus corpus = testing::streakedCorpus({8, 8}, 10, 2);
  Experiment experiment = foldsOf({"lbp"});
  const ExperimentResult once = runExperiment(experiment, corpus);
  experiment.protocol = {.kind = Protocol::Kind::RepeatedFolds, .folds = 3, .repeats = 6};
  const ExperimentResult often = runExperiment(experiment, corpus);
  ASSERT_EQ(often.splits.size(), 18);
  EXPECT_TRUE(std::ranges::equal(once.splits, std::span(often.splits).first(3)));
  EXPECT_NE(often.splits[0], often.splits[3]);
  EXPECT_EQ(totalOf(mapped(often.methods[0].confusion, totalOf<std::int64_t>)), 6 * 30);
  EXPECT_EQ(testedUnits(often), 30);
  // Six times the samples would leave 0.41 of the width.
  const auto widthOf = [](const ExperimentResult& one) {
    return one.methods[0].interval.high - one.methods[0].interval.low;
  };
  EXPECT_GT(widthOf(often), 0.8 * widthOf(once));
}

TEST(Ablation, CorrectsForTheTestsAgainstItsReferenceAlone) {
  const Corpus corpus = testing::streakedCorpus({10, 10}, 12, 4);
  Experiment experiment = foldsOf({"mcmi:bits=1", "mcmi", "mcmi:classifier.kind=knn", "lbp"});
  const ExperimentResult pairs = runExperiment(experiment, corpus);
  experiment.reference = experiment.methods[1];
  const ExperimentResult ablation = runExperiment(experiment, corpus);
  ASSERT_EQ(ablation.comparisons.size(), 3);
  const Comparison& clearest = *std::ranges::min_element(ablation.comparisons, {}, &Comparison::pValue);
  EXPECT_DOUBLE_EQ(clearest.adjustedPValue, std::min(1.0, 3 * clearest.pValue));
  for (const Comparison& pair : ablation.comparisons) EXPECT_TRUE(pair.first == 1 || pair.second == 1);
  EXPECT_EQ(ablation.comparisons[0].pValue, pairs.comparisons[0].pValue);

  Experiment nearest = foldsOf({"mcmi"});
  nearest.classifier.kind = ClassifierKind::NearestNeighbour;
  EXPECT_EQ(ablation.methods[2].trials[0].outcomes, runExperiment(nearest, corpus).methods[0].trials[0].outcomes);
}

// The expected values are those of SciPy's rankdata, friedmanchisquare, studentized_range and norm.
TEST(Ranks, EqualSciPysWithTies) {
  const std::vector<std::vector<double>> scores{{0.9, 0.8, 0.8, 0.5}, {0.7, 0.75, 0.6, 0.4},  {0.95, 0.9, 0.85, 0.85},
                                                {0.6, 0.6, 0.6, 0.3}, {0.8, 0.7, 0.75, 0.65}, {0.88, 0.81, 0.7, 0.72}};
  const RankTest test = testRanks(scores);
  EXPECT_THAT(test.meanRanks, Pointwise(DoubleNear(1e-12), {4.0 / 3, 25.0 / 12, 17.0 / 6, 3.75}));
  EXPECT_NEAR(test.statistic, 12.833333333333346, 1e-10);
  EXPECT_NEAR(test.pValue, 0.005011251317078297, 1e-12);
  EXPECT_NEAR(test.criticalDifference, 1.9148432265902373, 1e-7);
  EXPECT_NEAR(testRanks(scores, true).criticalDifference, 1.7843671897185094, 1e-10);
  EXPECT_TRUE(test.differ(0, 3));
  EXPECT_FALSE(test.differ(1, 3));
  EXPECT_EQ(testRanks({{1, 1}, {2, 2}}).pValue, 1);
}

TEST(Studies, NameTheirDatasetsApart) {
  EXPECT_THAT(datasetNames(std::vector<DataSource>{{"/a/x/"}, {"/b/x"}, {"/b/y.csv"}, {"/b/./y.csv"}}),
              ElementsAre("a/x", "b/x", "y.csv", "y.csv (2)"));
  EXPECT_THAT([] { validate(studyOn({}, {{"/a/x"}, {"/a/x/"}})); }, testing::refusesWith("twice"));
}

class StudyOfEveryTask : public ::testing::TestWithParam<TaskKind> {
 protected:
  Experiment experimentOn(const std::string& name, int seed) {
    testing::writeTaskScenes(GetParam(), folder.path() / name, 3, false, seed);
    Experiment experiment{.data = {folder.path() / name},
                          .methods = {MethodSpec::parse("mcmi:bits=3")},
                          .task = defaultSettingsOf(GetParam())};
    if (GetParam() != TaskKind::Inspect) experiment.protocol = {.kind = Protocol::Kind::Repeats, .repeats = 1};
    return experiment;
  }

  testing::ScratchFolder folder;
};

INSTANTIATE_TEST_SUITE_P(Studies, StudyOfEveryTask, ::testing::ValuesIn(mapped(allTasks(), &Task::kind)),
                         [](const auto& info) { return nameOf(info.param); });

TEST_P(StudyOfEveryTask, GoesOnWhereItStoppedAndItsCellsEqualSingleRuns) {
  Study study{{experimentOn("one", 0), experimentOn("two", 20)}};
  study.experiments.back().sweeps = {Sweep::parse("bits=2")};
  const std::filesystem::path file = folder.file("p.lbpw");
  Project project{study.experiments.front()};
  addStudy(project, study);
  const auto stopAtSecond = [&](const Experiment& experiment, const Corpus&) {
    if (experiment == study.experiments.back()) throw Cancelled();
  };
  const auto save = [&](const Project& grown) { saveProject(grown, file); };
  EXPECT_THROW(runInProject(project, study, {.save = save, .onCorpus = stopAtSecond}, {}), Cancelled);

  project = loadProject(file);
  EXPECT_FALSE(isFinished(project));
  ASSERT_THAT(studiesToRun(project), ElementsAre(study));
  project.results.at(0).methods.at(0).trials.at(0).trainSeconds = -1;
  runInProject(project, study, {}, {});
  EXPECT_TRUE(isFinished(project));
  ASSERT_EQ(project.results.size(), 2);
  EXPECT_EQ(project.results[0].methods[0].trials[0].trainSeconds, -1);

  const StudyResult summary = summariseStudy(study, sharedResults(project.results));
  EXPECT_THAT(summary.datasets, ElementsAre("one", "two"));
  EXPECT_EQ(summary.methods.at(0).cells.at(1).value, project.results[1].methods[0].measurements.front().value);
  const Experiment single = aloneWith(study.experiments.back(), MethodSpec::parse("mcmi:bits=2"));
  const Measurement alone = runExperiment(single, corpusFor(single)).methods.at(0).measurements.front();
  const SweepPoint& point = project.results[1].sweeps.at(0).curves.at(0).points.at(0);
  EXPECT_EQ(point.score, alone.value);
  EXPECT_EQ(point.interval, alone.interval);
}

TEST_P(StudyOfEveryTask, ACellsKeyChangesWithOneLabelAndNotWithTheDatasetsPlace) {
  const Experiment experiment = experimentOn("one", 0);
  const auto keyOf = [](const Experiment& one, const Corpus& samples) {
    return TrialKeys(planExperiment(one, samples), {}).of(one);
  };
  const Corpus corpus = corpusFor(experiment);
  const Experiment moved = experimentOn("elsewhere", 0);
  EXPECT_EQ(keyOf(moved, corpusFor(moved)), keyOf(experiment, corpus));
  Dataset changed = corpus.dataset();
  Sample& last = changed.samples.back();
  if (last.pixelLabels) {
    cv::Mat labels = last.pixelLabels->read({48, 48}).clone();
    labels.data[0] ^= 1;
    last.pixelLabels =
        std::make_shared<PixelLabels>(PixelLabels{[=](cv::Size) { return labels; }, last.pixelLabels->classes});
  } else {
    last.value += 1;
  }
  EXPECT_NE(keyOf(experiment, corpus.withTargets(changed)), keyOf(experiment, corpus));
}

TEST_P(StudyOfEveryTask, AModelIsTunedInsideItsTrainingSet) {
  Experiment experiment = experimentOn("one", 0);
  experiment.methods = {{"mcmi"}};
  experiment.tunings = {Sweep::parse("bits=2,3")};
  if (GetParam() == TaskKind::Inspect) {
    EXPECT_THAT([&] { runExperiment(experiment, corpusFor(experiment)); }, testing::refusesWith("defective images"));
    return;
  }
  const Experiment trained = experimentOf(trainModel(experiment, corpusFor(experiment)));
  EXPECT_THAT(trained.methods.at(0).values.at("bits"), ::testing::AnyOf("2", "3"));
  EXPECT_TRUE(trained.tunings.empty());
}

}  // namespace
}  // namespace lbpw
