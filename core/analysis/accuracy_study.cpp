#include "core/analysis/accuracy_study.hpp"

#include <cmath>
#include <map>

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

/// 1 for each held-out sample that is classified rightly, and else 0. `features` has the training samples, then those.
std::vector<double> heldOutHits(const HeldOutTest& test, std::vector<FeatureVector> features,
                                const std::vector<FeatureBlock>& blocks, const ClassifierSettings& settings,
                                const Job& job) {
  const TrainingSet& training = test.training;
  const Projection projection(blocks, settings, std::span(features).first(training.size()), job);
  ClassifierProblem problem{.features = {features.begin(), features.begin() + training.size()},
                            .labels = training.labels(),
                            .classCount = training.classCount(),
                            .validationFolds = [&](int folds) { return training.validationFolds(folds); }};
  const auto project = [&](std::size_t sample) { return projection.apply(features[training.size() + sample]); };
  const std::vector<Decision> decisions = decideAll(
      trainClassifier(std::move(problem), projection, settings, job).first, test.heldOut.size(), project, job);
  return mapped(indicesBelow(decisions.size()), [&](int sample) {
    return decisions[sample].label == test.corpus.label(test.heldOut[sample]) ? 1.0 : 0.0;
  });
}

std::vector<FeatureBlock> patchBlocks(const PatternSpace& space, int index, int bits) {
  return mapped(space.histogramsOf(index), [&](int histogram) {
    return FeatureBlock{1U << bits, space.layout.patches()[histogram / space.halves()].weight};
  });
}

/// Each sample is read once for as many structures as memory allows.
void addAccuracies(AccuracyStudy& study, const HeldOutTest& test, const PatternSpace& space, const Job& job) {
  const int index = study.settings.patch.value_or(0);
  const std::vector<FeatureBlock> blocks = patchBlocks(space, index, study.settings.bits);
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
      batch[one].accuracy =
          totalOf(heldOutHits(test, std::move(features[one]), blocks, study.classifier, job.quiet())) /
          double(test.heldOut.size());
    });
  });
}

/// For each of `judged`, whether a classifier of the structure's histograms that was trained without it is right.
std::vector<double> validatedHits(const StructureLab& lab, const TrainingSet& judged, const Structure& structure,
                                  int index, const ClassifierSettings& classifier, const Job& job) {
  constexpr int kFolds = 5;
  if (structure.empty()) {
    const std::vector<int> sizes = judged.classSizes();
    const auto largest = std::ranges::max_element(sizes) - sizes.begin();
    return mapped(judged.labels(), [&](int label) { return label == largest ? 1.0 : 0.0; });
  }
  const PatternSpace space = lab.space().withOneStructure();
  const int patch = lab.space().patchOf(index);
  const std::vector<FeatureBlock> blocks = patchBlocks(space, patch, int(structure.size()));
  std::vector<FeatureVector> features(judged.size());
  parallelFor(features.size(), job.part(0, 0.5), [&](std::size_t sample) {
    features[sample] =
        histogramFeatures(countCodesAt(judged.media(int(sample), job), space, structure, patch, job), blocks);
  });
  const std::vector<int> folds = judged.validationFolds(kFolds);
  std::vector<double> hits(features.size());
  parallelFor(kFolds, job.part(0.5, 1), [&](std::size_t fold) {
    const auto isHeld = [&](int sample) { return folds[sample] == int(fold); };
    const std::vector<int> held = indicesWhere(folds.size(), isHeld);
    std::vector<int> rows = indicesWhere(folds.size(), std::not_fn(isHeld));
    if (held.empty()) return;
    if (std::ranges::all_of(rows, [&](int row) { return judged.label(row) == judged.label(rows.front()); }))
      throw Error("To hold samples out, two classes need at least two samples each that are not duplicates.");
    const HeldOutTest test{lab.corpus(), judged.subset(rows),
                           mapped(held, [&](int sample) { return judged.identity(sample); })};
    rows.insert(rows.end(), held.begin(), held.end());
    const std::vector<double> own = heldOutHits(test, valuesAt(features, rows), blocks, classifier, job.quiet());
    for (std::size_t place = 0; place < held.size(); ++place) hits[held[place]] = own[place];
  });
  return hits;
}

/// The mean of `before` − `after`, with an interval from the spread between units.
std::pair<double, Interval> pairedLoss(const std::vector<double>& before, const std::vector<double>& after,
                                       const std::vector<int>& units) {
  const auto count = double(before.size());
  const double mean = (totalOf(before) - totalOf(after)) / count;
  std::map<int, double> residuals;
  for (std::size_t sample = 0; sample < before.size(); ++sample)
    residuals[units[sample]] += before[sample] - after[sample] - mean;
  double squares = 0;
  for (const auto& [unit, residual] : residuals) squares += residual * residual;
  const auto independent = double(residuals.size());
  const double half = 1.96 * std::sqrt(squares * independent / std::max(independent - 1, 1.0)) / count;
  return {mean, {mean - half, mean + half}};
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

StructureWorth worthOfBits(const StructureLab& lab, const Structure& structure, int index,
                           const ClassifierSettings& classifier, const Job& job) {
  validate(classifier);
  validateBits(lab.space(), int(structure.size()));
  const TrainingSet judged = lab.training().subset(lab.training().balancedSubset(kMostJudgingSamples));
  const std::size_t bits = structure.size();
  std::vector<PlacedStructure> variants(bits + 1, {structure, index});
  for (std::size_t bit = 0; bit < bits; ++bit)
    variants[bit + 1].structure.erase(variants[bit + 1].structure.begin() + std::ptrdiff_t(bit));
  // A code without bits says nothing.
  std::vector<Information> information =
      trueInformation(lab.training(), lab.space(), bits > 1 ? variants : std::vector{variants.front()},
                      job.part(0, 0.3, "Measuring information"));
  information.resize(variants.size());

  const auto hitsOf = [&](std::size_t variant) {
    return validatedHits(lab, judged, variants[variant].structure, index, classifier,
                         job.part(0.3, 1, "Leaving out each bit").step(variant, variants.size()));
  };
  const std::vector<double> whole = hitsOf(0);
  StructureWorth worth{structure, information.front().bits, totalOf(whole) / judged.size(), judged.size()};
  const std::vector<int> units = judged.validationUnits();
  for (std::size_t variant = 1; variant <= bits; ++variant) {
    const auto [loss, interval] = pairedLoss(whole, hitsOf(variant), units);
    worth.bits.push_back({worth.information - information[variant].bits, loss, interval});
  }
  return worth;
}

}  // namespace lbpw
