#include "core/tasks/tuning.hpp"

#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "core/learners/search.hpp"
#include "core/tasks/sweeps.hpp"

namespace lbpw {
namespace {

/// Trains a model on the split as a user would, and tests it.
std::vector<TrialResult> plainTrial(const Experiment& experiment, const Corpus& corpus, const Trial& trial,
                                    const Job& job) {
  Dataset sides = corpus.dataset();
  for (Sample& sample : sides.samples) sample.role = Role::Test;
  for (const int sample : trial.split.train) sides.samples[sample].role = Role::Train;
  const Stopwatch trainWatch;
  const AnyModel model = trainModel(experiment, corpus.withTargets(std::move(sides)), job.part(0, 0.75));
  const double trainSeconds = trainWatch.seconds();
  return mapped(indicesBelow(trial.tested.size()), [&](std::size_t index) {
    const Stopwatch testWatch;
    TrialResult result = taskOf(experiment)
                             .test(model, trial.tested[index] ? *trial.tested[index] : corpus, trial.split.test,
                                   job.part(0.75, 1).step(index, trial.tested.size()));
    result.trainSeconds = trainSeconds;
    result.testSeconds = testWatch.seconds();
    return result;
  });
}

std::optional<double> meanRecallOf(const Tally& tally, int classCount) {
  return meanOfPresent(mapped(indicesBelow(classCount), [&](int label) { return shareOf(tally, label, label); }));
}

/// Whether a model can be trained on one side and judged on the other.
bool canValidateOn(const Corpus& corpus, const Split& split) {
  const auto isAnother = [&](int sample) { return corpus.label(sample) != corpus.label(split.train.front()); };
  return !split.test.empty() &&
         (corpus.dataset().task != TaskKind::Classify || std::ranges::any_of(split.train, isAnother));
}

}  // namespace

std::vector<std::vector<int>> groupsSharingWork(const std::vector<Experiment>& variants) {
  std::vector<std::vector<int>> groups;
  std::map<std::string, std::size_t> placeOfFeatures;
  const auto bitsOf = [&](int index) {
    const ParameterValues& own = variants[index].methods.front().values;
    return own.contains("bits") ? numberIn<int>(own.at("bits")).value_or(0) : 0;
  };
  for (const int index : indicesBelow(variants.size())) {
    MethodSpec method = variants[index].methods.front();
    method.values.erase("bits");
    const bool shares = !labelsPixels(variants[index].taskKind()) && takesClassifier(method);
    const std::size_t place =
        shares ? placeOfFeatures.emplace(method.text(), groups.size()).first->second : groups.size();
    groups.resize(std::max(groups.size(), place + 1));
    groups[place].push_back(index);
  }
  // The histograms of a shorter structure are sums over those of a longer one.
  for (std::vector<int>& group : groups) std::ranges::stable_sort(group, std::greater{}, bitsOf);
  return groups;
}

ParameterValues chooseTunedValues(const Experiment& experiment, const Corpus& corpus, const std::vector<int>& samples,
                                  const Job& job, const std::shared_ptr<Memo>& memo) {
  const Experiment alone = aloneWith(experiment, experiment.methods.at(0));
  if (alone.tunings.empty()) return {};
  const Dataset& dataset = corpus.dataset();
  if (dataset.task == TaskKind::Inspect && std::ranges::all_of(samples, [&](int one) { return dataset.isGood(one); })) {
    throw Error(
        "An inspector is tuned on defective images, and its training set has none. Add some, or divide all images "
        "into folds (--folds).");
  }
  const auto variantAt = [&](const ParameterValues& values) { return aloneWith(alone, alone.methods.front(), values); };
  const std::vector<ParameterValues> all = gridOf(alone.tunings);
  const std::vector<ParameterValues> grid = filtered(
      all, [&](const ParameterValues& values) { return reasonAgainst(variantAt(values), corpus.kind()).empty(); });
  if (grid.empty()) throw Error(reasonAgainst(variantAt(all.front()), corpus.kind()));
  if (grid.size() == 1) return grid.front();

  const std::vector<Experiment> variants = mapped(grid, variantAt);
  const TaskMetric& metric = taskOf(alone).metrics.front();
  const auto validate = [&](const std::vector<int>& trained, const std::vector<int>& heldOut, const Job& own) {
    const auto hasTarget = [&](int sample) { return corpus.label(sample) >= 0 || dataset.samples[sample].pixelLabels; };
    const Trial trial{.split = {valuesAt(samples, trained), filtered(valuesAt(samples, heldOut), hasTarget)},
                      .answersOnly = true};
    if (!canValidateOn(corpus, trial.split)) return std::vector<Tally>();
    std::vector<Tally> tallies(variants.size());
    std::size_t done = 0;
    for (const std::vector<int>& group : groupsSharingWork(variants)) {
      for (const int index : group) {
        const TrialFunction run = trialsOf(variants[index], corpus, memo);
        tallies[index] = metric.tallyOver(dataset, run(trial, own.step(done++, variants.size())));
      }
    }
    return tallies;
  };
  const auto meritOf = [&](const Tally& tally) -> std::optional<double> {
    if (dataset.task == TaskKind::Classify) return meanRecallOf(tally, corpus.classCount());
    const std::optional<double> value = metric.valueOf(tally);
    return value ? std::optional(metric.merit(*value)) : std::nullopt;
  };
  const FoldSource folds = [&](int count) {
    return validationFolds(corpus, samples, count, deriveSeed(alone.seed, "tuning"));
  };
  const std::optional<int> best =
      prefixingErrors("Tuning trains on two thirds of the training set, and failed there. ",
                      [&] { return chooseByValidation<Cases>(folds, validate, meritOf, job); });
  if (!best) throw Error("The training set has too few distinct samples, or groups, to hold any out for tuning.");
  return grid[*best];
}

ParameterValues chooseTunedValues(const Experiment& experiment, const Corpus& corpus, const Job& job) {
  const Experiment alone = aloneWith(experiment, experiment.methods.at(0));
  if (alone.tunings.empty()) return {};
  const Corpus usable = corpus.atLeast(needsOf(alone, corpus.kind()).leastShape);
  return chooseTunedValues(alone, usable, usable.learnableSamples(), job);
}

TrialFunction trialsOf(const Experiment& experiment, const Corpus& corpus, const std::shared_ptr<Memo>& memo) {
  const Experiment alone = aloneWith(experiment, experiment.methods.at(0));
  if (alone.tunings.empty()) {
    if (const Task& task = taskOf(alone); task.trials) return task.trials(alone, corpus, memo);
    return [=](const Trial& trial, const Job& job) { return plainTrial(alone, corpus, trial, job); };
  }
  return [=](const Trial& trial, const Job& job) {
    constexpr double kTuningShare = 0.85;
    const Stopwatch watch;
    const ParameterValues chosen = chooseTunedValues(alone, corpus, trial.split.train, job.part(0, kTuningShare), memo);
    const double seconds = watch.seconds();
    std::vector<TrialResult> results =
        trialsOf(aloneWith(alone, alone.methods.front(), chosen), corpus, memo)(trial, job.part(kTuningShare, 1));
    for (TrialResult& result : results) {
      result.tuned = chosen;
      result.trainSeconds += seconds;
    }
    return results;
  };
}

}  // namespace lbpw
