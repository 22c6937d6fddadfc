#pragma once

#include "ui/controllers/workbench.hpp"
#include "ui/models/text_table_model.hpp"
#include "ui/views/model/nearest_strip.hpp"
#include "ui/views/widgets/inputs.hpp"
#include "ui/views/widgets/live_view.hpp"
#include "ui/views/widgets/widgets.hpp"

namespace lbpw::ui {

/// The samples whose labels look wrong, each beside its nearest samples, to keep, relabel or leave out.
class AuditView : public LiveView {
  Q_OBJECT

 public:
  explicit AuditView(Workbench& bench);

 private:
  Card* makeChosenCard();
  void refresh() override;
  void list();
  void showChosen();
  const Suspect* chosen() const;
  /// An empty label leaves the sample out. It moves on to the next.
  void decide(const std::string& label);

  Workspace& workspace_;
  ExperimentLauncher& launcher_;
  std::shared_ptr<const LabelAudit> listed_;
  TextTableModel rows_{{tr("File"), tr("Label"), tr("Looks like"), tr("Doubt"), tr("Your decision")}};

  Card* suspects_ = new Card({});
  QTableView* table_ = makeFilledTable("suspects", &rows_, {3});
  Gate* gate_ = new Gate(table_);
  QPushButton* again_ = makeButton(tr("Check again"), "auditAgain", ButtonRole::Quiet);
  QPushButton* keep_ = makeButton(tr("Keep label"), "keepLabel");
  QPushButton* relabel_ = makeButton(tr("Relabel as"), "relabel");
  QComboBox* newLabel_ = makeComboBox("newLabel", 14);
  QPushButton* exclude_ = makeButton(tr("Leave out"), "excludeSample");
  QLabel* decisions_ = makeElidedLabel(TextRole::Muted);
  QPushButton* forget_ = makeButton(tr("Forget all"), "forgetDecisions", ButtonRole::Quiet);
  QPushButton* manifest_ = makeButton(tr("Export manifest…"), "exportManifest");
  NearestStrip* nearest_;
  Card* chosen_;
};

}  // namespace lbpw::ui
