#include "ui/views/structures/class_codes_view.hpp"

#include "ui/figures/plots/class_codes_figure.hpp"
#include "ui/models/text.hpp"
#include "ui/views/structures/explorer_controls.hpp"

namespace lbpw::ui {

ClassCodesView::ClassCodesView(Workbench& bench)
    : LabView(bench), figures_(bench.jobs, Lane::Background), chooser_(makeStructureChooser(this)) {
  class_->setAccessibleName(tr("Class"));
  against_->setAccessibleName(tr("Against"));
  appendTo(content(), {widgetOf(wrappingRow({chooser_, makeLabel(tr("codes for")), class_, makeLabel(tr("against")),
                                             against_, nullptr, new PatchChooser(bench)})),
                       {board_, 1}});
  for (const QComboBox* box : {class_, against_}) connect(box, &QComboBox::activated, this, &LiveView::invalidate);
  await(figures_);
}

void ClassCodesView::fillFrom(const StructureLab& settingsLab) {
  const ExploredStructure chosen = chooseStructure(chooser_, explorer(), settingsLab);
  const StructureLab lab = chosen.lab.value_or(settingsLab);
  QStringList names = qt(lab.corpus().dataset().classes);
  setItems(class_, names);
  const int label = class_->currentIndex();
  const int other = against_->currentIndex() > 0 ? int(names.indexOf(against_->currentText())) : -1;
  names.removeAt(label);
  names.prepend(tr("all other classes"));
  const ClassCodeOptions options{label, other < 0 || other == label ? std::nullopt : std::optional(other)};
  setItems(against_, names, options.against ? other + int(other < label) : 0);

  const auto find = [=](const Job& job) {
    std::vector<ClassCodeOptions> sides{options};
    if (options.against) sides.push_back({*options.against, options.label});
    std::vector<figures::Figure> made(sides.size());
    for (std::size_t side = 0; side < sides.size(); ++side)
      made[side] = figures::classCodesFigure(
          classCodes(lab, chosen.panel.structure, chosen.index, sides[side], job.step(side, sides.size())));
    std::erase_if(made, [](const figures::Figure& figure) { return figure.empty(); });
    return made;
  };
  const auto* made = figures_.get({chosen.key(), options}, tr("Find telling codes"), find);
  made ? board_->showFigures(*made, tr("Every code is as common in the one as in the other."))
       : showWaiting(*board_, figures_, tr("Counting codes…"));
}

}  // namespace lbpw::ui
