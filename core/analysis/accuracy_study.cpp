#include "core/analysis/accuracy_study.hpp"

#include "core/analysis/structure_lab.hpp"
#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/features/pooled_descriptor.hpp"
#include "core/learners/projection.hpp"
#include "core/pattern/histogram.hpp"
#include "core/select/learn_structures.hpp"
#include "core/select/sample_selection.hpp"
#include "core/tasks/classify/pipeline.hpp"

namespace lbpw {
namespace {

constexpr int kMostJudgingSamples = 1000;
constexpr std::size_t kMostBinsHeld = std::size_t{1} << 25;

/// One half of the samples to learn from, and one to be tested on the first one's grey scale.
struct HeldOutTest {
  Corpus corpus;
  TrainingSet training;
  std::vector<int> heldOut;
};

HeldOutTest halveSamples(const Corpus& corpus, std::uint64_t seed) {
  const TrainingSet all(corpus, corpus.learnableSamples(), seed);
  const TrainingSet some = all.subset(all.balancedSubset(kMostJudgingSamples));
  const std::vector<int> folds = some.validationFolds(2);
  std::array<std::vector<int>, 2> halves;
  for (int sample = 0; sample < some.size(); ++sample) halves.at(folds[sample]).push_back(some.identity(sample));
  const auto hasTwoClasses = [&](const std::vector<int>& half) {
    return std::ranges::any_of(half, [&](int sample) { return corpus.label(sample) != corpus.label(half.front()); });
  };
  if (!std::ranges::all_of(halves, hasTwoClasses))
    throw Error(
        "To hold samples out, two classes need at least two samples each that are not duplicates of each other.");
  return {corpus, {corpus, halves[0], seed}, halves[1]};
}

std::vector<JudgedStructure> withPredictors(const TrainingSet& training, const PatternSpace& space,
                                            const StudySettings& settings, const Job& job) {
  const int index = settings.patch.value_or(0);
  const InformationTable table = informationTables(training, space, job.part(0, 0.1)).at(index);
  const PixelPool pool = samplePool(training, space, index, job.part(0.1, 0.2));
  std::vector<JudgedStructure> judged(settings.trials);
  for (int trial = 0; trial < settings.trials; ++trial) {
    judged[trial].structure =
        randomStructure(space.neighbourhood, settings.bits, deriveSeed(settings.seed, "subset", trial));
  }
  for (const Selector selector : {Selector::Mcmi, Selector::Mmcmi})
    judged.push_back({infoOf(selector).title, structureOf(select(table, selector, settings.bits, 0))});
  judged.push_back({infoOf(Selector::SampleMi).title,
                    structureOf(selectBySamples(training, space, index, settings.bits, job.part(0.2, 0.5)).front())});

  const auto placed = mapped(judged, [&](const JudgedStructure& one) { return PlacedStructure{one.structure, index}; });
  const std::vector<Information> information = trueInformation(training, space, placed, job.part(0.5, 0.85));
  parallelFor(judged.size(), job.part(0.85, 1), [&](std::size_t one) {
    const Structure& structure = judged[one].structure;
    judged[one].bits = {information[one].bits, approximateInformation(selectAmong(table, Selector::Mcmi, structure)),
                        approximateInformation(selectAmong(table, Selector::Mmcmi, structure)),
                        sampleInformation(pool, structure)};
  });
  return judged;
}

/// `features` has the training samples, then the held-out ones.
double heldOutAccuracy(const HeldOutTest& test, std::vector<FeatureVector> features,
                       const std::vector<FeatureBlock>& blocks, const ClassifierSettings& settings, const Job& job) {
  const TrainingSet& training = test.training;
  const Projection projection(blocks, settings, std::span(features).first(training.size()), job);
  ClassifierProblem problem{.features = {features.begin(), features.begin() + training.size()},
                            .labels = training.labels(),
                            .classCount = training.classCount(),
                            .validationFolds = [&](int folds) { return training.validationFolds(folds); }};
  const auto project = [&](std::size_t sample) { return projection.apply(features[training.size() + sample]); };
  const std::vector<Decision> decisions = decideAll(
      trainClassifier(std::move(problem), projection, settings, job).first, test.heldOut.size(), project, job);
  double right = 0;
  for (std::size_t sample = 0; sample < decisions.size(); ++sample)
    right += decisions[sample].label == test.corpus.label(test.heldOut[sample]) ? 1 : 0;
  return right / double(decisions.size());
}

/// Each sample is read once for as many structures as memory allows.
void addAccuracies(AccuracyStudy& study, const HeldOutTest& test, const PatternSpace& space, const Job& job) {
  const int index = study.settings.patch.value_or(0);
  const auto blocks = mapped(space.histogramsOf(index), [&](int histogram) {
    return FeatureBlock{1U << study.settings.bits, space.layout.patches()[histogram / space.halves()].weight};
  });
  const std::size_t trained = test.training.size();
  const std::size_t samples = trained + test.heldOut.size();
  const std::size_t atOnce = std::max<std::size_t>(1, kMostBinsHeld / (samples * dimensionOf(blocks)));
  forEachBatch(study.structures.size(), atOnce, job, [&](std::size_t first, std::size_t count, const Job& part) {
    const auto batch = std::span(study.structures).subspan(first, count);
    std::vector<std::vector<FeatureVector>> features(batch.size(), std::vector<FeatureVector>(samples));
    parallelFor(samples, part.part(0, 0.5), [&](std::size_t sample) {
      const int identity = sample < trained ? test.training.identity(int(sample)) : test.heldOut[sample - trained];
      const Media media = test.corpus.media(identity, test.training.white(), job);
      for (std::size_t one = 0; one < count; ++one)
        features[one][sample] = histogramFeatures(countCodesAt(media, space, batch[one].structure, index, job), blocks);
    });
    parallelFor(batch.size(), part.part(0.5, 1), [&](std::size_t one) {
      batch[one].accuracy = heldOutAccuracy(test, std::move(features[one]), blocks, study.classifier, job.quiet());
    });
  });
}

}  // namespace

const PredictorInfo& infoOf(Predictor predictor) {
  static const std::array<PredictorInfo, kPredictorCount> predictors{{{"pixel", "Pixel information"},
                                                                      {"mcmi", "MCMI's approximation"},
                                                                      {"mmcmi", "MmCMI's approximation"},
                                                                      {"sample", "Sample information"}}};
  return predictors.at(int(predictor));
}

AccuracyStudy studyAccuracy(const Corpus& corpus, const StudySettings& settings, const ClassifierSettings& classifier,
                            const Job& job) {
  PatternSpace space = settings.studiedSpace(corpus.kind());
  validate(classifier);
  if (settings.bits > kMostPredictedBits) {
    throw Error("Accuracy is set beside information for codes of at most {} bits, not {}.", kMostPredictedBits,
                settings.bits);
  }
  const Corpus usable = corpus.atLeast(space.leastShape());
  requireTwoClasses(usable, usable.learnableSamples());
  const HeldOutTest test = halveSamples(withColourFor(space, usable, job.quiet()), settings.seed);
  space = calibrated(space, test.training, job.quiet());

  AccuracyStudy study{settings, classifier, test.training.size(), int(test.heldOut.size()),
                      withPredictors(test.training, space, settings, job.part(0, 0.45, "Measuring information"))};
  study.settings.space.neighbourhood = space.neighbourhood;
  study.settings.space.thresholds = space.thresholds;
  addAccuracies(study, test, space, job.part(0.45, 1, "Testing each structure"));
  const auto random = std::span(study.structures).first(settings.trials);
  for (int predictor = 0; predictor < kPredictorCount; ++predictor) {
    const auto bits = mapped(random, [&](const JudgedStructure& one) { return one.bits.at(predictor); });
    study.correlations.at(predictor) = rankCorrelation(bits, mapped(random, &JudgedStructure::accuracy));
  }
  return study;
}

}  // namespace lbpw
