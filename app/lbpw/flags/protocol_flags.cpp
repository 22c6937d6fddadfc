#include "app/lbpw/flags/protocol_flags.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/lbpw/flags/data_flags.hpp"
#include "core/tasks/settings_json.hpp"

namespace lbpw::cli {

Sweep sweepIn(const std::string& text) {
  const std::size_t equals = text.find('=');
  Sweep sweep{parseSweepKind(text.substr(0, equals))};
  if (equals == std::string::npos) return {sweep.kind, infoOf(sweep.kind).usualValues};
  std::ranges::transform(splitAt(text.substr(equals + 1), ','), std::back_inserter(sweep.values), valueIn<double>);
  return sweep;
}

Protocol::Kind ProtocolFlags::kindOver(Protocol::Kind usual) const {
  using enum Protocol::Kind;
  const FlagList drawFlags{&repeats, &trainPerClass, &trainShare, &testPerClass};
  refuseTogether(folds, {drawFlags});
  refuseTogether(trainPerClass, {{&trainShare}});
  const auto drawFlag = std::ranges::find_if(drawFlags, &Flag::given);
  const bool draws = drawFlag != drawFlags.end();
  const Protocol::Kind named = kind ? parseProtocolKind(*kind) : usual;
  if (!draws && !folds) return named;

  const Protocol::Kind implied = draws ? Repeats : Folds;
  const std::string& flag = draws ? (*drawFlag)->name() : folds.name();
  if (kind) {
    if (named == implied || (named == Automatic && implied == Folds)) return named;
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
    refuseForTask(experiment.taskKind(), {{&trainPerClass, &testPerClass, &rank, &sweeps}});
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
  if (sweeps.given()) experiment.sweeps = sweeps;
}

}  // namespace lbpw::cli
