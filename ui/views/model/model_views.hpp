#pragma once

#include "ui/models/text_table_model.hpp"
#include "ui/views/export/export_run.hpp"
#include "ui/views/model/nearest_strip.hpp"
#include "ui/views/shell/file_commands.hpp"
#include "ui/views/widgets/inputs.hpp"
#include "ui/views/widgets/live_view.hpp"

namespace lbpw::ui {

/// Trains, saves and opens a classifier, and classifies the files that are dropped on it.
QWidget* makeModelPage(Workbench& bench, FileCommands& files);

/// A tab of that page that has a use for dropped files.
struct DropTarget {
  QWidget* view;
  std::function<void(const Paths&)> take;
};
/// The files that a model has classified; and for the chosen one, its nearest training samples and its evidence map.
QWidget* makePredictionView(Workbench& bench);
/// One file classified window by window: a large image as a class map, or a video as a timeline.
DropTarget makeScanView(Workbench& bench);
/// Of a folder of unlabelled files, those whose labels would teach the model most.
DropTarget makeSuggestionView(Workbench& bench);
/// The samples whose labels look wrong, each beside its nearest samples, to keep, relabel or leave out.
QWidget* makeAuditView(Workbench& bench);

/// Classified files, followed by those that were skipped, and the training samples nearest to the chosen one.
class PredictionList : public Card {
  Q_OBJECT

 public:
  /// `name` is that of the table, and of the file that it is saved as.
  PredictionList(const char* name, Workbench& bench);

  /// They are of the model in hand, and row `chosen` of them becomes the chosen one.
  void list(std::shared_ptr<const Predictions> predictions, const std::optional<ReviewRule>& review = {},
            int chosen = 0);
  void say(const QString& text, Remedy remedy = {});
  /// Null for none, and for a skipped file.
  const Prediction* chosen() const;
  /// For the caller to place.
  Card* nearestCard() const { return nearestCard_; }

 signals:
  void chosenChanged();

 private:
  void showChosen();

  std::shared_ptr<const AnyModel> model_;
  std::shared_ptr<const Predictions> listed_;
  std::optional<ReviewRule> review_;
  ModelKeeper& keeper_;
  TextTableModel rows_;
  SortedTableModel sorted_{rows_};
  QTableView* table_;
  Gate* gate_ = new Gate(table_);
  QPushButton* save_ = makeButton(tr("Save as CSV…"), "savePredictions", ButtonRole::Quiet);
  NearestStrip* nearest_;
  Card* nearestCard_ = new Card(tr("Nearest training samples"), {nearest_});
};

}  // namespace lbpw::ui
