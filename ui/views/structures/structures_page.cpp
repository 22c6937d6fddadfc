#include <algorithm>

#include "ui/figures/plots/information_figures.hpp"
#include "ui/views/structures/structure_views.hpp"
#include "ui/views/widgets/tabbed_page.hpp"

namespace lbpw::ui {

namespace {

/// It is empty where there is only one structure.
QWidget* makePatchChooser(Workbench& bench) {
  QLabel* label = makeLabel(tr("Patch"), TextRole::Muted);
  QComboBox* patch = makeComboBox("patch", 14, {}, tr("The patch whose structure is shown"));
  QObject::connect(patch, &QComboBox::activated, &bench.explorer, &StructureExplorer::setPatch);
  auto* view = new LiveView(row({label, patch}));
  view->follow(&bench.explorer, &StructureExplorer::changed);
  view->onRefresh([=, &bench] {
    if (!bench.workspace.corpus()) return;
    const PatternSpace space = bench.explorer.grid().space;
    setItems(patch, qt(mapped(space.layout.patches(), &Patch::name)), bench.explorer.patch());
    patch->setVisible(space.structureCount() > 1);
    label->setVisible(space.structureCount() > 1);
  });
  return view;
}

}  // namespace

QString noSelectorText() { return tr("No method on the left selects neighbours. Add MCMI or another learned method."); }

QString measuredText(const std::vector<ExploredStructure>& structures) {
  QString text;
  std::set<int> margins;
  for (const ExploredStructure& one : structures) {
    if (!one.lab) continue;
    if (text.isEmpty()) text = figures::measuredText(*one.lab, one.index);
    margins.insert(one.lab->space().neighbourhood.radius);
  }
  if (margins.size() < 2) return text;
  return text + tr(" Wide structures leave out %1 pixels at each edge, the others %2.")
                    .arg(*margins.rbegin())
                    .arg(*margins.begin());
}

QWidget* makeStructuresPage(Workbench& bench) {
  auto* page = new TabbedPage("structureTabs");
  QWidget* information = scrolling(
      column({makeInformationStudyView(bench),
              underHeading(tr("Do the learned structures beat random ones?"), makeRandomRankView(bench)),
              underHeading(tr("Does information predict accuracy?"), makeAccuracyStudyView(bench)), nullptr}));
  page->addView(tr("Selection"), makeSelectionView(bench), tr("The structures side by side, and step by step"),
                "structures.md#selection");
  page->addView(tr("Bits"), makeBitsView(bench), tr("What each bit is worth"), "structures.md#bits");
  page->addView(tr("Information"), information,
                tr("MCMI's and MmCMI's approximations, against the truth and against accuracy"),
                "structures.md#information");
  page->addView(tr("Codes"), makeCodesView(bench), tr("The codes of a sample, and those that speak for a class"),
                "structures.md#codes");
  page->addView(tr("Edit"), makeEditView(bench), tr("A structure of your own"), "structures.md#edit");
  page->addView(tr("Trials"), makeTrialsView(bench), tr("What the trials of a run learned"), "structures.md#trials");
  page->addControl(makePatchChooser(bench));
  return page;
}

}  // namespace lbpw::ui
