#include "core/tasks/classify/trials.hpp"

#include <nlohmann/json.hpp>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/base/random.hpp"

namespace lbpw {

Outcome outcomeOf(int sample, const Decision& decision, int truth, int classCount) {
  std::vector<float> scores(decision.scores.begin(), decision.scores.end());
  scores.resize(classCount);
  const int rank = rankAmong(scores, decision.label, truth, classCount);
  return {sample, decision.label, rank, std::move(scores)};
}

TrialRunner::TrialRunner(Corpus corpus, ResolvedMethod method, const Experiment& experiment, std::shared_ptr<Memo> memo)
    : corpus_(std::move(corpus)),
      method_(std::move(method)),
      classifier_(experiment.classifier),
      seed_(experiment.seed),
      memo_(std::move(memo)) {}

void TrialRunner::describeOnce(const Split& split, const WhiteLevel& white, const Job& job) {
  if (white != std::exchange(knownWhite_, white)) known_ = {};
  std::vector<int> missing = split.train;
  missing.insert(missing.end(), split.test.begin(), split.test.end());
  std::erase_if(missing, [&](int sample) { return !known_.bySample.try_emplace(sample).second; });
  if (missing.empty()) return;
  const DescriptorPtr descriptor = method_.method->restore(method_.arguments, nullptr);
  const Stopwatch watch;
  parallelFor(missing.size(), job, [&](std::size_t index) {
    known_.bySample.at(missing[index]) = descriptor->describe(corpus_.media(missing[index], white, job), job);
  });
  if (known_.secondsEach == 0) known_.secondsEach = watch.seconds() / double(missing.size());
}

std::vector<TrialResult> TrialRunner::run(const Split& split, std::size_t trial,
                                          const std::vector<const Corpus*>& testCorpora, const Job& job) {
  const TrainingSet training(corpus_, split.train, deriveSeed(seed_, "trial", trial), memo_);
  const bool learns = bool(method_.method->fit);
  const double described = learns || !known_.bySample.empty() ? 0 : 0.5;
  if (!learns) describeOnce(split, training.white(), job.part(0, described));

  const double tested = double(split.test.size() * testCorpora.size());
  const double trained = 1 - (1 - described) * tested / (tested + 1.5 * double(split.train.size()));
  const Stopwatch trainWatch;
  const Pipeline pipeline =
      trainPipeline(method_, classifier_, training, job.part(described, trained), learns ? nullptr : &known_);
  // Features that were computed once are charged to every trial, so that methods compare fairly.
  const double trainSeconds = trainWatch.seconds() + known_.secondsEach * double(split.train.size());

  std::vector<TrialResult> results;
  for (const Corpus* other : testCorpora) {
    const Stopwatch testWatch;
    const auto project = [&](std::size_t index) {
      const int sample = split.test[index];
      if (other == nullptr && !learns) return pipeline.project(known_.bySample.at(sample));
      const Media media = (other != nullptr ? *other : corpus_).media(sample, pipeline.white, job);
      const Shape& least = method_.needs.leastShape;
      if (media.shape().width < least.width || media.shape().height < least.height) {
        throw Error("{} is too small for {} once it is turned.", corpus_.dataset().samples[sample].path.string(),
                    method_.method->name);
      }
      return pipeline.project(media, job);
    };
    const std::vector<Decision> decisions = decideAll(pipeline.classifier, split.test.size(), project,
                                                      job.part(trained, 1).step(results.size(), testCorpora.size()));
    TrialResult& result = results.emplace_back();
    for (std::size_t index = 0; index < decisions.size(); ++index) {
      const int sample = split.test[index];
      result.outcomes.push_back(outcomeOf(sample, decisions[index], corpus_.label(sample), corpus_.classCount()));
    }
    result.trainingSamples = training.size();
    result.trainSeconds = trainSeconds;
    result.testSeconds = testWatch.seconds() + known_.secondsEach * double(split.test.size());
    result.learned = pipeline.descriptor->learned();
  }
  return results;
}

}  // namespace lbpw
