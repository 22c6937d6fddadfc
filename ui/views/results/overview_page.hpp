#pragma once

#include "ui/controllers/workbench.hpp"
#include "ui/views/widgets/caution_line.hpp"
#include "ui/views/widgets/figure_panel.hpp"
#include "ui/views/widgets/gated_view.hpp"

namespace lbpw::ui {

/// The latest comparison at a glance: the verdict, what was learned, the information plot and the confusion matrices.
class OverviewPage : public GatedView {
  Q_OBJECT

 public:
  explicit OverviewPage(Workbench& bench);

 signals:
  void cellClicked(int run, int method, int truth, int predicted);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void arrange();
  void fill() override;
  void showRun(const ExperimentResult& result);
  void showLearned(const ExperimentResult& result);
  void showStudy();

  Workbench& bench_;
  Run shown_;
  QHBoxLayout* panels_ = row();
  QVBoxLayout* left_ = column();
  QVBoxLayout* right_ = column();
  QLabel* verdict_ = makeParagraph({}, TextRole::Heading);
  QLabel* context_ = makeElidedLabel(TextRole::Muted);
  CautionLine* warnings_ = new CautionLine;
  FigurePanel* accuracy_ = new FigurePanel("overviewAccuracy", tr("Accuracy"));
  FigurePanel* learned_ = new FigurePanel("overviewStructures", tr("Structures"));
  FigurePanel* information_ = new FigurePanel("overviewInformation", tr("Information"));
  FigurePanel* confusion_ = new FigurePanel("overviewConfusion", tr("Confusion matrices"));
};

}  // namespace lbpw::ui
