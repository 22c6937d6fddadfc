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

std::vector<figures::Figure> worthFigures(const ClassifierSettings& classifier,
                                          const std::vector<ExploredStructure>& structures, const Job& job) {
  std::vector<figures::Figure> worths;
  for (const auto& [panel, lab, index] : structures) {
    if (!lab) continue;
    const Job part = job.step(worths.size(), structures.size(), panel.title);
    worths.push_back(
        figures::bitWorthFigure(worthOfBits(*lab, panel.structure, index, classifier, part), panel.title, *lab, index));
  }
  return worths;
}

using StructureFigures = std::function<std::vector<figures::Figure>(const std::vector<ExploredStructure>&, const Job&)>;

/// Has `board` show what `make` returns on a worker thread for the known structures. Without it, their bits' worth.
void showOfStructures(LabView& view, Workbench& bench, FigureBoard* board, const QString& jobTitle,
                      const StructureFigures& make = {}) {
  auto* awaited = view.await<std::vector<figures::Figure>, std::vector<ExploredStructure::Key>, ClassifierSettings>();
  view.onLab([=, &bench](const StructureLab& /*lab*/) {
    std::vector<ExploredStructure> structures = bench.explorer.structures();
    const QString note = structures.empty() ? QString() : qt(structures.front().panel.note);
    std::erase_if(structures, std::not_fn(&ExploredStructure::known));
    if (structures.empty()) return board->showEmpty(note.isEmpty() ? noSelectorText() : note);
    const ClassifierSettings classifier = make ? ClassifierSettings() : bench.workspace.settings().classifier;
    const auto* made = awaited->get({keysOf(structures), classifier}, jobTitle, [=](const Job& job) {
      return make ? make(structures, job) : worthFigures(classifier, structures, job);
    });
    made ? board->showFigures(*made) : showWaiting(*board, *awaited, jobTitle + "…");
  });
}

}  // namespace

QWidget* makeRandomRankView(Workbench& bench) {
  auto* view = new LabView(bench);
  auto* board = new FigureBoard("randomRanks", FigureBoard::OnSheet{280});
  view->content()->addWidget(board);
  showOfStructures(*view, bench, board, tr("Measuring random structures"), randomRankFigures);
  return view;
}

QWidget* makeBitsView(Workbench& bench) {
  auto* view = new LabView(bench);
  auto* worth = new FigureBoard("bitWorth", FigureBoard::OnSheet{275, 1, true});
  auto* curves = new FigureBoard("informationCurves", FigureBoard::OnSheet());
  auto* pairs = new FigureBoard("pairs", FigureBoard::OnSheet{520});
  QLabel* summary = makeParagraph({}, TextRole::Heading);
  appendTo(addSheet(view->content()), {worth, curves, summary, pairs});
  showOfStructures(*view, bench, worth, tr("Leaving out each bit"));
  showOfStructures(*view, bench, curves, tr("Measuring information curves"), curveFigures);
  view->onLab([=, &bench](const StructureLab& lab) {
    const int index = bench.explorer.structureIndex(lab.space());
    const InformationTable& table = lab.table(index);
    summary->setText(tr("%1 of neighbour pairs say more about the class together than apart.")
                         .arg(percentText(table.positiveInteractionShare())));
    const QString measured = figures::measuredText(lab, index);
    pairs->showFigures({figures::captioned(figures::conditionalInformationFigure(table), measured),
                        figures::captioned(figures::interactionFigure(table), measured)});
  });
  return view;
}

}  // namespace lbpw::ui
