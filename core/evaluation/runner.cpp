#include "core/evaluation/runner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/evaluation/sweep.hpp"
#include "core/evaluation/trials.hpp"

namespace lbpw {
namespace {

/// Whether any method wants colour. Before the files are read their kind is unknown, so a method is tried with both,
/// and one that suits neither is refused at once.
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

bool hasAnyColour(const Corpus& corpus) {
  for (int sample = 0; sample < corpus.size(); ++sample) {
    if (corpus.hasColour(sample)) return true;
  }
  return false;
}

}  // namespace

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

ExperimentResult runExperiment(const Experiment& experiment, const Corpus& corpus, const Job& job,
                               const PartialResultSink& onPartial, const EarlierResults&) {
  const std::vector<ResolvedMethod> methods = resolveAll(experiment, corpus.kind());
  double effort = 1;
  for (const Sweep& sweep : experiment.sweeps) {
    validate(sweep, experiment, corpus.kind());
    effort += effortOf(sweep);
  }
  // All methods share one set of samples, so that their splits are the same.
  Shape least = leastShapeOf(methods);
  const bool halved = experiment.protocol.kind == Protocol::Kind::Halves;
  if (halved) least.width *= 2;
  const Corpus usable = halved ? corpus.atLeast(least).halves() : corpus.atLeast(least);
  const SplitPlan plan = planSplits(usable, experiment.protocol, experiment.seed);
  for (const Split& split : plan.splits) requireTwoClasses(usable, split.train);

  ExperimentResult result{experiment, plan.protocol, usable.dataset()};
  std::vector<std::string>& warnings = result.dataset.warnings;
  warnings.insert(warnings.end(), plan.warnings.begin(), plan.warnings.end());
  if (std::ranges::count(experiment.methods, "custom", &MethodSpec::name) > 0) {
    warnings.emplace_back("A custom structure that was chosen by looking at this dataset has seen its test samples.");
  }
  const auto publish = [&] {
    summarise(result);
    if (onPartial) onPartial(result);
  };

  const auto memo = std::make_shared<Memo>();
  const std::size_t trials = plan.splits.size();
  std::vector<double> efforts{0};
  for (const ResolvedMethod& method : methods) efforts.push_back(efforts.back() + method.method->effort);
  for (std::size_t index = 0; index < methods.size(); ++index) {
    const Job own = job.part(0, 1 / effort).part(efforts[index] / efforts.back(), efforts[index + 1] / efforts.back());
    MethodResult method{experiment.methods[index].text(), titleOf(experiment.methods[index])};
    TrialRunner runner(usable, methods[index], experiment, memo);
    for (std::size_t trial = 0; trial < trials; ++trial) {
      const std::string stage =
          trials > 1 ? fmt::format("{}: trial {} of {}", method.title, trial + 1, trials) : method.title;
      const Job part = own.step(trial, trials, stage);
      method.trials.push_back(std::move(runner.run(plan.splits[trial], trial, {nullptr}, part).front()));
    }
    result.methods.push_back(std::move(method));
    publish();
  }
  double spent = 1;
  for (const Sweep& sweep : experiment.sweeps) {
    const double from = std::exchange(spent, spent + effortOf(sweep));
    result.sweeps.push_back(runSweep(sweep, usable, plan, memo, result, job.part(from / effort, spent / effort)));
    publish();
  }
  return result;
}

}  // namespace lbpw
