#include "core/evaluation/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/base/error.hpp"
#include "core/evaluation/check.hpp"
#include "core/evaluation/preset.hpp"
#include "core/evaluation/sweep.hpp"
#include "core/evaluation/trials.hpp"

namespace lbpw {
namespace {

bool hasAnyColour(const Corpus& corpus) {
  for (int sample = 0; sample < corpus.size(); ++sample) {
    if (corpus.hasColour(sample)) return true;
  }
  return false;
}

std::string titleWithin(const Experiment& experiment, MethodSpec spec) {
  if (!findMethod(spec.name).definedByDefaults) return titleOf(spec);
  for (const Parameter& parameter : findMethod(spec.name).parameters) {
    const auto shared = experiment.shared.find(parameter.name);
    if (shared != experiment.shared.end() && parameter.checked(shared->second) != parameter.fallback) {
      spec.values.insert(*shared);
    }
  }
  return titleOf(spec);
}

/// A method of an earlier result.
struct Precedent {
  const ExperimentResult* result;
  const MethodResult* method;
};

/// Every earlier method whose trials are those that method `index` of `planned` would have.
std::vector<Precedent> precedentsOf(const ExperimentResult& planned, std::size_t index, MediaKind kind,
                                    const EarlierResults& earlier) {
  const Experiment& now = planned.experiment;
  const MethodSpec& spec = now.methods[index];
  const ParameterValues values = resolve(spec, now.shared, kind).arguments.values();
  std::vector<Precedent> precedents;
  for (const auto& result : earlier) {
    const Experiment& then = result->experiment;
    if (result->revision != planned.revision || result->fingerprint != planned.fingerprint || then.data != now.data ||
        then.seed != now.seed || then.preprocessing != now.preprocessing ||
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

std::vector<TrialResult> runTrials(TrialRunner runner, const std::vector<Split>& splits, const std::string& title,
                                   const Job& job) {
  std::vector<TrialResult> trials;
  trials.reserve(splits.size());
  for (std::size_t trial = 0; trial < splits.size(); ++trial) {
    const std::string stage =
        splits.size() > 1 ? fmt::format("{}: trial {} of {}", title, trial + 1, splits.size()) : title;
    trials.push_back(std::move(runner.run(splits[trial], trial, {nullptr}, job.step(trial, splits.size(), stage))[0]));
  }
  return trials;
}

}  // namespace

bool wantsColour(const Experiment& experiment) {
  bool colour = false;
  for (const MethodSpec& spec : experiment.methods) {
    const Method& method = findMethod(spec.name);
    try {
      colour = resolve(spec, experiment.shared, method.forImages ? MediaKind::Image : MediaKind::Clip).needs.colour ||
               colour;
    } catch (const Error&) {
      if (!method.forClips) throw;
      resolve(spec, experiment.shared, MediaKind::Clip);
    }
  }
  return colour;
}

Corpus corpusFor(const Experiment& experiment, const Job& job, const Corpus* loaded, std::size_t pixelBudget) {
  validate(experiment.classifier);
  const bool colour = wantsColour(experiment);
  if (loaded != nullptr && loaded->source() == experiment.data &&
      loaded->options().preprocessing == experiment.preprocessing &&
      (!colour || loaded->options().keepColour || !hasAnyColour(*loaded))) {
    return *loaded;
  }
  return Corpus::load(experiment.data, {experiment.preprocessing, colour, pixelBudget}, job);
}

Corpus corpusToAdd(const Experiment& trained, const DataSource& data, const Job& job, const Corpus* loaded,
                   std::size_t pixelBudget) {
  return corpusFor({.data = data, .preprocessing = trained.preprocessing, .methods = trained.methods}, job, loaded,
                   pixelBudget);
}

ExperimentPlan planExperiment(const Experiment& experiment, const Corpus& corpus) {
  checkExperiment(experiment, corpus.kind());
  // All methods share one set of samples, so that their splits are the same.
  const Shape least = leastShapeOf(resolveAll(experiment, corpus.kind()));
  const Corpus usable = experiment.protocol.kind == Protocol::Kind::Halves
                            ? corpus.atLeast({2 * least.width, least.height, least.frames}).halves()
                            : corpus.atLeast(least);
  SplitPlan plan =
      planSplits(usable, experiment.protocol, experiment.seed,
                 followsPresetProtocol(experiment) ? KeepTogether::ExactDuplicates : KeepTogether::AllDuplicates);
  for (const Split& split : plan.splits) requireTwoClasses(usable, split.train);
  for (const Sweep& sweep : experiment.sweeps) requireRoomToTurn(sweep, usable, plan.splits, least);

  ExperimentResult result{.experiment = experiment,
                          .protocol = plan.protocol,
                          .dataset = usable.dataset(),
                          .splits = std::move(plan.splits),
                          .units = independentUnits(usable),
                          .fingerprint = usable.fingerprint()};
  std::vector<std::string>& warnings = result.dataset.warnings;
  warnings.insert(warnings.end(), plan.warnings.begin(), plan.warnings.end());
  if (std::ranges::any_of(experiment.methods, [](const MethodSpec& spec) { return findMethod(spec.name).handMade; })) {
    warnings.emplace_back("A custom structure that was chosen by looking at this dataset has seen its test samples.");
  }
  return {usable, std::move(result)};
}

ExperimentResult runExperiment(const Experiment& experiment, const Corpus& corpus, const Job& job,
                               const PartialResultSink& onPartial, const EarlierResults& earlier) {
  ExperimentPlan plan = planExperiment(experiment, corpus);
  ExperimentResult& result = plan.result;
  const std::vector<ResolvedMethod> methods = resolveAll(experiment, corpus.kind());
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
    efforts[index + 1] = efforts[index] + (precedents[index].empty() ? methods[index].method->effort : 0);
  }

  const auto memo = std::make_shared<Memo>();
  for (std::size_t index = 0; index < methods.size(); ++index) {
    MethodResult method{experiment.methods[index].text(), titleWithin(experiment, experiment.methods[index])};
    if (precedents[index].empty()) {
      const Job own =
          job.part(0, 1 / effort).part(efforts[index] / efforts.back(), efforts[index + 1] / efforts.back());
      method.trials = runTrials({plan.corpus, methods[index], experiment, memo}, result.splits, method.title, own);
    } else {
      method.trials = precedents[index].front().method->trials;
    }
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
