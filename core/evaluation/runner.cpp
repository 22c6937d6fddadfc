#include "core/evaluation/runner.hpp"

#include <list>
#include <set>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "core/evaluation/preset.hpp"
#include "core/evaluation/sweep.hpp"
#include "core/evaluation/trial_keys.hpp"
#include "core/tasks/classify/pipeline.hpp"
#include "core/tasks/sweeps.hpp"
#include "core/tasks/tuning.hpp"

namespace lbpw {
namespace {

/// The results of all trials of one training, on test samples that may be harmed.
struct TestCell {
  std::uint64_t key = 0;
  std::optional<Perturbation> harm;
};

/// One method with one value for everything, trained on every split.
struct TrainingCell {
  std::size_t method = 0;
  Experiment alone;
  std::optional<int> trainPerClass;
  std::uint64_t key = 0;
  std::vector<TestCell> tests;  ///< Those that are still to do.
};

/// Measures a plan's methods and the points of its sweeps. What two of them share, or an earlier result has, is not
/// done again.
class CellRunner {
 public:
  CellRunner(ExperimentPlan plan, const EarlierResults& earlier, const Job& job)
      : keys_(plan, job),
        corpus_(plan.corpus),
        result_(std::move(plan.result)),
        methods_(taskOf(result_.experiment).methods(result_.experiment, corpus_.kind())) {
    for (const auto& other : earlier) {
      if (other->revision == result_.revision) remember(*other);
    }
    const Experiment& experiment = result_.experiment;
    for (std::size_t method = 0; method < methods_.size(); ++method) {
      const Experiment alone = aloneWith(experiment, experiment.methods[method]);
      const std::uint64_t key = keys_.of(alone);
      trainings_.push_back({method, alone, {}, key});
      placeOfTraining_.emplace(key, method);
    }
    for (SweepResult& swept : result_.sweeps) {
      auto curve = swept.curves.begin();
      for (std::size_t method = 0; method < methods_.size(); ++method) {
        if (!appliesToAll(axesOf(swept), experiment, experiment.methods[method])) continue;
        auto point = (curve++)->points.begin();
        for (const ParameterValues& values : gridOf(axesOf(swept))) planPoint(method, values, *point++);
      }
    }
  }

  ExperimentResult run(const Job& job, const PartialResultSink& onPartial) {
    const std::vector<std::vector<int>> batches = planBatches();
    const std::vector<double> efforts = mapped(batches, [&](const std::vector<int>& batch) { return effortOf(batch); });
    const double all = std::max(totalOf(efforts), 1e-9);
    double spent = 0;
    for (std::size_t index = 0; index < batches.size(); ++index) {
      const double from = std::exchange(spent, spent + efforts[index]);
      runBatch(batches[index], job.part(from / all, spent / all));
      if (index < methods_.size()) addMethod(index);
      result_.finished = index + 1 == batches.size();
      // A result that holds nothing new could take the place of a fuller one.
      if (!result_.finished && (efforts[index] == 0 || !onPartial)) continue;
      fillIn();
      if (!result_.finished) onPartial(result_);
    }
    return std::move(result_);
  }

 private:
  void remember(const ExperimentResult& other) {
    for (const MethodResult& method : other.methods) {
      if (method.key == 0 || method.outside) continue;
      knownTrials_[method.key] = &method.trials;
      knownPoints_[method.key] = {method.measurements.front().value, method.measurements.front().interval, method.key};
    }
    for (const SweepResult& swept : other.sweeps) {
      for (const SweepCurve& curve : swept.curves) {
        for (const SweepPoint& point : curve.points) knownPoints_.emplace(point.key, point);
      }
    }
  }

  void planPoint(std::size_t method, const ParameterValues& values, SweepPoint& point) {
    TrainingCell training{method, aloneWith(result_.experiment, result_.experiment.methods[method], values)};
    if (!reasonAgainst(training.alone, corpus_.kind()).empty()) return;
    training.key = keys_.of(training.alone);
    TestCell test;
    for (const auto& [key, value] : values) {
      const double number = numberIn<double>(value).value_or(0);
      if (const auto kind = perturbationOf(key)) test.harm = Perturbation{*kind, number};
      if (key != kTrainSweep) continue;
      training.trainPerClass = int(number);
      training.key = deriveSeed(training.key, key, int(number));
    }
    test.key = training.key;
    if (test.harm) test.key = deriveSeed(test.key, fmt::to_string(test.harm->amount), int(test.harm->kind));
    points_.emplace_back(&point, test.key);
    if (!pointKeys_.insert(test.key).second || knownPoints_.contains(test.key)) return;
    const auto [place, isNew] = placeOfTraining_.emplace(training.key, trainings_.size());
    if (isNew) trainings_.push_back(std::move(training));
    trainings_[place->second].tests.push_back(test);
  }

  /// Each method by itself, and then the trainings that only sweeps need, in groups that share work.
  std::vector<std::vector<int>> planBatches() {
    std::vector<std::vector<int>> batches;
    for (int index = 0; index < int(methods_.size()); ++index) {
      TrainingCell& own = trainings_[index];
      const bool first = placeOfTraining_.at(own.key) == std::size_t(index);
      if (first && !knownTrials_.contains(own.key) && std::ranges::count(own.tests, own.key, &TestCell::key) == 0)
        own.tests.push_back({own.key});
      batches.push_back({index});
    }
    std::map<std::pair<std::size_t, std::optional<int>>, std::vector<int>> onSameSamples;
    for (int index = int(methods_.size()); index < int(trainings_.size()); ++index)
      onSameSamples[{trainings_[index].method, trainings_[index].trainPerClass}].push_back(index);
    for (const auto& [samples, cells] : onSameSamples) {
      for (const std::vector<int>& group : groupsSharingWork(mapped(valuesAt(trainings_, cells), &TrainingCell::alone)))
        batches.push_back(valuesAt(cells, group));
    }
    return batches;
  }

  double effortOf(const std::vector<int>& batch) const {
    return totalOf(mapped(batch, [&](int index) {
      const TrainingCell& cell = trainings_[index];
      const double trainings = cell.alone.tunings.empty() ? 1 : 1 + double(gridOf(cell.alone.tunings).size());
      return cell.tests.empty() ? 0 : methods_[cell.method].effort * (trainings + 0.25 * double(cell.tests.size()));
    }));
  }

  std::vector<TrialResult> runTrial(const TrainingCell& cell, bool ofSweep, std::size_t number, const Job& job) const {
    const std::uint64_t seed = result_.experiment.seed;
    Trial trial{result_.splits[number], number, {}, ofSweep};
    if (cell.trainPerClass)
      trial.split = thinned(trial.split, corpus_, *cell.trainPerClass, deriveSeed(seed, "thinning", number));
    std::list<Corpus> harmed;
    trial.tested = mapped(cell.tests, [&](const TestCell& test) -> const Corpus* {
      return test.harm ? &harmed.emplace_back(corpus_.perturbed(*test.harm, deriveSeed(seed, "disturbance"))) : nullptr;
    });
    return trialsOf(cell.alone, corpus_, memo_)(trial, job);
  }

  /// Split by split, so that each training finds the features of the one before.
  void runBatch(const std::vector<int>& batch, const Job& job) {
    const bool ofSweep = batch.front() >= int(methods_.size());
    const std::string title = methods_[trainings_[batch.front()].method].title + (ofSweep ? ", sweep" : "");
    const std::size_t trials = result_.splits.size();
    std::map<std::uint64_t, std::vector<TrialResult>> measured;
    for (std::size_t trial = 0; trial < trials; ++trial) {
      const Job own =
          job.step(trial, trials, trials > 1 ? fmt::format("{}: trial {} of {}", title, trial + 1, trials) : title);
      for (std::size_t place = 0; place < batch.size(); ++place) {
        const TrainingCell& cell = trainings_[batch[place]];
        if (cell.tests.empty()) continue;
        auto test = cell.tests.begin();
        for (TrialResult& one : runTrial(cell, ofSweep, trial, own.step(place, batch.size())))
          measured[(test++)->key].push_back(std::move(one));
      }
    }
    for (auto& [key, results] : measured) {
      if (pointKeys_.contains(key)) {
        const Measurement first = firstMeasurementOf(results, result_);
        knownPoints_[key] = {first.value, first.interval, key};
      }
      if (!ofSweep && key == trainings_[batch.front()].key) newTrials_ = std::move(results);
    }
  }

  void addMethod(std::size_t index) {
    const std::uint64_t key = trainings_[index].key;
    MethodResult method{methods_[index].name, methods_[index].title, std::exchange(newTrials_, {})};
    if (method.trials.empty()) {
      method.trials = knownTrials_.contains(key) ? *knownTrials_.at(key)
                                                 : std::ranges::find(result_.methods, key, &MethodResult::key)->trials;
    }
    method.key = key;
    takeWarnings(method, result_.dataset);
    result_.methods.push_back(std::move(method));
  }

  void fillIn() {
    for (const auto& [point, key] : points_) {
      if (knownPoints_.contains(key)) *point = knownPoints_.at(key);
    }
    if (result_.methods.back().measurements.empty()) summarise(result_);
  }

  TrialKeys keys_;
  Corpus corpus_;
  ExperimentResult result_;
  std::vector<TaskMethod> methods_;
  std::vector<TrainingCell> trainings_;                        ///< The methods' own come first.
  std::vector<std::pair<SweepPoint*, std::uint64_t>> points_;  ///< Of `result_`, with the keys that they wait for.
  std::set<std::uint64_t> pointKeys_;
  std::map<std::uint64_t, std::size_t> placeOfTraining_;  ///< The first with each key.
  std::map<std::uint64_t, const std::vector<TrialResult>*> knownTrials_;
  std::map<std::uint64_t, SweepPoint> knownPoints_;
  std::vector<TrialResult> newTrials_;  ///< Of the method that has just run.
  std::shared_ptr<Memo> memo_ = std::make_shared<Memo>();
};

/// Before the files are read their kind is unknown, so a method is tried with both, and one that suits neither is
/// refused at once.
LoadOptions loadOptionsOf(const Experiment& experiment, std::size_t pixelBudget) {
  const TaskKind task = experiment.taskKind();
  Experiment one = experiment;
  for (const MethodSpec& spec : experiment.methods) {
    one.methods = {spec};
    const bool forClips = !labelsPixels(task) && findMethod(spec.name).forClips;
    if (!reasonAgainst(one, MediaKind::Image).empty())
      taskOf(one).methods(one, forClips ? MediaKind::Clip : MediaKind::Image);
  }
  return {.preprocessing = experiment.preprocessing,
          .keepColour = needsOf(experiment, MediaKind::Image).colour,
          .pixelBudget = pixelBudget,
          .task = task};
}

}  // namespace

Corpus corpusFor(const Experiment& experiment, const Job& job, const Corpus* loaded, std::size_t pixelBudget) {
  const LoadOptions options = loadOptionsOf(experiment, pixelBudget);
  if (loaded != nullptr && loaded->source() == experiment.data && loaded->dataset().task == options.task &&
      loaded->options().preprocessing == experiment.preprocessing &&
      (!options.keepColour || loaded->options().keepColour || !loaded->hasAnyColour())) {
    return *loaded;
  }
  return Corpus::load(experiment.data, options, job);
}

Corpus corpusOf(const Experiment& experiment, Dataset samples, const Job& job) {
  const std::size_t known = samples.skipped.size();
  Corpus corpus = Corpus::fromSamples(std::move(samples), loadOptionsOf(experiment, kDefaultPixelBudget), job);
  const Corpus usable = corpus.atLeast(needsOf(experiment, corpus.kind()).leastShape);
  if (const std::vector<SkippedFile>& skipped = usable.dataset().skipped; skipped.size() > known)
    throw Error("Cannot use {}. {}", skipped[known].path.string(), skipped[known].reason);
  return corpus;
}

Corpus corpusToTrain(const Experiment& experiment, const Job& job, std::size_t pixelBudget) {
  LoadOptions options = loadOptionsOf(experiment, pixelBudget);
  // A classifier also lists the classes that only its test samples have.
  options.withTests = options.task == TaskKind::Classify;
  return Corpus::load(experiment.data, options, job);
}

Corpus corpusToAdd(const Experiment& trained, const DataSource& data, const Job& job, const Corpus* loaded,
                   std::size_t pixelBudget) {
  return corpusFor({.data = data, .preprocessing = trained.preprocessing, .methods = trained.methods}, job, loaded,
                   pixelBudget);
}

ExperimentPlan planExperiment(const Experiment& experiment, const Corpus& corpus) {
  checkExperiment(experiment, corpus.kind());
  const bool classifies = !labelsPixels(experiment.taskKind());
  if (corpus.dataset().task != experiment.taskKind()) throw Error("The samples were listed for another task.");
  // All methods share one set of samples, so that their splits are the same.
  const Shape least = needsOf(experiment, corpus.kind()).leastShape;
  const Corpus usable = experiment.protocol.kind == Protocol::Kind::Halves
                            ? corpus.atLeast({2 * least.width, least.height, least.frames}).halves()
                            : corpus.atLeast(least);
  SplitPlan plan =
      planSplits(usable, experiment.protocol, experiment.seed,
                 followsPresetProtocol(experiment) ? KeepTogether::ExactDuplicates : KeepTogether::AllDuplicates);
  for (const Split& split : plan.splits) {
    if (classifies) requireTwoClasses(usable, split.train);
  }

  ExperimentResult result{.experiment = experiment,
                          .protocol = plan.protocol,
                          .dataset = usable.dataset(),
                          .splits = std::move(plan.splits),
                          .units = independentUnits(usable),
                          .fingerprint = usable.fingerprint()};
  std::vector<std::string>& warnings = result.dataset.warnings;
  warnings.insert(warnings.end(), plan.warnings.begin(), plan.warnings.end());
  if (classifies &&
      std::ranges::any_of(experiment.methods, [](const MethodSpec& spec) { return findMethod(spec.name).handMade; })) {
    warnings.emplace_back("A custom structure that was chosen by looking at this dataset has seen its test samples.");
  }
  result.sweeps = planSweeps(result, usable, least);
  if (experiment.reference)
    result.reference = int(std::ranges::find(experiment.methods, *experiment.reference) - experiment.methods.begin());
  return {usable, std::move(result)};
}

EarlierResults sharedResults(const std::vector<ExperimentResult>& results) {
  return mapped(results, [](const ExperimentResult& one) { return std::make_shared<const ExperimentResult>(one); });
}

ExperimentResult runExperiment(const Experiment& experiment, const Corpus& corpus, const Job& job,
                               const PartialResultSink& onPartial, const EarlierResults& earlier) {
  return CellRunner(planExperiment(experiment, corpus), earlier, job).run(job, onPartial);
}

}  // namespace lbpw
