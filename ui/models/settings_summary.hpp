#pragma once

#include <QString>

#include "core/pattern/pattern_space.hpp"
#include "core/tasks/experiment.hpp"

// What the window says about an experiment's settings, and reads from them.
namespace lbpw::ui {

/// Throws for a method that the task does not have.
QString methodTitle(TaskKind task, const MethodSpec& method);
QString methodsSummary(const Experiment& experiment);
QString sharedSummary(const ParameterValues& shared);
QString preprocessingSummary(const Preprocessing& preprocessing);
QString classifierSummary(const ClassifierSettings& classifier);
/// Its sweeps, tunings and ablation.
QString variationsSummary(const Experiment& experiment);

/// Why the experiment cannot run on samples of this kind, or empty.
QString problemWith(const Experiment& experiment, MediaKind kind);

/// The parameters that all selectors have in common.
const std::vector<Parameter>& gridParameters();
/// The value that methods get for `parameter` unless they set their own.
std::string inheritedValue(const Parameter& parameter, const ParameterValues& shared, MediaKind kind);

/// What the sidebar shows for a shared parameter. A list shows nothing while the methods' own defaults disagree with
/// it.
std::string shownValue(const Parameter& parameter, const Experiment& experiment, MediaKind kind);
/// The values that a method runs with, where neither its title nor the sidebar shows them.
ParameterValues unshownValues(const MethodSpec& method, const Experiment& experiment, MediaKind kind);

struct GridSettings {
  PatternSpace space;
  int bits = 0;
  QString problem;  ///< Why the settings give no space; the rest is then the default.
};

/// Where and how long a selector's structures are. By default, it has no values of its own.
GridSettings gridSettingsOf(const Experiment& experiment, MediaKind kind, const MethodSpec& selector = {"mcmi"});
Experiment withSpace(Experiment experiment, const PatternSpace& space);

}  // namespace lbpw::ui
