#include "ui/views/structures/explorer_controls.hpp"

#include <algorithm>
#include <set>

#include "ui/figures/plots/information_figures.hpp"
#include "ui/figures/plots/sample_figures.hpp"
#include "ui/models/text.hpp"
#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {

SelectorChips::SelectorChips(StructureExplorer& explorer) : explorer_(explorer) {
  QHBoxLayout* line = wrappingRow();
  line->setSpacing(5);
  for (const Selector selector : selectorsInOrder()) {
    const SelectorInfo& info = infoOf(selector);
    QPushButton* chip = makeButton(qt(info.title), info.name.c_str(), ButtonRole::Chip);
    chip->setCheckable(true);
    chip->setToolTip(plainTip(qt(info.summary)));
    connect(chip, &QPushButton::clicked, this, [this, selector](bool on) { explorer_.setShown(selector, on); });
    line->addWidget(chips_[info.selector] = chip);
  }
  line->addStretch(1);
  setLayout(line);
  follow(&explorer_, &StructureExplorer::changed);
}

void SelectorChips::refresh() {
  const std::vector<Selector> chosen = explorer_.selectors();
  for (const auto& [selector, chip] : chips_) chip->setChecked(std::ranges::count(chosen, selector) > 0);
}

PatchChooser::PatchChooser(Workbench& bench) : bench_(bench), patch_(makeComboBox("patch", 18)) {
  patch_->setToolTip(tr("The patch whose structure is shown"));
  setLayout(row({label_, patch_}));
  connect(patch_, &QComboBox::activated, &bench.explorer, &StructureExplorer::setPatch);
  follow(&bench.explorer, &StructureExplorer::changed);
}

void PatchChooser::refresh() {
  if (!bench_.workspace.corpus()) return;
  const PatternSpace space = bench_.explorer.grid().space;
  QStringList names;
  for (const Patch& patch : space.layout.patches()) names << qt(patch.name);
  setItems(patch_, names, bench_.explorer.patch());
  patch_->setVisible(space.structureCount() > 1);
  label_->setVisible(space.structureCount() > 1);
}

PatchPicker::PatchPicker(Workbench& bench) : bench_(bench), frame_(bench.workspace, bench.jobs) {
  setMinimumWidth(190);
  setMaximumWidth(290);
  setLayout(column({panel_}));
  panel_->body()->addWidget(divide_);
  divide_->setToolTip(tr("Learn a structure for each of 31 patches"));
  connect(divide_, &QPushButton::clicked, &bench.explorer, &StructureExplorer::usePyramid);
  connect(panel_->view(), &figures::FigureWidget::partClicked, this,
          [this](const figures::Part& part) { bench_.explorer.setPatch(part.index); });
  follow(&bench.explorer, &StructureExplorer::changed);
  follow({&bench.workspace.cursor});
  follow(&frame_, &JobSlot::ended);
}

void PatchPicker::refresh() {
  if (!bench_.workspace.corpus()) return;
  const Layout layout = bench_.explorer.grid().space.layout;
  const bool whole = layout.patches().size() == 1;
  panel_->setTitle(whole ? tr("One patch") : tr("Click a patch"));
  panel_->view()->setClickable(!whole);
  divide_->setVisible(whole);
  if (const cv::Mat* picture = frame_.picture(bench_.workspace.settings().preprocessing))
    panel_->showFigure(
        figures::layoutFigure(*picture, layout, whole ? std::nullopt : std::optional(bench_.explorer.patch())));
  else
    panel_->showEmpty(frame_.problem());
}

ExploredStructure chooseStructure(QComboBox* box, StructureExplorer& explorer, const StructureLab& lab) {
  std::vector<ExploredStructure> offered = explorer.structures();
  std::erase_if(offered, std::not_fn(&ExploredStructure::known));
  offered.push_back({{QObject::tr("Square 3×3").toStdString(), squareRing()}, lab, explorer.structureIndex()});
  QStringList titles;
  for (const ExploredStructure& one : offered) titles << qt(one.panel.title);
  // The user's choice outlasts the while in which it is searched for again.
  const QString wanted = box->property("chosen").toString();
  setItems(box, titles, int(std::max<qsizetype>(0, titles.indexOf(wanted))));
  return offered[box->currentIndex()];
}

QComboBox* makeStructureChooser(LiveView* view) {
  QComboBox* box = makeComboBox("codeStructure", 10);
  box->setToolTip(QObject::tr("Any structure that is on show under Side by side"));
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
  return text + QObject::tr(" Wide structures leave out %1 pixels at each edge, the others %2.")
                    .arg(*margins.rbegin())
                    .arg(*margins.begin());
}

QWidget* explorerBar(Workbench& bench) {
  return widgetOf(row({{new SelectorChips(bench.explorer), 1}, new PatchChooser(bench)}));
}

}  // namespace lbpw::ui
