#include "core/tasks/classify/trials.hpp"

#include <nlohmann/json.hpp>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/features/grid_descriptor.hpp"

namespace lbpw {

Outcome outcomeOf(int sample, const Decision& decision, int truth, int classCount) {
  if (const std::optional<Estimate>& found = decision.estimate)
    return {.sample = sample, .scores = {float(found->value), float(found->interval.low), float(found->interval.high)}};
  std::vector<float> scores(decision.scores.begin(), decision.scores.end());
  scores.resize(classCount);
  const int rank = rankAmong(scores, decision.label, truth, classCount);
  return {sample, decision.label, rank, std::move(scores)};
}

namespace {

/// The features that a memo keeps.
struct KeptFeatures {
  std::map<std::string, KnownFeatures> unlearned;  ///< By method and arguments.
  KnownFeatures learned;                           ///< Of the descriptor that was fitted last.
  MethodSpec method;                               ///< That descriptor's, with every argument.
  std::vector<int> training;
  std::uint64_t seed = 0;

  /// Unless they take little memory, forgets the features of all methods but one.
  void makeRoomFor(const std::string& kept) {
    constexpr std::size_t kMostKeptValues = std::size_t{24} << 20;
    std::size_t values = 0;
    std::erase_if(unlearned, [&](const auto& entry) {
      if (entry.first == kept) return false;
      std::size_t own = 0;
      for (const auto& [sample, features] : entry.second.bySample)
        own += features.values.size() + features.indices.size();
      const bool fits = values + own <= kMostKeptValues;
      values += fits ? own : 0;
      return !fits;
    });
  }
};

struct TrialRunner {
  Corpus corpus;
  ResolvedMethod resolved;
  Experiment experiment;
  std::shared_ptr<Memo> memo;

  void describe(KnownFeatures& known, KnownFeatures longer, const Split& split, const WhiteLevel& white,
                const Job& job) const;
  const KnownFeatures* sharedFeatures(const Trial& trial, const TrainingSet& training, const Job& job) const;
  std::vector<TrialResult> operator()(const Trial& trial, const Job& job) const;
};

/// Gives `known` the samples that it lacks, from the features of `longer` where they follow from those.
void TrialRunner::describe(KnownFeatures& known, KnownFeatures longer, const Split& split, const WhiteLevel& white,
                           const Job& job) const {
  std::vector<int> missing = split.train;
  missing.insert(missing.end(), split.test.begin(), split.test.end());
  std::erase_if(missing, [&](int sample) { return !known.bySample.try_emplace(sample).second; });
  if (missing.empty()) return;
  const std::optional<StructureSet> from = longer.descriptor ? longer.descriptor->learned().grid : std::nullopt;
  const std::optional<StructureSet> to = known.descriptor->learned().grid;
  if (!from || !to) longer = {};
  const Stopwatch watch;
  parallelFor(missing.size(), job, [&](std::size_t index) {
    const int sample = missing[index];
    std::optional<FeatureVector> summed;
    if (const auto found = longer.bySample.find(sample); from && to && found != longer.bySample.end())
      summed = withShorterCodes(std::exchange(found->second, {}), corpus.shape(sample), *from, *to);
    known.bySample.at(sample) =
        summed ? std::move(*summed) : known.descriptor->describe(corpus.media(sample, white, job), job);
  });
  if (known.secondsEach == 0) known.secondsEach = watch.seconds() / double(missing.size());
}

/// Null where the training had better describe its samples as it goes.
const KnownFeatures* TrialRunner::sharedFeatures(const Trial& trial, const TrainingSet& training,
                                                 const Job& job) const {
  auto& kept = memo->at<KeptFeatures>("features");
  MethodSpec method{resolved.method->name, resolved.arguments.values()};
  kept.makeRoomFor(method.text());
  KnownFeatures last = std::exchange(kept.learned, {});
  if (!resolved.method->fit) {
    KnownFeatures& known = kept.unlearned[method.text()];
    if (!known.descriptor) known.descriptor = fitDescriptor(resolved, training, job).descriptor;
    describe(known, {}, trial.split, training.white(), job);
    return &known;
  }
  // A method's own trials are timed, and a large set's descriptor learns from its landmarks alone.
  if (!trial.answersOnly || !takesClassifier(method) ||
      training.size() > experiment.classifier.mostLandmarks(training.classCount()))
    return nullptr;

  MethodSpec before = std::exchange(kept.method, method);
  const bool sameSamples = std::exchange(kept.training, trial.split.train) == trial.split.train;
  const bool sameSeed = std::exchange(kept.seed, training.seed()) == training.seed();
  if (last.descriptor && before == method && sameSamples && sameSeed) {
    kept.learned = std::exchange(last, {});
  } else {
    if (method.values.erase("bits") == 0 || before.values.erase("bits") == 0 || before != method) last = {};
    kept.learned.descriptor = fitDescriptor(resolved, training, job.part(0, 0.4)).descriptor;
  }
  describe(kept.learned, std::move(last), trial.split, training.white(), job.part(0.4, 1));
  return &kept.learned;
}

std::vector<TrialResult> TrialRunner::operator()(const Trial& trial, const Job& job) const {
  const Split& split = trial.split;
  const std::vector<const Corpus*>& testCorpora = trial.tested;
  const TrainingSet training(corpus, split.train, deriveSeed(experiment.seed, "trial", trial.number), memo);
  constexpr double kDescribingShare = 0.4;
  const KnownFeatures* known = sharedFeatures(trial, training, job.part(0, kDescribingShare));
  const double described = known != nullptr ? kDescribingShare : 0;
  const double secondsEach = known != nullptr ? known->secondsEach : 0;

  const double tested = double(split.test.size() * testCorpora.size());
  const double trained = 1 - (1 - described) * tested / (tested + 1.5 * double(split.train.size()));
  // Only an SVM is trained again to calibrate it. Kernel ridge may choose its settings by what it holds out.
  const bool skipsCalibration = trial.answersOnly && experiment.taskKind() == TaskKind::Classify &&
                                experiment.classifier.kind != ClassifierKind::KernelRidge &&
                                takesClassifier(experiment.methods.front());
  const Stopwatch trainWatch;
  const Pipeline pipeline =
      trainPipeline(resolved, experiment.classifier, training, job.part(described, trained), known,
                    skipsCalibration ? ValidationLevel::None : ValidationLevel::Calibration);
  // Features that were computed once are charged to every trial, so that methods compare fairly.
  const double trainSeconds = trainWatch.seconds() + secondsEach * double(split.train.size());

  std::vector<TrialResult> results;
  for (const Corpus* other : testCorpora) {
    const Stopwatch testWatch;
    const auto project = [&](std::size_t index) {
      const int sample = split.test[index];
      if (other == nullptr && known != nullptr) return pipeline.project(known->bySample.at(sample));
      const Media media = (other != nullptr ? *other : corpus).media(sample, pipeline.white, job);
      const Shape& least = resolved.needs.leastShape;
      if (media.shape().width < least.width || media.shape().height < least.height) {
        throw Error("{} is too small for {} once it is turned.", corpus.dataset().samples[sample].path.string(),
                    resolved.method->name);
      }
      return pipeline.project(media, job);
    };
    const std::vector<Decision> decisions = decideAll(pipeline.classifier, split.test.size(), project,
                                                      job.part(trained, 1).step(results.size(), testCorpora.size()));
    TrialResult& result = results.emplace_back();
    for (std::size_t index = 0; index < decisions.size(); ++index) {
      const int sample = split.test[index];
      result.outcomes.push_back(outcomeOf(sample, decisions[index], corpus.label(sample), corpus.classCount()));
    }
    result.trainingSamples = training.size();
    result.trainSeconds = trainSeconds;
    result.testSeconds = testWatch.seconds() + secondsEach * double(split.test.size());
    result.learned = pipeline.descriptor->learned();
  }
  return results;
}

}  // namespace

TrialFunction trialsOfWholeSamples(const Experiment& experiment, const Corpus& corpus,
                                   const std::shared_ptr<Memo>& memo) {
  return TrialRunner{corpus, resolve(experiment.methods.front(), experiment.shared, corpus.kind()), experiment, memo};
}

}  // namespace lbpw
