#pragma once

#include <QMenu>

#include "core/features/method.hpp"
#include "ui/controllers/model_keeper.hpp"
#include "ui/controllers/thumbnail_cache.hpp"
#include "ui/models/workspace.hpp"
#include "ui/views/widgets/live_view.hpp"
#include "ui/views/widgets/widgets.hpp"

class QStackedLayout;
class QUndoStack;

namespace lbpw::ui {

class FigureBoard;
class PredictionView;
class ScanView;
class SuggestionView;
class TabbedPage;

/// Trains, saves and opens a model, classifies the files that are dropped on it, and helps to mend labels.
class ModelPage : public LiveView {
  Q_OBJECT

 public:
  /// Decisions on labels join `history`, if there is one.
  ModelPage(Workspace& workspace, JobQueue& jobs, ThumbnailCache& thumbnails, QUndoStack* history = nullptr);

  void trainBestModel() { train(automaticMethod()); }
  void openModel(const std::filesystem::path& file);

  bool hasUnsavedModel() const { return keeper_.unsaved(); }
  /// Calls `then` once no model would be lost: at once, or after the user has saved or discarded it. Never if they
  /// cancel, or if saving fails.
  void settleUnsavedModel(const std::function<void()>& then);

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  QWidget* makeHeader();
  /// Until there is a model, the tab says how to get one.
  void addModelView(const QString& title, QWidget* view, const QString& tip);
  bool isShowing(const QWidget* view) const;
  void refresh() override;
  void fillMethodMenu();
  void train(const MethodSpec& method);
  void askToOpen();
  void save(const std::function<void()>& then);
  void exportFeatures();

  Workspace& workspace_;
  JobQueue& jobs_;
  ModelKeeper keeper_;
  bool learnedShown_ = false;
  QString news_;  ///< What the last export did.

  QPushButton* trainBest_ = makeButton(tr("Train the best model"), "trainBest", ButtonRole::Primary);
  QPushButton* trainOther_ = makeButton(tr("Train a method ▾"), "trainOther");
  QPushButton* addSamples_ = makeButton(tr("Add this dataset"), "addSamples");
  QPushButton* save_ = makeButton(tr("Save model…"), "saveModel");
  QPushButton* features_ = makeButton(tr("Export features…"), "exportFeatures");
  QMenu* methods_ = new QMenu(this);
  QLabel* summary_ = makeParagraph({});
  std::vector<std::pair<QStackedLayout*, EmptyState*>> gates_;
  TabbedPage* tabs_;
  PredictionView* predictions_;
  ScanView* scan_;
  SuggestionView* suggestions_;
  FigureBoard* learned_;
};

}  // namespace lbpw::ui
