#include "core/evaluation/runner.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "core/analysis/code_view.hpp"
#include "core/analysis/information_study.hpp"
#include "core/base/parallel.hpp"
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
  std::vector<Picture> pictures;
  for (int sample = 0; sample < corpus.size(); ++sample) {
    change(sample, dataset.samples[sample], pictures.emplace_back(corpus.media(sample, {}).still()));
  }
  return Corpus::fromPictures(dataset, pictures);
}

std::vector<int> predictionsOf(const MethodResult& method) {
  std::vector<int> predictions;
  for (const TrialResult& trial : method.trials) {
    for (const Outcome& outcome : trial.outcomes) predictions.push_back(outcome.predicted);
  }
  return predictions;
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
      EXPECT_EQ(clean.methods[method].trials[0].outcomes[k].rank, spoilt.methods[method].trials[0].outcomes[k].rank);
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
    EXPECT_EQ(predictionsOf(one.methods[method]), predictionsOf(several.methods[method]));
}

TEST(Runner, ListsSamplesTooSmallForAnyMethodAndTestsAllMethodsOnTheRest) {
  const Corpus corpus =
      changedCorpus(testing::streakedCorpus({24, 24}, 5, 4), [](int index, Sample&, Picture& picture) {
        if (index == 4) picture.frames[0] = picture.frames[0](cv::Rect(0, 0, 10, 10)).clone();
      });
  const ExperimentResult result = runExperiment(threeFoldsOf({"mcmi", "centrist"}), corpus);
  ASSERT_EQ(result.dataset.skipped.size(), 1);
  EXPECT_EQ(result.dataset.skipped[0].path, "4");
  for (const MethodResult& method : result.methods) EXPECT_EQ(predictionsOf(method).size(), 14);
}

TEST(Runner, ASweepPassesThroughThePlainRun) {
  Experiment experiment = threeFoldsOf({"mcmi:bits=3", "centrist:layout=whole"});
  experiment.sweeps = {
      {Sweep::Kind::Bits, {1, 3}}, {Sweep::Kind::Noise, {0, 60}}, {Sweep::Kind::TrainPerClass, {1, 99}}};
  const ExperimentResult result = runExperiment(experiment, testing::streakedCorpus({16, 16}, 12, 5));
  ASSERT_EQ(result.sweeps[0].curves.size(), 1);
  EXPECT_EQ(result.sweeps[0].curves[0].accuracies[1], result.methods[0].accuracy);
  EXPECT_THAT(result.sweeps[2].sweep.values, ::testing::ElementsAre(1, 8));
  for (std::size_t method = 0; method < 2; ++method) {
    EXPECT_EQ(result.sweeps[1].curves[method].accuracies[0], result.methods[method].accuracy);
    EXPECT_LT(result.sweeps[1].curves[method].accuracies[1], result.methods[method].accuracy);
    EXPECT_EQ(result.sweeps[2].curves[method].accuracies[1], result.methods[method].accuracy);
  }
}

TEST(Runner, RefusesABadSweepBeforeAnyWork) {
  Experiment experiment = threeFoldsOf({"mcmi"});
  experiment.sweeps = {{Sweep::Kind::Bits, {4, 30}}};
  const auto run = [&] {
    runExperiment(experiment, testing::streakedCorpus({9, 9}, 3, 1), {},
                  [](const ExperimentResult&) { ADD_FAILURE(); });
  };
  EXPECT_THAT(run, testing::refusesWith("from 1 to 24"));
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
