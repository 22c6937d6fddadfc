#include <algorithm>

#include "ui/figures/plots/information_figures.hpp"
#include "ui/views/structures/structure_views.hpp"

namespace lbpw::ui {

QWidget* makePatchChooser(Workbench& bench) {
  QLabel* label = makeLabel(tr("Patch"), TextRole::Muted);
  QComboBox* patch = makeComboBox("patch", 18, {}, tr("The patch whose structure is shown"));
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

ExploredStructure chooseStructure(QComboBox* box, StructureExplorer& explorer, const StructureLab& lab) {
  std::vector<ExploredStructure> offered = explorer.structures();
  std::erase_if(offered, std::not_fn(&ExploredStructure::known));
  offered.push_back({{tr("Square 3×3").toStdString(), squareRing()}, lab, explorer.structureIndex()});
  QStringList titles;
  for (const ExploredStructure& one : offered) titles << qt(one.panel.title);
  // The user's choice outlasts the while in which it is searched for again.
  const QString wanted = box->property("chosen").toString();
  setItems(box, titles, int(std::max<qsizetype>(0, titles.indexOf(wanted))));
  return offered[box->currentIndex()];
}

QComboBox* makeStructureChooser(LiveView* view) {
  QComboBox* box = makeComboBox("codeStructure", 10, {}, tr("Any structure that is on show under Side by side"));
  QObject::connect(box, &QComboBox::textActivated, view, [=](const QString& title) {
    box->setProperty("chosen", title);
    view->invalidate();
  });
  return box;
}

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

QWidget* explorerBar(Workbench& bench) {
  QHBoxLayout* line = wrappingRow({}, 5);
  std::map<Selector, QPushButton*> chips;
  for (const Selector selector : selectorsInOrder()) {
    const SelectorInfo& info = infoOf(selector);
    QPushButton* chip = makeButton(qt(info.title), info.name.c_str(), ButtonRole::Chip);
    chip->setCheckable(true);
    chip->setToolTip(plainTip(qt(info.summary)));
    QObject::connect(chip, &QPushButton::clicked, chip,
                     [=, &bench](bool on) { bench.explorer.setShown(selector, on); });
    line->addWidget(chips[selector] = chip);
  }
  line->addStretch(1);
  auto* view = new LiveView(line);
  view->follow(&bench.explorer, &StructureExplorer::changed);
  view->onRefresh([chips, &bench] {
    for (const auto& [selector, chip] : chips)
      chip->setChecked(std::ranges::count(bench.explorer.selectors(), selector) > 0);
  });
  return widgetOf(row({{view, 1}, makePatchChooser(bench)}));
}

}  // namespace lbpw::ui
