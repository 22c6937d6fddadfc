#include "ui/views/structures/information_views.hpp"

#include "ui/figures/draw/panel_flow.hpp"
#include "ui/figures/plots/information_figures.hpp"
#include "ui/models/text.hpp"
#include "ui/views/structures/explorer_controls.hpp"
#include "ui/views/structures/lab_view.hpp"
#include "ui/views/widgets/figure_board.hpp"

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
    const QString pool = QObject::tr(" Drawn from the %1 pool.").arg(qt(lab->space().neighbourhood.name()));
    const figures::Figure figure =
        figures::randomRankFigure(lab->rankAmongRandom(panel.structure, index, kRandomStructures, part), panel.title,
                                  figures::measuredText(*lab, index) + pool);
    ranks.push_back(figure.named(figure.id(), figure.title() + ": " + qt(panel.title)));
  }
  return ranks;
}

/// Figures that a job makes from the structures on show.
class StructureFiguresView : public LabView {
 public:
  /// Runs on a worker thread. All structures are known.
  using Maker = std::vector<figures::Figure> (*)(const std::vector<ExploredStructure>& structures, const Job& job);

  StructureFiguresView(Workbench& bench, const char* name, QString jobTitle, Maker maker)
      : LabView(bench),
        jobTitle_(std::move(jobTitle)),
        maker_(maker),
        figures_(bench.jobs, Lane::Background),
        board_(new FigureBoard(name)) {
    appendTo(content(), {explorerBar(bench), {board_, 1}});
    await(figures_);
  }

 private:
  void fillFrom(const StructureLab& /*lab*/) override {
    std::vector<ExploredStructure> structures = explorer().structures();
    if (structures.empty()) return board_->showEmpty(tr("Switch on a selector above."));
    const QString note = qt(structures.front().panel.note);
    std::erase_if(structures, std::not_fn(&ExploredStructure::known));
    if (structures.empty()) return board_->showEmpty(note.isEmpty() ? tr("Switch on a selector above.") : note);

    const auto* made = figures_.get({keysOf(structures)}, jobTitle_,
                                    [=, make = maker_](const Job& job) { return make(structures, job); });
    made ? board_->showFigures(*made) : showWaiting(*board_, figures_, tr("Measuring…"));
  }

  QString jobTitle_;
  Maker maker_;
  Awaited<std::vector<figures::Figure>, std::vector<ExploredStructure::Key>> figures_;
  FigureBoard* board_;
};

class PairsView : public LabView {
 public:
  explicit PairsView(Workbench& bench) : LabView(bench) {
    appendTo(content(), {row({{summary_, 1}, new PatchChooser(bench)}), {board_, 1}});
  }

 private:
  void fillFrom(const StructureLab& lab) override {
    const InformationTable& table = lab.table(explorer().structureIndex());
    summary_->setText(tr("%1 of neighbour pairs say more about the class together than apart.")
                          .arg(percentText(table.positiveInteractionShare())));
    const QString measured = figures::measuredText(lab, explorer().structureIndex());
    board_->showFigures({figures::captioned(figures::conditionalInformationFigure(table), measured),
                         figures::captioned(figures::interactionFigure(table), measured)});
  }

  QLabel* summary_ = makeParagraph({});
  FigureBoard* board_ = new FigureBoard("pairs");
};

}  // namespace

QWidget* makeCurvesView(Workbench& bench) {
  return new StructureFiguresView(bench, "curves", QObject::tr("Measure information curves"), curveFigures);
}

QWidget* makeRandomRankView(Workbench& bench) {
  return new StructureFiguresView(bench, "randomRanks", QObject::tr("Measure random structures"), randomRankFigures);
}

QWidget* makePairsView(Workbench& bench) { return new PairsView(bench); }

}  // namespace lbpw::ui
