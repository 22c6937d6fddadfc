#include "ui/models/settings_summary.hpp"

#include <QStringList>
#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/evaluation/runner.hpp"
#include "core/features/dense/code_settings.hpp"
#include "core/features/grid_descriptor.hpp"
#include "core/tasks/pixel_task.hpp"
#include "core/tasks/sweeps.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui {
namespace {

constexpr const char* kAnySelector = "mcmi";

QString listOrNone(const QStringList& parts) { return parts.isEmpty() ? tr("none") : parts.join(", "); }

}  // namespace

QString methodTitle(TaskKind task, const MethodSpec& method) {
  return qt(!labelsPixels(task) ? titleOf(method) : codeSettingsOf(method, task).title());
}

QString methodsSummary(const Experiment& experiment) {
  QStringList titles;
  for (const MethodSpec& method : experiment.methods) titles << methodTitle(experiment.taskKind(), method);
  return listOrNone(titles);
}

QString sharedSummary(const ParameterValues& shared) {
  QStringList parts;
  for (const auto& [name, value] : shared) {
    if (name == "bits")
      parts << tr("%1 bits").arg(qt(value));
    else if (name == "coding" || name == "layout" || name == "neighbourhood")
      parts << qt(value);
    else if (value != "no")
      parts << (value == "yes" ? qt(name) : qt(name) + ' ' + qt(value));
  }
  return parts.join(", ");
}

QString preprocessingSummary(const Preprocessing& preprocessing) {
  QStringList steps;
  if (preprocessing.shortestSide) steps << tr("shortest side %1").arg(*preprocessing.shortestSide);
  if (preprocessing.size) steps << QString("%1×%2").arg(preprocessing.size->width).arg(preprocessing.size->height);
  if (preprocessing.tanTriggs) steps << "Tan–Triggs";
  if (!preprocessing.bands.empty()) steps << countText(preprocessing.bands.size(), tr("band"), tr("bands"));
  if (preprocessing.range) steps << tr("%1 to %2").arg(preprocessing.range->black).arg(preprocessing.range->white);
  return listOrNone(steps);
}

QString classifierSummary(const ClassifierSettings& classifier) {
  QString text = qt(infoOf(classifier.kind).title);
  if (classifier.kind == ClassifierKind::NearestNeighbour) text += QString(", k = %1").arg(classifier.neighbours);
  if (classifier.pca && !classifier.usesChiSquare()) text += QString(", PCA %1").arg(*classifier.pca);
  return text;
}

QString variationsSummary(const Experiment& experiment) {
  QStringList parts = qt(mapped(experiment.sweeps, &Sweep::key));
  if (experiment.cross) parts = QStringList(parts.join(" × "));
  for (const Sweep& tuning : experiment.tunings) parts << tr("tuned %1").arg(qt(tuning.key));
  if (experiment.reference) parts << tr("ablation");
  return listOrNone(parts);
}

QString problemWith(const Experiment& experiment, MediaKind kind) {
  if (experiment.methods.empty()) return tr("Add a method to compare.");
  try {
    checkExperiment(experiment, kind);
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

const std::vector<Parameter>& gridParameters() { return findMethod(kAnySelector).parameters; }

std::string inheritedValue(const Parameter& parameter, const ParameterValues& shared, MediaKind kind) {
  if (const auto found = shared.find(parameter.name); found != shared.end()) return found->second;
  return kind == MediaKind::Clip && !parameter.clipFallback.empty() ? parameter.clipFallback : parameter.fallback;
}

std::string shownValue(const Parameter& parameter, const Experiment& experiment, MediaKind kind) {
  std::string value = inheritedValue(parameter, experiment.shared, kind);
  if (parameter.choices.empty() || parameter.type == Parameter::Type::Switch || labelsPixels(experiment.taskKind()))
    return value;
  for (const MethodSpec& method : experiment.methods) {
    for (const Parameter& own : findMethod(method.name).parameters) {
      if (own.name == parameter.name && !method.values.contains(own.name) &&
          inheritedValue(own, experiment.shared, kind) != value)
        return {};
    }
  }
  return value;
}

ParameterValues unshownValues(const MethodSpec& method, const Experiment& experiment, MediaKind kind) {
  ParameterValues unshown;
  for (const Parameter& own : findMethod(method.name).parameters) {
    const auto shared = std::ranges::find(gridParameters(), own.name, &Parameter::name);
    const std::string value = inheritedValue(own, experiment.shared, kind);
    const std::string seen =
        shared == gridParameters().end() ? inheritedValue(own, {}, kind) : shownValue(*shared, experiment, kind);
    if (value != seen && !method.values.contains(own.name)) unshown[own.name] = value;
  }
  return unshown;
}

GridSettings gridSettingsOf(const Experiment& experiment, MediaKind kind, const MethodSpec& selector) {
  const auto read = [kind](const MethodSpec& method, const ParameterValues& shared, const QString& problem) {
    const Arguments arguments = resolve(aloneWith({}, method).methods.front(), shared, kind).arguments;
    return GridSettings{patternSpaceOf(arguments), arguments.integer("bits"), problem};
  };
  try {
    return read(selector, experiment.shared, {});
  } catch (const Error& error) {
    return read({kAnySelector}, {}, error.what());
  }
}

Experiment withSpace(Experiment experiment, const PatternSpace& space) {
  for (const auto& [name, value] : valuesOf(space)) experiment.shared[name] = value;
  return experiment;
}

}  // namespace lbpw::ui
