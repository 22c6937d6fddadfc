#include "core/analysis/information_study.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/random.hpp"
#include "core/learn/entropy.hpp"
#include "core/learn/learn_structures.hpp"
#include "core/learn/true_information.hpp"
#include "core/learn/wide_pool.hpp"
#include "core/model/pipeline.hpp"

namespace lbpw {
namespace {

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
  double meanTrue = 0;
  double meanApproximate = 0;
  double below = 0;
  for (const StudyTrial& trial : trials) {
    meanTrue += trial.trueInformation / count;
    meanApproximate += trial.*approximation / count;
    below += trial.*approximation <= trial.trueInformation + kScoreTolerance ? 1 : 0;
  }
  double covariance = 0;
  double trueSquares = 0;
  double approximateSquares = 0;
  for (const StudyTrial& trial : trials) {
    const double x = trial.trueInformation - meanTrue;
    const double y = trial.*approximation - meanApproximate;
    covariance += x * y;
    trueSquares += x * x;
    approximateSquares += y * y;
  }
  StudyFit fit{std::nullopt, {-1, 1}, meanTrue - meanApproximate, below / count};
  if (std::min(trueSquares, approximateSquares) <= count * kScoreTolerance * kScoreTolerance) return fit;
  const double r = std::clamp(covariance / std::sqrt(trueSquares * approximateSquares), -1.0, 1.0);
  fit.correlation = r;
  if (count > 3) {
    const double half = 1.96 / std::sqrt(count - 3);
    fit.interval = {std::tanh(std::atanh(r) - half), std::tanh(std::atanh(r) + half)};
  }
  return fit;
}

}  // namespace

InformationStudy studyInformation(const Corpus& corpus, const StudySettings& settings, const Job& job) {
  PatternSpace space = settings.space.suitedTo(corpus.kind()).withOneStructure();
  space.shared = true;
  validate(space, corpus.kind());
  validateBits(space, settings.bits);
  if (settings.trials < 1 || settings.trials > kMostStudyTrials) {
    throw Error(fmt::format("The study takes 1 to {} trials, not {}.", kMostStudyTrials, settings.trials));
  }
  const Corpus usable = corpus.atLeast(space.leastShape());
  const std::vector<int> samples = studiedSamples(usable, settings.seed);
  requireTwoClasses(usable, samples);
  const TrainingSet training(usable, samples, settings.seed);
  space = calibrated(space, training, job.quiet());
  const InformationTable table = informationTables(training, space, job.part(0, 0.05, "Counting patterns")).front();

  std::vector<PlacedStructure> subsets(settings.trials);
  for (int trial = 0; trial < settings.trials; ++trial) {
    subsets[trial].structure =
        randomStructure(space.neighbourhood, settings.bits, deriveSeed(settings.seed, "subset", trial));
  }
  const std::vector<Information> information =
      trueInformation(training, space, subsets, job.part(0.05, 1, "Measuring random structures"));

  InformationStudy study{.settings = settings,
                         .positiveInteractionShare = table.positiveInteractionShare(),
                         .skipped = usable.dataset().skipped};
  study.settings.space.neighbourhood = space.neighbourhood;
  study.settings.space.thresholds = space.thresholds;
  for (int trial = 0; trial < settings.trials; ++trial) {
    const Structure& subset = subsets[trial].structure;
    study.trials.push_back({subset, information[trial].bits,
                            approximateInformation(selectAmong(table, Selector::Mcmi, subset)),
                            approximateInformation(selectAmong(table, Selector::Mmcmi, subset))});
  }
  study.mcmi = fitOf(study.trials, &StudyTrial::mcmi);
  study.mmcmi = fitOf(study.trials, &StudyTrial::mmcmi);
  return study;
}

}  // namespace lbpw
