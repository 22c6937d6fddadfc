#pragma once

#include "ui/views/shell/activity.hpp"
#include "ui/views/shell/file_commands.hpp"

namespace lbpw::ui {

class ModelPage;

/// Classifying whole samples: its pages, linked so that opening or running something leads to where it shows.
class ClassifyActivity : public Activity {
  Q_OBJECT

 public:
  ClassifyActivity(Workbench& bench, FileCommands& files) : bench_(bench), files_(files) {}

  Offer offer() override;
  Views makeViews() override;
  void open(const Paths& paths) override { bench_.datasets.open({paths.front()}); }
  void abandon() override { bench_.datasets.abandon(); }
  QString workName() const override { return datasetName(bench_.workspace.settings().data); }
  QUndoStack* history() override { return &bench_.editor.history(); }
  bool hasLooseWork() const override;
  void settleLooseWork(const std::function<void()>& then) override;

 private:
  std::vector<Page> makePages();
  std::vector<QAction*> makeActions();

  Workbench& bench_;
  FileCommands& files_;
  ModelPage* model_ = nullptr;
};

}  // namespace lbpw::ui
