#include "core/analysis/information_study.hpp"

#include <opencv2/core.hpp>

#include "core/analysis/structure_lab.hpp"
#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/random.hpp"
#include "core/select/information_table.hpp"
#include "core/select/learn_structures.hpp"
#include "core/select/true_information.hpp"
#include "core/tasks/classify/pipeline.hpp"

namespace lbpw {
namespace {

/// The variance of the transformed value is `spread` / (n − 3).
Correlation correlate(const std::vector<double>& x, const std::vector<double>& y, double spread) {
  if (x.empty()) return {};
  const auto count = double(x.size());
  const cv::Mat centredX = cv::Mat(x) - cv::mean(x);
  const cv::Mat centredY = cv::Mat(y) - cv::mean(y);
  if (std::min(cv::norm(centredX), cv::norm(centredY)) <= std::sqrt(count) * kScoreTolerance) return {};
  const double r = std::clamp(centredX.dot(centredY) / (cv::norm(centredX) * cv::norm(centredY)), -1.0, 1.0);
  if (count <= 3) return {r};
  const double half = 1.96 * std::sqrt(spread / (count - 3));
  return {r, {std::tanh(std::atanh(r) - half), std::tanh(std::atanh(r) + half)}};
}

std::vector<double> meanRanks(std::vector<double> values) {
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  for (double& value : values) {
    const auto [first, end] = std::equal_range(sorted.begin(), sorted.end(), value);
    value = double(first - sorted.begin()) + double(end - first - 1) / 2;
  }
  return values;
}

constexpr double kStudiedShare = 0.8;
constexpr int kMostStudyTrials = 100'000;

std::vector<int> studiedSamples(const Corpus& corpus, std::uint64_t seed) {
  std::vector<std::vector<int>> classes(corpus.classCount());
  for (const int sample : corpus.learnableSamples()) classes[corpus.label(sample)].push_back(sample);
  std::vector<int> samples;
  Random random(deriveSeed(seed, "studied samples"));
  for (std::vector<int>& members : classes) {
    random.shuffle(members);
    samples.insert(samples.end(), members.begin(),
                   members.begin() + std::lround(kStudiedShare * double(members.size())));
  }
  std::ranges::sort(samples);
  return samples;
}

StudyFit fitOf(const std::vector<StudyTrial>& trials, double StudyTrial::*approximation) {
  const auto count = double(trials.size());
  StudyFit fit;
  for (const StudyTrial& trial : trials) {
    fit.meanGap += trial.trueInformation - trial.*approximation;
    fit.shareBelow += trial.*approximation <= trial.trueInformation + kScoreTolerance ? 1 : 0;
  }
  const Correlation correlation =
      linearCorrelation(mapped(trials, &StudyTrial::trueInformation), mapped(trials, approximation));
  return {correlation.value, correlation.interval, fit.meanGap / count, fit.shareBelow / count};
}

}  // namespace

Correlation linearCorrelation(const std::vector<double>& x, const std::vector<double>& y) { return correlate(x, y, 1); }

Correlation rankCorrelation(const std::vector<double>& x, const std::vector<double>& y) {
  constexpr double kSpreadOfRanks = 1.06;
  return correlate(meanRanks(x), meanRanks(y), kSpreadOfRanks);
}

PatternSpace StudySettings::studiedSpace(MediaKind kind) const {
  PatternSpace studied = space.suitedTo(kind).withOneStructure();
  studied.shared = !patch;
  validate(studied, kind);
  validateBits(studied, bits);
  if (trials < 1 || trials > kMostStudyTrials) {
    throw Error("The study takes 1 to {} trials, not {}.", kMostStudyTrials, trials);
  }
  if (patch && (*patch < 0 || *patch >= studied.structureCount())) {
    throw Error("The layout {} has no patch {}.", space.layout.name(), *patch + 1);
  }
  return studied;
}

InformationStudy studyInformation(const Corpus& corpus, const StudySettings& settings, const Job& job) {
  PatternSpace space = settings.studiedSpace(corpus.kind());
  const int index = settings.patch.value_or(0);
  Corpus usable = corpus.atLeast(space.leastShape());
  requireTwoClasses(usable, studiedSamples(usable, settings.seed));
  usable = withColourFor(space, usable, job.quiet());
  const TrainingSet training(usable, studiedSamples(usable, settings.seed), settings.seed);
  space = calibrated(space, training, job.quiet());
  const InformationTable table = informationTables(training, space, job.part(0, 0.05, "Counting patterns")).at(index);

  std::vector<PlacedStructure> subsets(settings.trials);
  for (int trial = 0; trial < settings.trials; ++trial) {
    subsets[trial] = {randomStructure(space.neighbourhood, settings.bits, deriveSeed(settings.seed, "subset", trial)),
                      index};
  }
  for (const Selector selector : {Selector::Mcmi, Selector::Mmcmi})
    subsets.push_back({structureOf(select(table, selector, settings.bits, 0)), index});
  const std::vector<Information> information =
      trueInformation(training, space, subsets, job.part(0.05, 1, "Measuring random structures"));

  InformationStudy study{.settings = settings,
                         .positiveInteractionShare = table.positiveInteractionShare(),
                         .skipped = usable.dataset().skipped};
  study.settings.space.neighbourhood = space.neighbourhood;
  study.settings.space.thresholds = space.thresholds;
  for (int trial = 0; trial < int(subsets.size()); ++trial) {
    const Structure& subset = subsets[trial].structure;
    (trial < settings.trials ? study.trials : study.learned)
        .push_back({subset, information[trial].bits, approximateInformation(selectAmong(table, Selector::Mcmi, subset)),
                    approximateInformation(selectAmong(table, Selector::Mmcmi, subset))});
  }
  study.mcmi = fitOf(study.trials, &StudyTrial::mcmi);
  study.mmcmi = fitOf(study.trials, &StudyTrial::mmcmi);
  return study;
}

}  // namespace lbpw
