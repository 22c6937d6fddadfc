#pragma once

#include <QMenu>

#include "ui/controllers/workbench.hpp"

namespace lbpw::ui {

/// What can be done with the results on show, and with the run of the current row.
class RunMenu : public QMenu {
 public:
  RunMenu(Workbench& bench, TaskKind task, QWidget* page);

  /// `shown` is that run's result, or the selected rows combined.
  void setSubject(const Run& current, std::shared_ptr<const ExperimentResult> shown);

 private:
  void exportCsv(const QString& title, const QString& name, std::string (*text)(const ExperimentResult&));
  void rename();
  void importPredictions();
  void scoreModel();
  void remove();

  Workbench& bench_;
  Run current_;
  std::shared_ptr<const ExperimentResult> shown_;
  QAction* exportSplits_;
  QAction* import_;
  QList<QAction*> ofSettings_;
};

}  // namespace lbpw::ui
