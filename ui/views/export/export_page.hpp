#pragma once

#include "ui/views/export/export_view.hpp"

namespace lbpw::ui {

/// Lists all of the workspace that can be exported, and all that `pages` show under any of their tabs. Those figures
/// are taken from the FigurePanels themselves, so an export cannot differ from the screen, and a new view is in it by
/// itself.
class ExportPage : public QWidget {
 public:
  ExportPage(Workbench& bench, QWidget* pages);

  /// Comes into sight, and asks where to save the report once every figure is there.
  void saveReport();

 protected:
  void showEvent(QShowEvent* /*event*/) override { gather(); }
  void hideEvent(QHideEvent* event) override;

 private:
  /// Lists what there is, has the pages that are out of date compute their figures, and lists again.
  void gather();
  void takeTurn();
  void list(bool whole);

  Workbench& bench_;
  QWidget* pages_;
  ExportView* view_ = new ExportView(bench_.workspace, nullptr);
  Gate* gate_ = new Gate(view_);
  QTimer turn_;
  JobSlot listing_{bench_.jobs, Lane::Background};
  bool queueWasBusy_ = false;
  bool wantsReport_ = false;
};

}  // namespace lbpw::ui
