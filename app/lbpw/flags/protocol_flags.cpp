#include "app/lbpw/flags/protocol_flags.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/lbpw/flags/data_flags.hpp"
#include "core/tasks/settings_json.hpp"
#include "core/tasks/sweeps.hpp"

namespace lbpw::cli {

Sweep sweepIn(const std::string& text) try { return Sweep::parse(text); } catch (const Error& cause) {
  throw UsageError(cause.what());
}

Protocol::Kind ProtocolFlags::kindOver(Protocol::Kind usual) const {
  using enum Protocol::Kind;
  const FlagList drawFlags{&trainPerClass, &trainShare, &testPerClass};
  refuseTogether(folds, {drawFlags});
  refuseTogether(trainPerClass, {{&trainShare}});
  const auto drawFlag = std::ranges::find_if(drawFlags, &Flag::given);
  const bool draws = drawFlag != drawFlags.end();
  const Protocol::Kind named = kind ? parseProtocolKind(*kind) : usual;
  if (!draws && !folds && !repeats) return named;
  if (kind && !draws && named == RepeatedFolds) return named;

  const bool inFolds = folds || (kind && !draws && named == Folds);
  const Protocol::Kind implied = !inFolds ? Repeats : repeats.value_or(1) > 1 ? RepeatedFolds : Folds;
  const std::string& flag = draws ? (*drawFlag)->name() : repeats ? repeats.name() : folds.name();
  if (kind) {
    if (named == implied || (named == Automatic && implied == Folds)) return named;
    if (named == Folds && implied == RepeatedFolds) return implied;
    throw UsageError(fmt::format("--protocol {} and {} contradict each other: give one of them.", nameOf(named), flag));
  }
  if (test) {
    throw UsageError(
        fmt::format("--test and {} contradict each other: give one of them, or add --protocol {} to pool "
                    "both sets and divide them anew.",
                    flag, nameOf(implied)));
  }
  return implied;
}

void ProtocolFlags::applyTo(Experiment& experiment) const {
  if (experiment.taskKind() != TaskKind::Classify)
    refuseForTask(experiment.taskKind(), {{&trainPerClass, &testPerClass, &rank}});
  if (folds.value_or(2) < 2) throw UsageError(fmt::format("--folds must be at least 2, not {}.", folds.get()));
  if (trainShare.get() >= 1) throw UsageError("--train-share is a fraction below 1, such as 0.8.");
  Protocol& protocol = experiment.protocol;
  protocol.kind = kindOver(protocol.kind);
  folds.applyTo(protocol.folds);
  repeats.applyTo(protocol.repeats);
  rank.applyTo(protocol.rank);
  trainPerClass.applyTo(protocol.trainPerClass);
  trainShare.applyTo(protocol.trainShare);
  if (trainShare) protocol.trainPerClass.reset();
  testPerClass.applyTo(protocol.testPerClass);
}

void StudyFlags::applyTo(Experiment& experiment) const {
  std::vector<MethodSpec>& methods = experiment.methods;
  if (reference && std::ranges::count(methods, *reference) == 0) methods.insert(methods.begin(), *reference);
  if (reference || ablations.given()) experiment.reference = reference.value_or(methods.front());
  for (const Sweep& ablation : ablations) {
    const MethodSpec whole = reference.value_or(methods.front());
    const Experiment alone = aloneWith(experiment, whole);
    if (!sweepInfoOf(alone, ablation.key).tunable || ablation.values.empty())
      throw UsageError("--ablate takes a parameter and its values, as in layout=whole.");
    for (const std::string& value : ablation.values) {
      const MethodSpec variant = withValues(whole, {{ablation.key, value}});
      if (std::ranges::count(methods, variant) == 0) methods.push_back(variant);
    }
  }
  if (sweeps.given()) experiment.sweeps = sweeps;
  for (Sweep& sweep : experiment.sweeps) {
    if (sweep.values.empty()) sweep = tidied(sweep, experiment);
  }
  if (cross.given() && experiment.sweeps.size() != 2) throw UsageError("--cross needs --sweep twice.");
  experiment.cross = cross.given();
  experiment.tunings = tunings;
}

}  // namespace lbpw::cli
