#include "core/evaluation/sweep.hpp"

#include <set>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/random.hpp"
#include "core/evaluation/significance.hpp"
#include "core/tasks/classify/trials.hpp"

namespace lbpw {
namespace {

std::optional<Perturbation::Kind> perturbationOf(Sweep::Kind kind) {
  using enum Perturbation::Kind;
  // In the order of `Sweep::Kind`.
  return std::array<std::optional<Perturbation::Kind>, 6>{{{}, {}, Rotation, Noise, Blur, Gamma}}.at(int(kind));
}

bool appliesTo(const Sweep& sweep, const MethodSpec& spec) {
  return sweep.kind != Sweep::Kind::Bits || findMethod(spec.name).hasParameter("bits");
}

ResolvedMethod methodAt(const Sweep& sweep, double value, MethodSpec spec, const Experiment& experiment,
                        MediaKind kind) {
  if (sweep.kind == Sweep::Kind::Bits) spec.values["bits"] = fmt::format("{}", value);
  return resolve(spec, experiment.shared, kind);
}

/// The split with at most `perClass` training samples of each class; a smaller set lies within a larger one.
Split thinned(Split split, const Corpus& corpus, int perClass, std::uint64_t seed) {
  Random(seed).shuffle(split.train);
  std::vector<int> taken(corpus.classCount());
  std::erase_if(split.train, [&](int sample) { return ++taken[corpus.label(sample)] > perClass; });
  std::ranges::sort(split.train);
  return split;
}

/// The most training samples that any class has in every split.
int largestTrainingClass(const Corpus& corpus, const std::vector<Split>& splits) {
  int largest = corpus.size();
  for (const Split& split : splits) {
    std::vector<int> sizes(corpus.classCount());
    for (const int sample : split.train) ++sizes[corpus.label(sample)];
    largest = std::min(largest, std::ranges::max(sizes));
  }
  return largest;
}

/// Per value, the trials of one method.
std::vector<std::vector<TrialResult>> sweepTrials(const Sweep& sweep, const MethodSpec& spec,
                                                  const Experiment& experiment, const Corpus& corpus,
                                                  const std::vector<Split>& splits, const std::shared_ptr<Memo>& memo,
                                                  const Job& job) {
  const std::size_t points = sweep.values.size();
  const std::size_t trials = splits.size();
  std::vector<std::vector<TrialResult>> results(points);
  const auto runnerAt = [&](double value) {
    return TrialRunner(corpus, methodAt(sweep, value, spec, experiment, corpus.kind()), experiment, memo);
  };
  TrialRunner runner = runnerAt(sweep.values.front());
  if (const auto kind = perturbationOf(sweep.kind)) {
    const std::uint64_t seed = deriveSeed(experiment.seed, "disturbance");
    const auto harmed = mapped(sweep.values, [&](double amount) { return corpus.perturbed({*kind, amount}, seed); });
    const auto tested = mapped(harmed, [](const Corpus& one) { return &one; });
    for (std::size_t trial = 0; trial < trials; ++trial) {
      std::vector<TrialResult> byAmount = runner.run(splits[trial], trial, tested, job.step(trial, trials));
      for (std::size_t point = 0; point < points; ++point) results[point].push_back(std::move(byAmount[point]));
    }
    return results;
  }
  for (std::size_t point = 0; point < points; ++point) {
    const double value = sweep.values[point];
    if (sweep.kind == Sweep::Kind::Bits) runner = runnerAt(value);
    for (std::size_t trial = 0; trial < trials; ++trial) {
      const Split split = sweep.kind == Sweep::Kind::Bits ? splits[trial]
                                                          : thinned(splits[trial], corpus, int(value),
                                                                    deriveSeed(experiment.seed, "thinning", trial));
      results[point].push_back(
          runner.run(split, trial, {nullptr}, job.step(point * trials + trial, points * trials)).front());
    }
  }
  return results;
}

}  // namespace

void validate(const Sweep& sweep, const Experiment& experiment, MediaKind kind) {
  const std::string& name = infoOf(sweep.kind).name;
  if (sweep.values.empty()) throw Error("The sweep of {} needs at least one value.", name);
  if (std::ranges::none_of(experiment.methods, [&](const MethodSpec& spec) { return appliesTo(sweep, spec); })) {
    throw Error("A sweep of bits needs a method that learns a structure, such as mcmi.");
  }
  constexpr double kLargestCount = 1e6;
  for (const double value : sweep.values) {
    if (const auto harm = perturbationOf(sweep.kind)) {
      validate(Perturbation{*harm, value});
    } else if (!(value >= 1 && value <= kLargestCount) || value != std::round(value)) {
      throw Error("The sweep of {} takes whole numbers from 1 to {}, not {}.", name, kLargestCount, value);
    }
    for (const MethodSpec& spec : experiment.methods) {
      if (appliesTo(sweep, spec)) methodAt(sweep, value, spec, experiment, kind);
    }
  }
}

void requireRoomToTurn(const Sweep& sweep, const Corpus& corpus, const std::vector<Split>& splits, const Shape& least) {
  if (sweep.kind != Sweep::Kind::Rotation) return;
  std::set<std::pair<int, int>> tried;
  for (const Split& split : splits) {
    for (const int sample : split.test) {
      const auto [width, height, frames] = corpus.shape(sample);
      // No turn leaves less than this, even of a sample that is then halved.
      const double leastLeft = std::pow(std::min(width, height), 2) / (2 * (width + height)) - 2;
      if (leastLeft >= std::max(least.width, least.height) || !tried.emplace(width, height).second) continue;
      for (const double degrees : sweep.values) {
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

double effortOf(const Sweep& sweep) { return double(sweep.values.size()) * (perturbationOf(sweep.kind) ? 0.5 : 1); }

SweepResult runSweep(const Sweep& sweep, const Corpus& corpus, const std::shared_ptr<Memo>& memo,
                     const KnownCurve& known, ExperimentResult& result, const Job& job) {
  SweepResult swept{sweep};
  std::vector<double>& values = swept.sweep.values;
  const int largest = largestTrainingClass(corpus, result.splits);
  if (sweep.kind == Sweep::Kind::TrainPerClass &&
      std::erase_if(values, [&](double value) { return value > largest; }) > 0) {
    result.dataset.warnings.push_back(
        fmt::format("The sweep of training samples ends at {}, the most that a class has in every trial.", largest));
    if (std::ranges::count(values, largest) == 0) values.push_back(largest);
  }
  std::ranges::sort(values);

  const std::vector<MethodSpec>& methods = result.experiment.methods;
  for (std::size_t index = 0; index < methods.size(); ++index) {
    if (!appliesTo(sweep, methods[index])) continue;
    SweepCurve& curve = swept.curves.emplace_back(known(swept.sweep, index).value_or(SweepCurve{}));
    curve.title = result.methods[index].title;
    if (!curve.accuracies.empty()) continue;
    const Job part =
        job.step(index, methods.size(), fmt::format("{}: sweep of {}", curve.title, infoOf(sweep.kind).name));
    for (const auto& trials :
         sweepTrials(swept.sweep, methods[index], result.experiment, corpus, result.splits, memo, part)) {
      curve.accuracies.push_back(pooledAccuracy(trials));
      curve.intervals.push_back(accuracyInterval(trials, result.units));
    }
  }
  return swept;
}

}  // namespace lbpw
