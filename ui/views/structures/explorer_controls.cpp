#include "ui/views/structures/explorer_controls.hpp"

#include <algorithm>

#include "ui/figures/plots/sample_figures.hpp"
#include "ui/models/text.hpp"
#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {

SelectorChips::SelectorChips(StructureExplorer& explorer) : explorer_(explorer) {
  QHBoxLayout* line = row();
  line->setSpacing(5);
  for (const SelectorInfo& info : allSelectors()) {
    QPushButton* chip = makeButton(qt(info.title), info.name.c_str(), ButtonRole::Chip);
    chip->setCheckable(true);
    chip->setToolTip(plainTip(qt(info.summary)));
    connect(chip, &QPushButton::clicked, this,
            [this, selector = info.selector](bool on) { explorer_.setShown(selector, on); });
    line->addWidget(chips_[info.selector] = chip);
  }
  setLayout(line);
  follow(&explorer_, &StructureExplorer::changed);
}

void SelectorChips::refresh() {
  const std::vector<Selector> chosen = explorer_.selectors();
  for (const auto& [selector, chip] : chips_) chip->setChecked(std::ranges::count(chosen, selector) > 0);
}

PatchChooser::PatchChooser(Workbench& bench) : bench_(bench), patch_(makeComboBox("patch", 20)) {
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
  setFixedWidth(270);
  setLayout(column({panel_}));
  panel_->body()->addWidget(divide_);
  divide_->setToolTip(tr("Learn a structure for each of 31 patches"));
  connect(divide_, &QPushButton::clicked, &bench.explorer, &StructureExplorer::usePyramid);
  connect(panel_->view(), &figures::FigureWidget::partClicked, this,
          [this](const figures::Part& part) { bench_.explorer.setPatch(part.index); });
  follow(&bench.explorer, &StructureExplorer::changed);
  follow(&bench.workspace, &Workspace::sampleChanged);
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

QWidget* explorerBar(Workbench& bench) {
  return widgetOf(row({new SelectorChips(bench.explorer), nullptr, new PatchChooser(bench)}));
}

}  // namespace lbpw::ui
