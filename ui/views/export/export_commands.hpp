#pragma once

#include <QWidget>

#include "ui/controllers/workbench.hpp"
#include "ui/figures/export/report.hpp"
#include "ui/views/export/screen_figures.hpp"

namespace lbpw::ui {

/// The exports that take in the whole workspace, and all that `pages` show.
class ExportCommands : public QObject {
  Q_OBJECT

 public:
  ExportCommands(Workbench& bench, QWidget* window);

  void exportEverything(QWidget* pages);
  void exportHtmlReport(QWidget* pages);

 private:
  /// Hands `done` what `make` returns for the report, on a worker thread, once every page is up to date.
  template <class Make, class Done>
  void withReport(QWidget* pages, Make make, Done done);

  Workbench& bench_;
  QWidget* window_;
  ScreenFigures screen_;
  JobSlot listing_;
};

}  // namespace lbpw::ui
