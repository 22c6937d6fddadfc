#include "core/evaluation/runner.hpp"

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/evaluation/preset.hpp"
#include "core/evaluation/sweep.hpp"
#include "core/tasks/classify/pipeline.hpp"
#include "core/tasks/task.hpp"

namespace lbpw {
namespace {

/// A method of an earlier result.
struct Precedent {
  const ExperimentResult* result;
  const MethodResult* method;
};

/// Every earlier method whose trials are those that method `index` of `planned` would have.
std::vector<Precedent> precedentsOf(const ExperimentResult& planned, std::size_t index, MediaKind kind,
                                    const EarlierResults& earlier) {
  // A fingerprint does not cover the labels of pixels.
  if (planned.dataset.task != TaskKind::Classify) return {};
  const Experiment& now = planned.experiment;
  const MethodSpec& spec = now.methods[index];
  const ParameterValues values = resolve(spec, now.shared, kind).arguments.values();
  std::vector<Precedent> precedents;
  for (const auto& result : earlier) {
    const Experiment& then = result->experiment;
    if (then.task != now.task || result->revision != planned.revision || result->fingerprint != planned.fingerprint ||
        then.data != now.data || then.seed != now.seed || then.preprocessing != now.preprocessing ||
        (takesClassifier(spec) && then.classifier != now.classifier) ||
        then.classifier.landmarks != now.classifier.landmarks || result->splits != planned.splits) {
      continue;
    }
    for (const MethodResult& method : result->methods) {
      if (method.outside) continue;
      const MethodSpec other = MethodSpec::parse(method.name);
      if (other.name == spec.name && resolve(other, then.shared, kind).arguments.values() == values) {
        precedents.push_back({result.get(), &method});
      }
    }
  }
  return precedents;
}

std::optional<SweepCurve> curveAmong(const std::vector<Precedent>& precedents, const Sweep& sweep) {
  for (const auto& [result, method] : precedents) {
    for (const SweepResult& swept : result->sweeps) {
      const auto curve = std::ranges::find(swept.curves, method->title, &SweepCurve::title);
      if (swept.sweep == sweep && curve != swept.curves.end()) return *curve;
    }
  }
  return std::nullopt;
}

/// Trains a model on the split as a user would, and tests it.
TrialResult plainTrial(const Experiment& experiment, const Corpus& corpus, const Split& split, const Job& job) {
  Dataset sides = corpus.dataset();
  for (Sample& sample : sides.samples) sample.role = Role::Test;
  for (const int sample : split.train) sides.samples[sample].role = Role::Train;
  const Stopwatch watch;
  const AnyModel model = trainModel(experiment, corpus.withTargets(std::move(sides)), job.part(0, 0.75));
  const double trained = watch.seconds();
  TrialResult trial = taskOf(experiment).test(model, corpus, split.test, job.part(0.75, 1));
  trial.trainSeconds = trained;
  trial.testSeconds = watch.seconds() - trained;
  return trial;
}

TrialFunction trialsOf(Experiment experiment, std::size_t method, const Corpus& corpus,
                       const std::shared_ptr<Memo>& memo) {
  if (const Task& task = taskOf(experiment); task.trials) return task.trials(experiment, method, corpus, memo);
  experiment.methods = {experiment.methods[method]};
  return [=](const Split& split, std::size_t /*trial*/, const Job& job) {
    return plainTrial(experiment, corpus, split, job);
  };
}

std::vector<TrialResult> runTrials(const TrialFunction& run, const std::vector<Split>& splits, const std::string& title,
                                   const Job& job) {
  return mapped(indicesBelow(splits.size()), [&](std::size_t trial) {
    const std::string stage =
        splits.size() > 1 ? fmt::format("{}: trial {} of {}", title, trial + 1, splits.size()) : title;
    return run(splits[trial], trial, job.step(trial, splits.size(), stage));
  });
}

/// Before the files are read their kind is unknown, so a method is tried with both, and one that suits neither is
/// refused at once.
LoadOptions loadOptionsOf(const Experiment& experiment, std::size_t pixelBudget) {
  LoadOptions options{
      .preprocessing = experiment.preprocessing, .pixelBudget = pixelBudget, .task = experiment.taskKind()};
  Experiment one = experiment;
  for (const MethodSpec& spec : experiment.methods) {
    one.methods = {spec};
    const bool classifies = options.task == TaskKind::Classify;
    try {
      const bool clips = classifies && !findMethod(spec.name).forImages;
      options.keepColour |= taskOf(one).methods(one, clips ? MediaKind::Clip : MediaKind::Image).front().needs.colour;
    } catch (const Error&) {
      if (!classifies || !findMethod(spec.name).forClips) throw;
      taskOf(one).methods(one, MediaKind::Clip);
    }
  }
  return options;
}

Shape leastShapeFor(const Experiment& experiment, MediaKind kind) {
  Shape least{1, 1, 1};
  for (const TaskMethod& method : taskOf(experiment).methods(experiment, kind)) {
    const auto [width, height, frames] = method.needs.leastShape;
    least = {std::max(least.width, width), std::max(least.height, height), std::max(least.frames, frames)};
  }
  return least;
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
  const Corpus usable = corpus.atLeast(leastShapeFor(experiment, corpus.kind()));
  if (const std::vector<SkippedFile>& skipped = usable.dataset().skipped; skipped.size() > known)
    throw Error("Cannot use {}. {}", skipped[known].path.native(), skipped[known].reason);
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
  const bool classifies = experiment.taskKind() == TaskKind::Classify;
  if (corpus.dataset().task != experiment.taskKind()) throw Error("The samples were listed for another task.");
  // All methods share one set of samples, so that their splits are the same.
  const Shape least = leastShapeFor(experiment, corpus.kind());
  const Corpus usable = experiment.protocol.kind == Protocol::Kind::Halves
                            ? corpus.atLeast({2 * least.width, least.height, least.frames}).halves()
                            : corpus.atLeast(least);
  SplitPlan plan =
      planSplits(usable, experiment.protocol, experiment.seed,
                 followsPresetProtocol(experiment) ? KeepTogether::ExactDuplicates : KeepTogether::AllDuplicates);
  for (const Split& split : plan.splits) {
    if (classifies) requireTwoClasses(usable, split.train);
  }
  for (const Sweep& sweep : experiment.sweeps) requireRoomToTurn(sweep, usable, plan.splits, least);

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
  return {usable, std::move(result)};
}

ExperimentResult runExperiment(const Experiment& experiment, const Corpus& corpus, const Job& job,
                               const PartialResultSink& onPartial, const EarlierResults& earlier) {
  ExperimentPlan plan = planExperiment(experiment, corpus);
  ExperimentResult& result = plan.result;
  const std::vector<TaskMethod> methods = taskOf(experiment).methods(experiment, corpus.kind());
  const auto publish = [&] {
    summarise(result);
    if (onPartial && result.methods.size() + result.sweeps.size() < methods.size() + experiment.sweeps.size()) {
      onPartial(result);
    }
  };

  double effort = 1;
  for (const Sweep& sweep : experiment.sweeps) effort += effortOf(sweep);
  std::vector<std::vector<Precedent>> precedents(methods.size());
  std::vector<double> efforts(methods.size() + 1);
  for (std::size_t index = 0; index < methods.size(); ++index) {
    precedents[index] = precedentsOf(result, index, corpus.kind(), earlier);
    efforts[index + 1] = efforts[index] + (precedents[index].empty() ? methods[index].effort : 0);
  }

  const auto memo = std::make_shared<Memo>();
  for (std::size_t index = 0; index < methods.size(); ++index) {
    MethodResult method{methods[index].name, methods[index].title};
    if (precedents[index].empty()) {
      const Job own =
          job.part(0, 1 / effort).part(efforts[index] / efforts.back(), efforts[index + 1] / efforts.back());
      method.trials = runTrials(trialsOf(experiment, index, plan.corpus, memo), result.splits, method.title, own);
    } else {
      method.trials = precedents[index].front().method->trials;
    }
    takeWarnings(method, result.dataset);
    result.methods.push_back(std::move(method));
    publish();
  }
  const KnownCurve known = [&](const Sweep& sweep, std::size_t index) { return curveAmong(precedents[index], sweep); };
  double spent = 1;
  for (const Sweep& sweep : experiment.sweeps) {
    const double from = std::exchange(spent, spent + effortOf(sweep));
    result.sweeps.push_back(runSweep(sweep, plan.corpus, memo, known, result, job.part(from / effort, spent / effort)));
    publish();
  }
  return std::move(result);
}

}  // namespace lbpw
