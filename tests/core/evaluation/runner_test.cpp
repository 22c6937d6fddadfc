#include "core/evaluation/runner.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "core/analysis/class_codes.hpp"
#include "core/analysis/information_study.hpp"
#include "core/base/parallel.hpp"
#include "core/evaluation/feature_map.hpp"
#include "core/evaluation/preset.hpp"
#include "core/evaluation/result.hpp"
#include "core/features/method.hpp"
#include "core/pattern/histogram.hpp"
#include "tests/support/plain_patterns.hpp"
#include "tests/support/scratch.hpp"

namespace lbpw {
namespace {

Experiment threeFoldsOf(const std::vector<std::string>& methods) {
  Experiment experiment{.protocol = {.kind = Protocol::Kind::Folds, .folds = 3}};
  for (const std::string& method : methods) experiment.methods.push_back(MethodSpec::parse(method));
  return experiment;
}

/// The corpus after `change` has had each sample's record and picture.
template <class Change>
Corpus changedCorpus(const Corpus& corpus, const Change& change) {
  Dataset dataset = corpus.dataset();
  std::vector<PixelArray> arrays;
  for (int sample = 0; sample < corpus.size(); ++sample) {
    Picture picture = corpus.media(sample, {}).still();
    change(sample, dataset.samples[sample], picture);
    arrays.push_back({picture.frames});
  }
  return Corpus::fromArrays(dataset, arrays);
}

/// With their scores.
std::vector<Outcome> outcomesOf(const MethodResult& method) {
  std::vector<Outcome> outcomes;
  for (const TrialResult& trial : method.trials)
    outcomes.insert(outcomes.end(), trial.outcomes.begin(), trial.outcomes.end());
  EXPECT_EQ(outcomes.at(0).scores.size(), 3);
  return outcomes;
}

TEST(Runner, ScoresWellOnTrueLabelsAndChanceOnShuffledOnes) {
  const Corpus corpus = testing::streakedCorpus({24, 24}, 30, 1);
  std::vector<int> labels = testing::allOf(corpus).labels();
  Random(1).shuffle(labels);
  const Corpus shuffled =
      changedCorpus(corpus, [&](int index, Sample& sample, Picture&) { sample.label = labels[index]; });
  Experiment experiment = threeFoldsOf({"mcmi:layout=2x2:bits=6", "joint:bits=4", "auto:copies=no"});
  experiment.classifier = {.pca = 10, .search = true};
  for (const MethodResult& method : runExperiment(experiment, corpus).methods)
    EXPECT_GT(method.accuracy, 0.9) << method.name;
  for (const MethodResult& method : runExperiment(experiment, shuffled).methods)
    EXPECT_LT(method.accuracy, 0.5) << method.name;
}

TEST(Runner, APredictionDoesNotDependOnOtherTestSamples) {
  const auto splitWith = [](bool spoilt) {
    Random random(5);
    return changedCorpus(testing::streakedCorpus({12, 12}, 14, 2), [&](int index, Sample& sample, Picture& picture) {
      sample.role = index < 12 ? Role::Train : Role::Test;
      if (spoilt && index >= 30) picture = {{testing::streakedNoise({40, 40}, 1, random).frames[0] * 10}};
    });
  };
  Experiment experiment = threeFoldsOf({"mcmi:statistics=yes:layout=2x2", "joint:bits=3", "auto"});
  experiment.protocol = {};
  experiment.classifier = {.pca = 5, .search = true};
  const ExperimentResult clean = runExperiment(experiment, splitWith(false));
  const ExperimentResult spoilt = runExperiment(experiment, splitWith(true));
  for (std::size_t method = 0; method < 3; ++method) {
    for (int k = 0; k < 18; ++k) {
      EXPECT_EQ(outcomesOf(clean.methods[method])[k], outcomesOf(spoilt.methods[method])[k]) << method;
    }
  }
  EXPECT_EQ(clean.methods[0].trials[0].learned.grid.value().structures,
            spoilt.methods[0].trials[0].learned.grid.value().structures);
}

TEST(Runner, GivesTheSameResultOnOneThreadAsOnSeveral) {
  const Corpus corpus = testing::streakedCorpus({12, 12}, 8, 3);
  const Experiment experiment = threeFoldsOf({"mcmi:bits=14", "random", "joint:bits=3", "auto:copies=no"});
  const ExperimentResult several = runExperiment(experiment, corpus);
  limitThreads(1);
  const ExperimentResult one = runExperiment(experiment, corpus);
  limitThreads(0);
  for (std::size_t method = 0; method < 4; ++method)
    EXPECT_EQ(outcomesOf(one.methods[method]), outcomesOf(several.methods[method]));
}

TEST(Runner, ListsSamplesTooSmallForAnyMethodAndTestsAllMethodsOnTheRest) {
  const Corpus corpus =
      changedCorpus(testing::streakedCorpus({24, 24}, 5, 4), [](int index, Sample&, Picture& picture) {
        if (index == 4) picture.frames[0] = picture.frames[0](cv::Rect(0, 0, 10, 10)).clone();
      });
  const ExperimentResult result = runExperiment(threeFoldsOf({"mcmi", "centrist"}), corpus);
  ASSERT_EQ(result.dataset.skipped.size(), 1);
  EXPECT_EQ(result.dataset.skipped[0].path, "4");
  for (const MethodResult& method : result.methods) EXPECT_EQ(outcomesOf(method).size(), 14);
}

TEST(Runner, ASweepPassesThroughThePlainRun) {
  Experiment experiment = threeFoldsOf({"mcmi:bits=3", "centrist:layout=whole"});
  experiment.sweeps = {Sweep::parse("bits=1,3"), Sweep::parse("noise=0,60"), Sweep::parse("train=1,99")};
  const ExperimentResult result = runExperiment(experiment, testing::streakedCorpus({16, 16}, 12, 5));
  ASSERT_EQ(result.sweeps[0].curves.size(), 1);
  EXPECT_EQ(result.sweeps[0].curves[0].points[1].score, result.methods[0].accuracy);
  EXPECT_THAT(result.sweeps[2].sweep.values, ::testing::ElementsAre("1", "8"));
  for (std::size_t method = 0; method < 2; ++method) {
    EXPECT_EQ(result.sweeps[1].curves[method].points[0].score, result.methods[method].accuracy);
    EXPECT_LT(result.sweeps[1].curves[method].points[1].score, result.methods[method].accuracy);
    EXPECT_EQ(result.sweeps[2].curves[method].points[1].score, result.methods[method].accuracy);
  }
}

TEST(Runner, RefusesABadSweepBeforeAnyWork) {
  Experiment experiment = threeFoldsOf({"mcmi"});
  experiment.sweeps = {Sweep::parse("bits=4,30")};
  const auto run = [&] {
    runExperiment(experiment, testing::streakedCorpus({9, 9}, 3, 1), {},
                  [](const ExperimentResult&) { ADD_FAILURE(); });
  };
  EXPECT_THAT(run, testing::refusesWith("from 1 to 24"));
  experiment.sweeps = {Sweep::parse("blur=1,200")};
  EXPECT_THAT(run, testing::refusesWith("between 0 and 100"));
  experiment.methods = {MethodSpec::parse("mcmi:neighbourhood=9x9")};
  experiment.sweeps = {Sweep::parse("rotation=45")};
  EXPECT_THAT(run, testing::refusesWith("too small once it is turned"));
}

TEST(Runner, NamesSettingsThatWouldChangeNothing) {
  Experiment experiment = defaultExperiment(MediaKind::Image, {});
  EXPECT_THAT(checkExperiment(experiment, MediaKind::Image), ::testing::IsEmpty());
  experiment.classifier = {.kind = ClassifierKind::NearestNeighbour, .search = true};
  EXPECT_THAT(checkExperiment(experiment, MediaKind::Image),
              ::testing::ElementsAre(::testing::HasSubstr("knn ignores the search")));
  experiment.methods = {{"auto"}};
  EXPECT_THAT(checkExperiment(experiment, MediaKind::Image),
              ::testing::ElementsAre(::testing::HasSubstr("its own classifier")));
}

TEST(Runner, CentristKeepsItsPyramidOrSaysThatItDoesNot) {
  Experiment experiment = defaultExperiment(MediaKind::Image, {});
  experiment.methods = {{"centrist"}};
  EXPECT_EQ(resolve(experiment.methods[0], experiment.shared, MediaKind::Image).arguments.text("layout"), "pyramid");
  experiment.shared["layout"] = "whole";
  EXPECT_EQ(runExperiment(experiment, testing::streakedCorpus({9, 9}, 3, 1)).methods[0].title,
            "CENTRIST (layout=whole)");
}

TEST(Runner, ReportsEachStepButTheLast) {
  std::vector<std::size_t> methods;
  runExperiment(threeFoldsOf({"lbp", "ltp"}), testing::streakedCorpus({9, 9}, 3, 1), {},
                [&](const ExperimentResult& part) { methods.push_back(part.methods.size()); });
  EXPECT_THAT(methods, ::testing::ElementsAre(1));
}

TEST(Runner, TakesOverOnlyWhatAnEarlierRunMeasuredTheSameWay) {
  const Corpus corpus = testing::streakedCorpus({12, 12}, 4, 1);
  Experiment experiment = threeFoldsOf({"mcmi:bits=3"});
  experiment.sweeps = {Sweep::parse("noise=5")};
  ExperimentResult marked = runExperiment(experiment, corpus);
  marked.sweeps[0].curves[0].points[0].score = marked.methods[0].trials[0].trainSeconds = -1;
  const EarlierResults earlier{std::make_shared<ExperimentResult>(marked)};
  const auto isTakenOver = [&](const std::function<void(Experiment&)>& change, const Corpus& samples) {
    Experiment changed = experiment;
    change(changed);
    const ExperimentResult result = runExperiment(changed, samples, {}, {}, earlier);
    const bool taken = result.methods.back().trials[0].trainSeconds == -1;
    EXPECT_EQ(result.sweeps[0].curves.back().points[0].score == -1, taken);
    return taken;
  };
  EXPECT_TRUE(isTakenOver(
      [](Experiment& e) {
        e.methods = {{"lbp"}, {"mcmi"}};
        e.shared["bits"] = "3";
      },
      corpus));
  EXPECT_FALSE(isTakenOver([](Experiment& e) { e.shared["layout"] = "2x2"; }, corpus));
  EXPECT_FALSE(isTakenOver([](Experiment& e) { e.classifier.cost = 1; }, corpus));
  EXPECT_FALSE(isTakenOver([](Experiment& e) { e.protocol.folds = 2; }, corpus));
  EXPECT_FALSE(isTakenOver([](Experiment& e) { e.seed = 2; }, corpus));
  EXPECT_FALSE(isTakenOver([](Experiment&) {}, testing::streakedCorpus({12, 12}, 4, 2)));
  --marked.revision;
  const ExperimentResult again =
      runExperiment(experiment, corpus, {}, {}, {std::make_shared<ExperimentResult>(marked)});
  EXPECT_GE(again.methods[0].trials[0].trainSeconds, 0);
}

TEST(CombinedRuns, ArePairedOnlyWhereTheyShareSplits) {
  const Corpus corpus = testing::streakedCorpus({8, 8}, 8, 1);
  const ExperimentResult both = runExperiment(threeFoldsOf({"mcmi:bits=2", "lbp"}), corpus);
  ExperimentResult named = runExperiment(threeFoldsOf({"lbp"}), corpus);
  named.name = "Plain";
  Experiment reseeded = threeFoldsOf({"mcmi:bits=2"});
  reseeded.seed = 2;
  const Corpus lacksOne = changedCorpus(corpus, [](int index, Sample&, Picture& picture) {
    if (index == 0) picture.frames[0] = picture.frames[0](cv::Rect(0, 0, 3, 3)).clone();
  });
  const ExperimentResult other = runExperiment(reseeded, lacksOne);

  const ExperimentResult all = combineResults({{&other, 0, 3}, {&both, 0, 1}, {&named, 0, 2}});
  EXPECT_EQ(all.dataset.samples.size(), 24);
  EXPECT_EQ(all.methods[0].title, "MCMI (bits=2), run 3");
  EXPECT_EQ(all.methods[2].title, "Plain");
  EXPECT_EQ(all.methods[0].confusion, other.methods[0].confusion);
  EXPECT_EQ(all.methods[1].confusion, both.methods[0].confusion);
  EXPECT_THAT(all.comparisons[0].test, ::testing::StartsWith("unpaired"));
  EXPECT_NEAR(all.comparisons[2].pValue, both.comparisons[0].pValue, 1e-9);
  EXPECT_TRUE(all.splits.empty());
}

TEST(FeatureMap, PutsSamplesOfOneClassTogether) {
  const FeatureMap map = mapFeatures(threeFoldsOf({"mcmi:bits=4"}), 0, testing::streakedCorpus({24, 24}, 12, 1));
  ASSERT_EQ(map.points.size(), 36);
  for (int sample = 0; sample < 36; ++sample) {
    const cv::Point2f& place = map.points[sample];
    const auto nearest = std::ranges::min_element(map.points, {}, [&](const cv::Point2f& other) {
      return &other == &place ? HUGE_VAL : cv::norm(other - place);
    });
    EXPECT_EQ(map.dataset.samples[nearest - map.points.begin()].label, map.dataset.samples[sample].label);
  }
}

TEST(StructureLab, LearnsFromTheTrainingSideOnlyAndAgreesWithItself) {
  const Corpus corpus = changedCorpus(testing::streakedCorpus({20, 20}, 4, 6), [](int index, Sample& sample, Picture&) {
    sample.role = index < 6 ? Role::Train : Role::Test;
  });
  const StructureLab lab(corpus, {.layout = {.rows = 2}}, 1);
  const LearnedStructure learned = lab.learn(Selector::Mcmi, 4)[1];
  const Structure structure = structureOf(learned.selection);
  EXPECT_NEAR(learned.trueInformation,
              testing::plainInformation({corpus, {0, 1, 2, 3, 4, 5}, 1}, lab.space(), structure, 1), 1e-8);
  EXPECT_EQ(lab.informationCurve(structure, 1).back(), learned.trueInformation);
  EXPECT_NEAR(lab.informationCurve(structure, 1).front(), learned.selection.front().gain, 1e-8);
  EXPECT_GE(lab.rankAmongRandom(structure, 1, 20).beaten, 18);
  EXPECT_EQ(viewCodes(lab, 0, 0, structure, 1).histogram,
            countCodes(corpus.media(0, {}), lab.space(), {{}, structure})[1]);
}

TEST(InformationStudy, IsExactForPairsAndOrdersTheApproximations) {
  const Corpus corpus = testing::streakedCorpus({20, 20}, 5, 7);
  const InformationStudy pairs = studyInformation(corpus, {.bits = 2, .trials = 12});
  for (const StudyTrial& trial : pairs.trials) EXPECT_NEAR(trial.mcmi, trial.trueInformation, 1e-8);
  EXPECT_NEAR(pairs.mmcmi.correlation.value(), 1, 1e-6);
  const InformationStudy longer = studyInformation(corpus, {.bits = 6, .trials = 12});
  EXPECT_LT(longer.mcmi.meanGap, longer.mmcmi.meanGap);
  EXPECT_FALSE(studyInformation(corpus, {.bits = 24, .trials = 4}).mcmi.correlation);
}

}  // namespace
}  // namespace lbpw
