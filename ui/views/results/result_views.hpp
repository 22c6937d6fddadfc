#pragma once

#include <QMenu>

#include "ui/controllers/workbench.hpp"
#include "ui/models/run_table_model.hpp"
#include "ui/views/widgets/figure_board.hpp"
#include "ui/views/widgets/gallery.hpp"
#include "ui/views/widgets/inputs.hpp"
#include "ui/views/widgets/live_view.hpp"

namespace lbpw::ui {

/// A part of the Results page. It shows one method of a run, or of the rows that are selected together.
class ResultView : public LiveView {
 public:
  explicit ResultView(const std::function<void(const RunRow&)>& show);

  virtual void setChosen(const RunRow& chosen);

 protected:
  const RunRow& chosen() const { return chosen_; }

 private:
  RunRow chosen_;
};

using FigureSource = std::vector<figures::Figure> (*)(const ExperimentResult& result, int method);
/// Without figures it says `otherwise`, and offers what `remedy` returns then.
ResultView* makeResultBoard(const char* name, FigureSource source, const QString& otherwise = {},
                            const std::function<Remedy()>& remedy = {}, std::optional<FigureBoard::OnSheet> sheet = {});
/// ROC and precision–recall curves, of the whole or of one class.
ResultView* makeRocView();
/// The test of every pair of methods.
ResultView* makeTestsView();
/// A method's features laid out in a plane, with the picture of the sample that is pointed at.
ResultView* makeFeatureMapView(Workbench& bench);

using CellShower = std::function<void(int run, int method, int truth, int predicted)>;
/// The table of methods by datasets, their ranks, and the way to go on with a study that was stopped.
QWidget* makeStudyView(Workbench& bench);
/// The open dataset's latest run at a glance: the verdict, what was learned, the information plot and the confusion
/// matrices.
QWidget* makeOverviewPage(Workbench& bench, const CellShower& showCell);

/// Confusion matrices alone, side by side or as a difference, and the samples of the cell that was clicked.
class ConfusionView : public ResultView {
 public:
  explicit ConfusionView(ThumbnailCache& thumbnails);

  void setChosen(const RunRow& row) override;
  void showSamples(int method, int truth, int predicted);

 private:
  enum Mode { SideBySide, Difference, Alone, All };

  void showResult(const ExperimentResult& result);
  std::vector<int> methodsOnShow() const;
  void clickCell(const figures::Part& part);

  QComboBox* mode_ =
      makeComboBox("confusionMode", 9, {tr("Side by side"), tr("Difference"), tr("One method"), tr("All methods")});
  QComboBox* other_ =
      makeComboBox("confusionOther", 8, {}, tr("The method to set against the one chosen in the table"));
  QComboBox* unit_ = makeComboBox("confusionUnit", 5, {tr("Counts"), tr("Shares")});
  QSpinBox* threshold_ = makeSpinBox("confusionThreshold", 1, 9999);
  FigurePanel* panel_ = new FigurePanel("confusion");
  QLabel* cell_ = makeParagraph({}, TextRole::Muted, "cell");
  Gallery* gallery_;
};

/// What can be done with the run of the current row.
class RunMenu : public QMenu {
 public:
  RunMenu(Workbench& bench, TaskKind task, QWidget* page);

  void setSubject(const Run& current);

 private:
  void rename();
  void importPredictions();
  void scoreModel();
  void remove();

  Workbench& bench_;
  Run current_;
  QAction* import_;
  QList<QAction*> ofSettings_;
};

}  // namespace lbpw::ui
