#pragma once

#include "ui/figures/plots/information_figures.hpp"
#include "ui/views/structures/lab_view.hpp"
#include "ui/views/widgets/figure_board.hpp"

namespace lbpw::ui {

/// Figures that a job makes from the structures on show.
class StructureFiguresView : public LabView {
  Q_OBJECT

 public:
  /// Runs on a worker thread. All structures are known.
  using Maker = std::vector<figures::Figure> (*)(const std::vector<ExploredStructure>& structures, const Job& job);

  StructureFiguresView(Workbench& bench, const char* name, QString jobTitle, Maker maker);

 private:
  void fillFrom(const StructureLab& lab) override;

  QString jobTitle_;
  Maker maker_;
  Awaited<std::vector<figures::Figure>, std::vector<ExploredStructure::Key>> figures_;
  FigureBoard* board_;
};

/// True information against the number of neighbours.
QWidget* makeCurvesView(Workbench& bench);
/// Where each structure stands among random ones.
QWidget* makeRandomRankView(Workbench& bench);

/// What pairs of neighbours say about the class.
class PairsView : public LabView {
  Q_OBJECT

 public:
  explicit PairsView(Workbench& bench);

 private:
  void fillFrom(const StructureLab& lab) override;

  QLabel* summary_ = makeParagraph({});
  FigureBoard* board_ = new FigureBoard("pairs");
};

}  // namespace lbpw::ui
