#pragma once

#include <QWidget>

#include "ui/controllers/workbench.hpp"
#include "ui/figures/draw/figure.hpp"

namespace lbpw::ui {

/// The exports that take in the whole workspace.
class ExportCommands : public QObject {
  Q_OBJECT

 public:
  ExportCommands(Workbench& bench, QWidget* window);

  void exportEverything();
  void exportHtmlReport();
  /// The command that runs the present settings.
  void copyCommand() const;

 private:
  /// Work for a job: the figures of the selectors on show.
  std::function<std::vector<figures::Figure>(const Job&)> structureFigures() const;

  Workbench& bench_;
  QWidget* window_;
  JobSlot gathering_;
};

}  // namespace lbpw::ui
