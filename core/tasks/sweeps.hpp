#pragma once

#include "core/features/method.hpp"
#include "core/tasks/experiment.hpp"

// What a sweep or a tuning can vary, and the experiments that its values give.
namespace lbpw {

inline constexpr std::string_view kTrainSweep = "train";

struct SweepInfo {
  std::string key;    ///< As typed: "bits", "classifier.cost", "noise".
  std::string title;  ///< For an axis or a menu, such as "Rotation of the test images (degrees)".
  std::vector<std::string> usualValues;
  bool tunable = true;  ///< It is a parameter, and no change to the samples.
};

/// All that can be varied with the experiment's task and methods.
std::vector<SweepInfo> sweepsFor(const Experiment& experiment);
/// Throws, listing them, if the key is none of those.
SweepInfo sweepInfoOf(const Experiment& experiment, std::string_view key);

/// The harm that this key does to the test images, if any.
std::optional<Perturbation::Kind> perturbationOf(std::string_view key);
/// Whether the key changes anything for this method of the experiment.
bool appliesTo(std::string_view key, const Experiment& experiment, const MethodSpec& method);

/// The sweep with each value once; numbers ascend. Without values it gets the usual ones.
Sweep tidied(Sweep sweep, const Experiment& experiment);
/// Its values as numbers; none unless all are.
std::vector<double> numbersOf(const Sweep& sweep);

/// Every combination of the sweeps' values. The last sweep's change fastest. Throws if there are too many.
std::vector<ParameterValues> gridOf(const std::vector<Sweep>& sweeps);
/// What the experiment sweeps, tidied: each sweep alone, or both together if they are crossed.
std::vector<std::vector<Sweep>> sweptAxes(const Experiment& experiment);
bool appliesToAll(const std::vector<Sweep>& sweeps, const Experiment& experiment, const MethodSpec& method);

/// The method with the parameters among `values` as its own.
MethodSpec withValues(MethodSpec method, const ParameterValues& values);

/// The experiment with this method alone, the parameters among `values` set for it, and nothing to sweep. The method's
/// own classifier settings, such as `classifier.cost`, move to the classifier. It keeps the tunings that are open.
Experiment aloneWith(const Experiment& experiment, MethodSpec method, const ParameterValues& values = {});

/// Why an experiment from `aloneWith` cannot run on this kind of sample; empty if it can.
std::string reasonAgainst(const Experiment& alone, MediaKind kind);

/// The settings of every training that the experiment may do: each method, at each swept and tuned value.
std::vector<Experiment> variantsOf(const Experiment& experiment);
/// What those that can run ask of the samples, together.
Needs needsOf(const Experiment& experiment, MediaKind kind);

}  // namespace lbpw
