#include "ui/views/structures/lab_view.hpp"

namespace lbpw::ui {

QString noRunsText(const Workbench& bench) {
  if (bench.launcher.comparing()) return tr("Comparing… Each method appears as it finishes.");
  if (!bench.workspace.corpus()) return tr("Open a dataset, then press Compare.");
  return tr("Nothing has been compared yet.");
}

Remedy compareRemedy(Workbench& bench) {
  if (!bench.workspace.corpus() || bench.launcher.comparing()) return {};
  return {tr("Compare"), [&bench] { bench.launcher.compare(); }};
}

LabView::LabView(Workbench& bench) : bench_(bench) {
  follow(&bench.explorer, &StructureExplorer::changed);
  follow(&bench.datasets, &DatasetOpener::busyChanged);
}

void LabView::fill() {
  if (!bench_.workspace.corpus())
    return explain(bench_.datasets.busy() ? tr("Reading the dataset…") : tr("Open a dataset on the Data page first."));
  if (const StructureLab* ready = explorer_.lab()) {
    for (const StructureLab lab = *ready; const auto& show : parts_) show(lab);
    return;
  }
  const QString problem = explorer_.problem(explorer_.grid().space);
  if (problem.isEmpty()) return explain(tr("Counting how neighbours occur together in each class…"));
  if (!explorer_.grid().problem.isEmpty()) return explain(problem + tr("\nChange it under Structures on the left."));
  explain(problem, {tr("Try again"), [this] { explorer_.retry(); }});
}

}  // namespace lbpw::ui
