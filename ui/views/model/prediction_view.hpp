#pragma once

#include "ui/views/model/prediction_list.hpp"
#include "ui/views/widgets/figure_panel.hpp"
#include "ui/views/widgets/live_view.hpp"

namespace lbpw::ui {

/// The files that a model has classified; and for the chosen one, its nearest training samples and its evidence map.
class PredictionView : public LiveView {
  Q_OBJECT
 public:
  explicit PredictionView(Workbench& bench);

 private:
  void addButtons();
  void refresh() override;
  void showChosen();
  void showEvidence();

  ModelKeeper& keeper_;
  const Workspace& workspace_;
  JobSlot evidenceSlot_;
  PredictionList* files_;
  QLabel* notes_ = makeParagraph({}, TextRole::Problem);
  QPushButton* current_ = makeButton(tr("Add current sample"), "classifyCurrent");
  QPushButton* clear_ = makeButton(tr("Clear"), "clearPredictions", ButtonRole::Quiet);
  FigurePanel* evidence_ = new FigurePanel("evidence", tr("Evidence"));
  QComboBox* evidenceClass_ = makeComboBox("evidenceClass", 20);
};

}  // namespace lbpw::ui
