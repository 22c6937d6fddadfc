#include <gmock/gmock.h>

#include <set>

#include "core/analysis/accuracy_study.hpp"
#include "core/analysis/class_codes.hpp"
#include "core/base/error.hpp"
#include "core/pattern/code_map.hpp"
#include "core/pattern/histogram.hpp"
#include "core/select/learn_structures.hpp"
#include "tests/support/plain_patterns.hpp"

namespace lbpw::testing {
namespace {

using ::testing::SizeIs;

/// Three classes of streaked noise; `change` may alter each sample's pixels.
Corpus streaks(int perClass, int side, const std::function<void(int sample, PixelArray&)>& change = {}) {
  Random random(5);
  Dataset dataset{.classes = {"noise", "rows", "columns"}};
  std::vector<PixelArray> arrays;
  for (int sample = 0; sample < 3 * perClass; ++sample) {
    dataset.samples.push_back({std::to_string(sample), sample % 3});
    arrays.push_back({streakedNoise({side, side}, sample % 3, random).frames});
    if (change) change(sample, arrays.back());
  }
  return Corpus::fromArrays(dataset, arrays);
}

const PatternSpace kWideSpace{Neighbourhood::parse("wide")};

}  // namespace

TEST(RankCorrelation, FollowsTheOrderAloneAndSharesTiedRanks) {
  EXPECT_DOUBLE_EQ(rankCorrelation({1, 2, 3, 4, 5}, {1, 10, 11, 500, 9000}).value.value_or(0), 1);
  EXPECT_LT(linearCorrelation({1, 2, 3, 4, 5}, {1, 10, 11, 500, 9000}).value.value_or(1), 0.8);
  // The ranks are 1 to 5, and 1, 2, 3.5, 5, 3.5.
  const Correlation tied = rankCorrelation({1, 2, 3, 4, 5}, {5, 6, 7, 8, 7});
  EXPECT_NEAR(tied.value.value_or(0), 8 / std::sqrt(10 * 9.5), 1e-12);
  EXPECT_LT(tied.interval.low, 0);
  EXPECT_EQ(rankCorrelation({1, 2, 3}, {4, 4, 4}).value, std::nullopt);
}

TEST(InformationStudy, OfAPatchMeasuresThePixelsThatTheLabDoes) {
  const Corpus corpus = streaks(2, 64);  // 80% of two samples rounds to both.
  const PatternSpace space{.layout = {.pyramid = true}};
  const StructureLab lab(corpus, space, 1);
  for (const int patch : {0, 9}) {
    for (const StudyTrial& trial : studyInformation(corpus, {space, 4, 3, 1, patch}).trials)
      EXPECT_NEAR(trial.trueInformation, lab.measure(trial.neighbours, patch).bits, 1e-9);
  }
  EXPECT_THROW(studyInformation(corpus, {space, 4, 3, 1, 31}), Error);
}

TEST(AccuracyStudy, InformativeStructuresClassifyBetter) {
  const AccuracyStudy study = studyAccuracy(streaks(30, 12), {{{3, 0}}, 2, 40}, {});
  ASSERT_THAT(study.structures, SizeIs(43));
  EXPECT_EQ(study.structures.back().title, "Sample-MI");
  EXPECT_EQ(study.trainingSamples + study.heldOutSamples, 90);
  for (const Predictor predictor : {Predictor::PixelInformation, Predictor::SampleInformation})
    EXPECT_GT(study.correlations.at(int(predictor)).interval.low, 0) << infoOf(predictor).title;
  EXPECT_THROW(studyAccuracy(streaks(4, 12), {{}, 9, 5}, {}), Error);
  EXPECT_THROW(studyAccuracy(streaks(1, 12), {{}, 2, 5}, {}), Error);
}

TEST(AccuracyStudy, HeldOutPixelsChangeOnlyTheAccuracies) {
  const Corpus corpus = streaks(6, 30);
  const std::vector<int> folds = allOf(corpus).validationFolds(2);
  Random random(9);
  const Corpus spoiled = streaks(6, 30, [&](int sample, PixelArray& pixels) {
    if (folds[sample] == 1) pixels.frames = streakedNoise({30, 30}, (sample + 1) % 3, random).frames;
  });
  const AccuracyStudy before = studyAccuracy(corpus, {kWideSpace, 3, 6}, {});
  const AccuracyStudy after = studyAccuracy(spoiled, {kWideSpace, 3, 6}, {});
  EXPECT_EQ(before.settings.space.thresholds, after.settings.space.thresholds);
  double lost = 0;
  for (std::size_t one = 0; one < before.structures.size(); ++one) {
    EXPECT_EQ(before.structures[one].structure, after.structures[one].structure);
    EXPECT_EQ(before.structures[one].bits, after.structures[one].bits);
    lost += before.structures[one].accuracy - after.structures[one].accuracy;
  }
  EXPECT_GT(lost, 1);
}

TEST(ClassCodes, SharesAreTheClassesMeansAndEveryExampleHasItsCode) {
  const Corpus corpus = streaks(4, 40);
  const Structure structure{{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
  for (const PatternSpace& space : {PatternSpace{}, kWideSpace}) {
    const StructureLab lab(corpus, space, 1);
    const ClassCodes found = classCodes(lab, structure, 0, {.label = 1, .against = 2, .codes = 3, .examples = 3});
    const auto shareIn = [&](int label, std::uint32_t code) {
      double sum = 0;
      for (int sample = label; sample < corpus.size(); sample += 3) {
        const CodeCounts counts = countCodes(corpus.media(sample, {}), lab.space(), {structure}).front();
        sum += double(counts.countOf(code)) / double(counts.total);
      }
      return sum / 4;
    };
    ASSERT_THAT(found.codes, SizeIs(3));
    EXPECT_TRUE(std::ranges::is_sorted(found.codes, std::greater{}, &TellingCode::bits));
    for (const TellingCode& code : found.codes) {
      EXPECT_NEAR(code.share, shareIn(1, code.code), 1e-12);
      EXPECT_NEAR(code.otherShare, shareIn(2, code.code), 1e-12);
      EXPECT_GT(code.share, code.otherShare);
      std::set<int> samples;
      for (const CodeExample& example : code.examples) {
        EXPECT_EQ(corpus.label(example.sample), 1);
        samples.insert(example.sample);
        const cv::Point middle(example.surroundings.cols / 2, example.surroundings.rows / 2);
        EXPECT_EQ(codeAt({{example.surroundings}}, middle, lab.space().testsOf(structure)), code.code);
      }
      EXPECT_THAT(samples, SizeIs(3));
    }
    EXPECT_THROW(classCodes(lab, structure, 0, {.label = 1, .against = 1}), Error);
  }
}

TEST(CodeView, CountsTheCentresThatAMaskedSampleIsDescribedBy) {
  const Corpus corpus = streaks(2, 24, [](int, PixelArray& pixels) {
    pixels.mask = cv::Mat(24, 24, CV_8UC1, cv::Scalar(255));
    pixels.mask(cv::Rect(3, 5, 9, 7)) = 0;
  });
  const StructureLab lab(corpus, {}, 1);
  const CodeView view = viewCodes(lab, 1, 0, squareRing(), 0);
  EXPECT_LT(view.histogram.total, 20 * 20);
  EXPECT_EQ(view.histogram, countCodes(corpus.media(1, {}), {}, {squareRing()}).front());
}

TEST(StructureLab, TheWidePoolGetsColourThatTheCorpusDidNotKeep) {
  const Corpus corpus = streaks(2, 30, [](int sample, PixelArray& pixels) {
    const cv::Mat grey = pixels.frames.front();
    cv::merge(std::vector<cv::Mat>{grey, grey / 2, grey / (1 + sample % 3)}, pixels.frames.front());
  });
  ASSERT_FALSE(corpus.options().keepColour);
  const StructureLab lab(corpus, kWideSpace, 1);
  const Structure candidates = lab.space().neighbourhood.candidates();
  const auto level = std::ranges::find(candidates, BitKind::Level, &Neighbour::kind);
  ASSERT_NE(level, candidates.end());
  EXPECT_GT(lab.measure({*level}, 0).bits, 0.1);
}

TEST(StructureLab, SampleMiLearnsWhatATrialOnTheSameSamplesWould) {
  const StructureLab lab(streaks(5, 34), kWideSpace, 1);
  EXPECT_EQ(structureOf(lab.select(Selector::SampleMi, 4, 0)),
            learnStructures(lab.training(), lab.space(), Selector::SampleMi, 4, {}).front());
}

TEST(StructureLab, ACandidatesGainIsWhatAddingItChanges) {
  const StructureLab lab(streaks(8, 48), {}, 1);
  const Structure base{{1, 0}, {0, 2}};
  for (const Criterion criterion : {Criterion::Pixel, Criterion::Sample}) {
    const auto information = [&](const Structure& structure) {
      return criterion == Criterion::Pixel ? lab.measure(structure, 0).bits : lab.sampleInformation(structure, 0);
    };
    const std::vector<CandidateScore> gains = lab.gains(base, 0, criterion);
    EXPECT_THAT(gains, SizeIs(22));
    for (const CandidateScore& gain : gains)
      EXPECT_NEAR(gain.score, information({base[0], base[1], gain.neighbour}) - information(base), 1e-3);
  }
}

TEST(StructureLab, EveryRoundOfTheJointSearchGoesToItsBestScoreAndTheRoundsGiveTheResult) {
  const StructureLab lab(streaks(4, 32), {}, 1);
  int swaps = 0;
  for (const int bits : {3, 4, 5, 6, 12}) {
    const SelectionHistory history = lab.history(Selector::Joint, bits, 0);
    Structure members;
    for (const auto& [kept, step, replaced] : history.rounds) {
      EXPECT_EQ(step.neighbour, step.remaining[bestScore(step.remaining)].neighbour);
      if (replaced) swaps += int(std::erase(members, *replaced));
      EXPECT_THAT(kept, ::testing::UnorderedElementsAreArray(members));
      members.push_back(step.neighbour);
    }
    EXPECT_THAT(structureOf(history.selection), ::testing::UnorderedElementsAreArray(members));
  }
  EXPECT_GT(swaps, 0);
}

}  // namespace lbpw::testing
