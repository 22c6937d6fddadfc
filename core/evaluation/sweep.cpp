#include "core/evaluation/sweep.hpp"

#include <set>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/random.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/split_units.hpp"
#include "core/tasks/sweeps.hpp"
#include "core/tasks/task.hpp"

namespace lbpw {
namespace {

void validateChangeOfSamples(const Sweep& sweep) {
  constexpr double kLargestCount = 1e6;
  for (const std::string& text : sweep.values) {
    const double value = numberIn<double>(text).value_or(NAN);
    if (!std::isfinite(value)) throw Error("The sweep of {} takes numbers, not \"{}\".", sweep.key, text);
    if (const auto harm = perturbationOf(sweep.key)) {
      validate(Perturbation{*harm, value});
    } else if (value < 1 || value > kLargestCount || value != std::round(value)) {
      throw Error("The sweep of {} takes whole numbers from 1 to {}, not {}.", sweep.key, kLargestCount, value);
    }
  }
}

/// Throws for a value that runs with no value of the other sweeps. Combinations that cannot run get a note.
void validateGrid(const std::vector<Sweep>& sweeps, const Experiment& experiment, const MethodSpec& method,
                  MediaKind kind, std::vector<std::string>& notes) {
  std::set<std::pair<std::string, std::string>> running;
  std::vector<std::pair<ParameterValues, std::string>> refused;
  for (const ParameterValues& values : gridOf(sweeps)) {
    const std::string reason = reasonAgainst(aloneWith(experiment, method, values), kind);
    if (reason.empty()) running.insert(values.begin(), values.end());
    if (!reason.empty()) refused.emplace_back(values, reason);
  }
  for (const auto& [values, reason] : refused) {
    if (running.empty() || !std::ranges::all_of(values, [&](const auto& value) { return running.contains(value); }))
      throw Error(reason);
  }
  if (refused.empty()) return;
  notes.push_back(fmt::format("Left out: {} of values, such as {}. {}", countOf(refused.size(), "combination"),
                              MethodSpec{method.name, refused.front().first}.text(), refused.front().second));
}

/// The most training samples that any class has in every split.
int largestTrainingClass(const Corpus& corpus, const std::vector<Split>& splits) {
  int largest = corpus.size();
  for (const Split& split : splits) {
    std::vector<int> sizes(std::max(corpus.classCount(), 1));
    for (const int sample : split.train) ++sizes[stratumOf(corpus, sample)];
    largest = std::min(largest, std::ranges::max(sizes));
  }
  return largest;
}

void endAtLargestClass(Sweep& sweep, const Corpus& corpus, ExperimentResult& planned) {
  const int largest = largestTrainingClass(corpus, planned.splits);
  if (std::erase_if(sweep.values, [&](const std::string& value) { return numberIn<double>(value) > largest; }) == 0)
    return;
  planned.dataset.warnings.push_back(
      fmt::format("The sweep of training samples ends at {}, the most that a class has in every trial.", largest));
  if (std::ranges::count(sweep.values, std::to_string(largest)) == 0) sweep.values.push_back(std::to_string(largest));
}

void requireRoomToTurn(const Sweep& sweep, const Corpus& corpus, const std::vector<Split>& splits, const Shape& least) {
  std::set<std::pair<int, int>> tried;
  for (const Split& split : splits) {
    for (const int sample : split.test) {
      const auto [width, height, frames] = corpus.shape(sample);
      // No turn leaves less than this, even of a sample that is then halved.
      const double leastLeft = std::pow(std::min(width, height), 2) / (2 * (width + height)) - 2;
      if (leastLeft >= std::max(least.width, least.height) || !tried.emplace(width, height).second) continue;
      for (const double degrees : numbersOf(sweep)) {
        const Shape turned = corpus.perturbed({Perturbation::Kind::Rotation, degrees}, 0).media(sample, {}).shape();
        if (turned.width >= least.width && turned.height >= least.height) continue;
        throw Error(
            "{} is too small once it is turned by {} degrees: {}×{} pixels are left, and these settings need {}×{}.",
            corpus.dataset().samples[sample].path.string(), degrees, turned.width, turned.height, least.width,
            least.height);
      }
    }
  }
}

}  // namespace

std::vector<std::string> validateSweeps(const Experiment& experiment, MediaKind kind) {
  std::vector<std::string> notes;
  for (const std::vector<Sweep>& axes : sweptAxes(experiment)) {
    for (const Sweep& sweep : axes) {
      if (!sweepInfoOf(experiment, sweep.key).tunable) validateChangeOfSamples(sweep);
      if (std::ranges::count(experiment.tunings, sweep.key, &Sweep::key) > 0)
        throw Error("{} cannot be both swept and tuned.", sweep.key);
    }
    if (axes.size() == 2 && axes[0].key == axes[1].key) throw Error("{} cannot be crossed with itself.", axes[0].key);
    if (axes.size() == 2 && perturbationOf(axes[0].key) && perturbationOf(axes[1].key))
      throw Error("Only one of two crossed sweeps can change the test images.");
    const auto methods =
        filtered(experiment.methods, [&](const MethodSpec& one) { return appliesToAll(axes, experiment, one); });
    if (methods.empty()) throw Error("No method has both {} and {}.", axes.front().key, axes.back().key);
    for (const MethodSpec& method : methods) validateGrid(axes, experiment, method, kind, notes);
  }
  for (const Sweep& tuning : experiment.tunings) {
    if (!sweepInfoOf(experiment, tuning.key).tunable)
      throw Error("{} changes the samples, so it can be swept but not tuned.", tuning.key);
    if (std::ranges::count(experiment.tunings, tuning.key, &Sweep::key) > 1)
      throw Error("{} is tuned twice.", tuning.key);
    const auto isOpen = [&](const MethodSpec& method) {
      return std::ranges::count(aloneWith(experiment, method).tunings, tuning.key, &Sweep::key) > 0;
    };
    if (std::ranges::none_of(experiment.methods, isOpen))
      throw Error("There is no {} to tune, as each method that has it sets its own.", tuning.key);
  }
  for (const MethodSpec& method : experiment.methods)
    validateGrid(aloneWith(experiment, method).tunings, experiment, method, kind, notes);
  return notes;
}

std::vector<SweepResult> planSweeps(ExperimentResult& planned, const Corpus& corpus, const Shape& least) {
  const Experiment& experiment = planned.experiment;
  const std::vector<TaskMethod> methods = taskOf(experiment).methods(experiment, corpus.kind());
  std::vector<SweepResult> sweeps;
  for (std::vector<Sweep>& axes : sweptAxes(experiment)) {
    for (Sweep& sweep : axes) {
      if (sweep.key == kTrainSweep) endAtLargestClass(sweep, corpus, planned);
      if (perturbationOf(sweep.key) == Perturbation::Kind::Rotation)
        requireRoomToTurn(sweep, corpus, planned.splits, least);
    }
    SweepResult& swept = sweeps.emplace_back(SweepResult{
        .sweep = axes.front(), .task = experiment.taskKind(), .axis = sweepInfoOf(experiment, axes.front().key).title});
    if (axes.size() > 1) {
      swept.across = axes.back();
      swept.acrossAxis = sweepInfoOf(experiment, axes.back().key).title;
    }
    for (std::size_t index = 0; index < methods.size(); ++index) {
      if (appliesToAll(axes, experiment, experiment.methods[index]))
        swept.curves.push_back({methods[index].title, std::vector<SweepPoint>(gridOf(axes).size())});
    }
  }
  return sweeps;
}

std::vector<Sweep> axesOf(const SweepResult& swept) {
  return swept.across ? std::vector{swept.sweep, *swept.across} : std::vector{swept.sweep};
}

Split thinned(Split split, const Corpus& corpus, int perClass, std::uint64_t seed) {
  Random(seed).shuffle(split.train);
  std::vector<int> taken(std::max(corpus.classCount(), 1));
  std::erase_if(split.train, [&](int sample) { return ++taken[stratumOf(corpus, sample)] > perClass; });
  std::ranges::sort(split.train);
  return split;
}

}  // namespace lbpw
