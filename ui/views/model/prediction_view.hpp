#pragma once

#include <QSortFilterProxyModel>

#include "ui/controllers/model_keeper.hpp"
#include "ui/models/workspace.hpp"
#include "ui/views/model/nearest_strip.hpp"
#include "ui/views/model/prediction_table.hpp"
#include "ui/views/widgets/figure_panel.hpp"
#include "ui/views/widgets/inputs.hpp"
#include "ui/views/widgets/live_view.hpp"

namespace lbpw::ui {

/// The files that a model has classified; and for the chosen one, its nearest training samples and its evidence map.
class PredictionView : public LiveView {
  Q_OBJECT

 public:
  PredictionView(ModelKeeper& keeper, const Workspace& workspace, JobQueue& jobs, ThumbnailCache& thumbnails);

 private:
  Card* makeFileCard();
  void refresh() override;
  void list();
  void showChosen();
  void showEvidence();
  /// Null for none, and for a skipped file.
  const Prediction* chosen() const;

  ModelKeeper& keeper_;
  const Workspace& workspace_;
  JobQueue& jobs_;
  JobSlot evidenceSlot_;
  std::shared_ptr<const Predictions> listed_;
  std::optional<double> listedTolerance_;
  TextTableModel rows_{predictionHeadings()};
  QSortFilterProxyModel sorted_;

  QLabel* notes_ = makeParagraph({}, TextRole::Problem);
  Card* files_ = new Card({});
  QStackedLayout* stack_ = new QStackedLayout;
  EmptyState* empty_ = new EmptyState;
  QTableView* table_ = makeTable("predictions", &sorted_);
  QPushButton* current_ = makeButton(tr("Add current sample"), "classifyCurrent");
  QPushButton* save_ = makeButton(tr("Save as CSV…"), "savePredictions", ButtonRole::Quiet);
  QPushButton* clear_ = makeButton(tr("Clear"), "clearPredictions", ButtonRole::Quiet);
  FigurePanel* evidence_ = new FigurePanel("evidence", tr("Evidence"));
  QComboBox* evidenceClass_ = makeComboBox("evidenceClass", 20);
  NearestStrip* nearest_;
};

}  // namespace lbpw::ui
