#pragma once

#include "ui/views/shell/file_commands.hpp"
#include "ui/views/widgets/live_view.hpp"

namespace lbpw::ui {

class FigureBoard;
class PredictionView;
class ScanView;
class SuggestionView;
class TabbedPage;

/// Trains, saves and opens a classifier, classifies the files that are dropped on it, and helps to correct labels.
class ModelPage : public LiveView {
 public:
  ModelPage(Workbench& bench, FileCommands& files);

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  QWidget* makeHeader();
  /// Until there is a model, the tab says how to get one.
  void addModelView(const QString& title, QWidget* view, const QString& tip);
  void refresh() override;
  void fillMethodMenu();
  void train(const MethodSpec& method);
  void addSamples();
  void exportFeatures();

  Workbench& bench_;
  FileCommands& files_;
  int shownVersion_ = 0;
  QString news_;  ///< What the last export did.

  QPushButton* trainBest_ = makeButton(tr("Train the best model"), "trainBest", ButtonRole::Primary);
  QPushButton* trainOther_ = makeButton(tr("Train a method ▾"), "trainOther");
  QPushButton* addSamples_ = makeButton(tr("Add this dataset"), "addSamples");
  QPushButton* save_ = makeButton(tr("Save model…"), "saveModel");
  QPushButton* features_ = makeButton(tr("Export features…"), "exportFeatures");
  QMenu* methods_ = new QMenu(this);
  QLabel* summary_ = makeParagraph({});
  std::vector<Gate*> gates_;
  TabbedPage* tabs_;
  PredictionView* predictions_;
  ScanView* scan_;
  SuggestionView* suggestions_;
  FigureBoard* learned_;
};

}  // namespace lbpw::ui
