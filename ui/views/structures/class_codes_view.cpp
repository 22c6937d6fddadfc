#include "ui/figures/plots/sample_figures.hpp"
#include "ui/views/structures/structure_views.hpp"

namespace lbpw::ui {

QWidget* makeClassCodes(LabView& view, const std::function<ExploredStructure(const StructureLab&)>& chosenIn) {
  auto* found = view.await<std::vector<figures::Figure>, ExploredStructure::Key, ClassCodeOptions>();
  QComboBox* own = makeComboBox("codeClass", 18);
  QComboBox* against = makeComboBox("codeAgainst", 14);
  auto* board = new FigureBoard("classCodes", FigureBoard::OnSheet{500});
  own->setAccessibleName(tr("Class"));
  against->setAccessibleName(tr("Against"));
  for (const QComboBox* box : {own, against}) view.follow(box, &QComboBox::activated);
  view.onLab([=](const StructureLab& settingsLab) {
    const ExploredStructure chosen = chosenIn(settingsLab);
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
  QHBoxLayout* bar = wrappingRow(
      {makeLabel(tr("The codes that speak for"), TextRole::Heading), own, makeLabel(tr("against")), against, nullptr});
  return widgetOf(column({widgetOf(bar), board}));
}

}  // namespace lbpw::ui
