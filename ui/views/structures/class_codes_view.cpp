#include "ui/figures/plots/sample_figures.hpp"
#include "ui/views/structures/structure_views.hpp"

namespace lbpw::ui {

QWidget* makeClassCodesView(Workbench& bench) {
  auto* view = new LabView(bench);
  auto* found = view->await<std::vector<figures::Figure>, ExploredStructure::Key, ClassCodeOptions>();
  QComboBox* chooser = makeStructureChooser(view);
  QComboBox* own = makeComboBox("codeClass", 12);
  QComboBox* against = makeComboBox("codeAgainst", 14);
  auto* board = new FigureBoard("classCodes");
  own->setAccessibleName(tr("Class"));
  against->setAccessibleName(tr("Against"));
  appendTo(view->content(), {widgetOf(wrappingRow({chooser, makeLabel(tr("codes for")), own, makeLabel(tr("against")),
                                                   against, nullptr, makePatchChooser(bench)})),
                             {board, 1}});
  for (const QComboBox* box : {own, against}) view->follow(box, &QComboBox::activated);
  view->onLab([=, &bench](const StructureLab& settingsLab) {
    const ExploredStructure chosen = chooseStructure(chooser, bench.explorer, settingsLab);
    const StructureLab lab = chosen.lab.value_or(settingsLab);
    QStringList names = qt(lab.corpus().dataset().classes);
    setItems(own, names);
    const int label = own->currentIndex();
    const int other = against->currentIndex() > 0 ? int(names.indexOf(against->currentText())) : -1;
    names.removeAt(label);
    names.prepend(tr("all other classes"));
    const ClassCodeOptions options{label, other < 0 || other == label ? std::nullopt : std::optional(other)};
    setItems(against, names, options.against ? other + int(other < label) : 0);

    const auto find = [=](const Job& job) {
      std::vector<ClassCodeOptions> sides{options};
      if (options.against) sides.push_back({*options.against, options.label});
      std::vector<figures::Figure> made(sides.size());
      for (std::size_t side = 0; side < sides.size(); ++side)
        made[side] = figures::classCodesFigure(
            classCodes(lab, chosen.panel.structure, chosen.index, sides[side], job.step(side, sides.size())));
      return made;
    };
    const auto* made = found->get({chosen.key(), options}, tr("Find telling codes"), find);
    made ? board->showFigures(*made, tr("Every code is as common in the one as in the other."))
         : showWaiting(*board, *found, tr("Counting codes…"));
  });
  return view;
}

}  // namespace lbpw::ui
