#include "ui/figures/draw/panel_flow.hpp"
#include "ui/figures/plots/information_figures.hpp"
#include "ui/views/structures/structure_views.hpp"

namespace lbpw::ui {
namespace {

std::vector<figures::Figure> curveFigures(const std::vector<ExploredStructure>& structures, const Job& job) {
  std::vector<figures::InformationCurve> curves;
  for (const auto& [panel, lab, index] : structures) {
    if (lab)
      curves.push_back(
          {panel.title, lab->informationCurve(panel.structure, index, job.step(curves.size(), structures.size()))});
  }
  return {figures::captioned(figures::informationCurvesFigure(curves), measuredText(structures))};
}

std::vector<figures::Figure> randomRankFigures(const std::vector<ExploredStructure>& structures, const Job& job) {
  constexpr int kRandomStructures = 100;
  std::vector<figures::Figure> ranks;
  for (const auto& [panel, lab, index] : structures) {
    if (!lab) continue;
    const Job part = job.step(ranks.size(), structures.size(), panel.title);
    const QString pool = tr(" Drawn from the %1 pool.").arg(qt(lab->space().neighbourhood.name()));
    const figures::Figure figure =
        figures::randomRankFigure(lab->rankAmongRandom(panel.structure, index, kRandomStructures, part), panel.title,
                                  figures::measuredText(*lab, index) + pool);
    ranks.push_back(figure.named(figure.id(), figure.title() + ": " + qt(panel.title)));
  }
  return ranks;
}

/// Shows what `make` returns on a worker thread for the known structures on show.
QWidget* structureFiguresView(Workbench& bench, const char* name, const QString& jobTitle,
                              std::vector<figures::Figure> (*make)(const std::vector<ExploredStructure>&, const Job&)) {
  auto* view = new LabView(bench);
  auto* awaited = view->await<std::vector<figures::Figure>, std::vector<ExploredStructure::Key>>();
  auto* board = new FigureBoard(name);
  appendTo(view->content(), {explorerBar(bench), {board, 1}});
  view->onLab([=, &bench](const StructureLab& /*lab*/) {
    std::vector<ExploredStructure> structures = bench.explorer.structures();
    if (structures.empty()) return board->showEmpty(tr("Switch on a selector above."));
    const QString note = qt(structures.front().panel.note);
    std::erase_if(structures, std::not_fn(&ExploredStructure::known));
    if (structures.empty()) return board->showEmpty(note.isEmpty() ? tr("Switch on a selector above.") : note);

    const auto* made =
        awaited->get({keysOf(structures)}, jobTitle, [=](const Job& job) { return make(structures, job); });
    made ? board->showFigures(*made) : showWaiting(*board, *awaited, tr("Measuring…"));
  });
  return view;
}

}  // namespace

QWidget* makeCurvesView(Workbench& bench) {
  return structureFiguresView(bench, "curves", tr("Measure information curves"), curveFigures);
}

QWidget* makeRandomRankView(Workbench& bench) {
  return structureFiguresView(bench, "randomRanks", tr("Measure random structures"), randomRankFigures);
}

QWidget* makePairsView(Workbench& bench) {
  auto* view = new LabView(bench);
  QLabel* summary = makeParagraph({});
  auto* board = new FigureBoard("pairs");
  appendTo(view->content(), {row({{summary, 1}, makePatchChooser(bench)}), {board, 1}});
  view->onLab([=, &bench](const StructureLab& lab) {
    const InformationTable& table = lab.table(bench.explorer.structureIndex());
    summary->setText(tr("%1 of neighbour pairs say more about the class together than apart.")
                         .arg(percentText(table.positiveInteractionShare())));
    const QString measured = figures::measuredText(lab, bench.explorer.structureIndex());
    board->showFigures({figures::captioned(figures::conditionalInformationFigure(table), measured),
                        figures::captioned(figures::interactionFigure(table), measured)});
  });
  return view;
}

}  // namespace lbpw::ui
