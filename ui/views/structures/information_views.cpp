#include "ui/views/structures/information_views.hpp"

#include "ui/models/text.hpp"
#include "ui/views/structures/explorer_controls.hpp"

namespace lbpw::ui {
namespace {

std::vector<figures::Figure> curveFigures(const StructureLab& lab, const std::vector<figures::StructurePanel>& panels,
                                          int index, const Job& job) {
  std::vector<figures::InformationCurve> curves;
  curves.reserve(panels.size());
  for (const figures::StructurePanel& panel : panels)
    curves.push_back(
        {panel.title, lab.informationCurve(panel.structure, index, job.step(curves.size(), panels.size()))});
  return {figures::informationCurvesFigure(curves)};
}

std::vector<figures::Figure> randomRankFigures(const StructureLab& lab,
                                               const std::vector<figures::StructurePanel>& panels, int index,
                                               const Job& job) {
  constexpr int kRandomStructures = 100;
  std::vector<figures::Figure> ranks;
  ranks.reserve(panels.size());
  for (const figures::StructurePanel& panel : panels) {
    const Job part = job.step(ranks.size(), panels.size(), panel.title);
    ranks.push_back(
        figures::randomRankFigure(lab.rankAmongRandom(panel.structure, index, kRandomStructures, part), panel.title));
  }
  return ranks;
}

}  // namespace

StructureFiguresView::StructureFiguresView(Workbench& bench, const char* name, QString jobTitle, Maker maker)
    : LabView(bench),
      jobTitle_(std::move(jobTitle)),
      maker_(maker),
      figures_(bench.jobs, Lane::Background),
      board_(new FigureBoard(name)) {
  content()->addWidget(explorerBar(bench));
  content()->addWidget(board_, 1);
  await(figures_);
}

void StructureFiguresView::fillFrom(const StructureLab& lab) {
  std::vector<figures::StructurePanel> panels = explorer().panels();
  if (panels.empty()) return board_->showEmpty(tr("Switch on a selector above."));
  const QString note = qt(panels.front().note);
  std::erase_if(panels, [](const figures::StructurePanel& panel) { return panel.structure.empty(); });
  if (panels.empty()) return board_->showEmpty(note);

  std::vector<std::string> titles(panels.size());
  std::ranges::transform(panels, titles.begin(), &figures::StructurePanel::title);
  const int index = explorer().structureIndex();
  const auto* made = figures_.get({explorer().labVersion(), index, structuresIn(panels), titles}, jobTitle_,
                                  [=, make = maker_](const Job& job) { return make(lab, panels, index, job); });
  made ? board_->showFigures(*made) : showWaiting(*board_, figures_, tr("Measuring…"));
}

QWidget* makeCurvesView(Workbench& bench) {
  return new StructureFiguresView(bench, "curves", StructureFiguresView::tr("Measure information curves"),
                                  curveFigures);
}

QWidget* makeRandomRankView(Workbench& bench) {
  return new StructureFiguresView(bench, "randomRanks", StructureFiguresView::tr("Measure random structures"),
                                  randomRankFigures);
}

PairsView::PairsView(Workbench& bench) : LabView(bench) {
  content()->addLayout(row({summary_, nullptr, new PatchChooser(bench)}));
  content()->addWidget(board_, 1);
}

void PairsView::fillFrom(const StructureLab& lab) {
  const InformationTable& table = lab.table(explorer().structureIndex());
  summary_->setText(tr("%1 of neighbour pairs say more about the class together than apart.")
                        .arg(percentText(table.positiveInteractionShare())));
  board_->showFigures({figures::conditionalInformationFigure(table), figures::interactionFigure(table)});
}

}  // namespace lbpw::ui
