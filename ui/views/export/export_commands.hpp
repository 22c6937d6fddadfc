#pragma once

#include <QWidget>

#include "ui/controllers/workbench.hpp"
#include "ui/figures/export/report.hpp"

namespace lbpw::ui {

/// The exports that take in the whole workspace, and all that `pages` show under any of their tabs. Those figures are
/// taken from the FigurePanels themselves, so an export cannot differ from the screen, and a new view is in it by
/// itself.
class ExportCommands : public QObject {
 public:
  ExportCommands(Workbench& bench, QWidget* window);

  void exportEverything(QWidget* pages);
  void exportHtmlReport(QWidget* pages);

 private:
  /// Hands `done` what `make` returns for the report, on a worker thread, once every page is up to date.
  template <class Make, class Done>
  void withReport(QWidget* pages, Make make, Done done);
  void takeTurn();

  Workbench& bench_;
  QWidget* window_;
  QTimer turn_;
  QPointer<QWidget> pages_;
  std::function<void(const std::vector<figures::Figure>&)> gathered_;
  bool queueWasBusy_ = false;
  JobSlot listing_;
};

}  // namespace lbpw::ui
