#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMessageBox>
#include <QPlainTextEdit>

#include "core/base/atomic_file.hpp"
#include "core/evaluation/outcome_files.hpp"
#include "ui/figures/export/command.hpp"
#include "ui/figures/plots/result_tables.hpp"
#include "ui/views/export/export_run.hpp"
#include "ui/views/results/result_views.hpp"

namespace lbpw::ui {

RunMenu::RunMenu(Workbench& bench, TaskKind task, QWidget* page) : QMenu(page), bench_(bench) {
  addAction(tr("Export the table of methods…"), this,
            [this, page] { exportTable(figures::summaryTable(*shown_, publishedFigures(*shown_)), "methods", page); });
  addAction(tr("Export a table for one column…"), this, [this, page] {
    exportTable(figures::narrowTable(*shown_, publishedFigures(*shown_)), "accuracies", page);
  });
  addAction(tr("Export the significance tests…"), this,
            [this, page] { exportTable(figures::comparisonTable(*shown_), "comparisons", page); });
  addAction(tr("Export every prediction…"), this,
            [this] { exportCsv(tr("Export predictions"), "predictions", outcomesCsv); });
  exportSplits_ =
      addAction(tr("Export the splits…"), this, [this] { exportCsv(tr("Export splits"), "splits", splitsCsv); });
  addSeparator();
  import_ = addAction(tr("Import predictions on these splits…"), this, &RunMenu::importPredictions);
  import_->setVisible(task == TaskKind::Classify);
  addAction(tr("Score a saved model on this dataset…"), this, &RunMenu::scoreModel);
  addSeparator();
  addAction(tr("Name and note…"), Qt::Key_F2, this, &RunMenu::rename)->setShortcutContext(Qt::WidgetShortcut);
  ofSettings_ = {
      addAction(tr("Copy as command"), this,
                [this] { QGuiApplication::clipboard()->setText(qt(commandFor(current_.result->experiment))); }),
      addAction(tr("Go back to its settings"), this,
                [this] { bench_.workspace.settings.set(current_.result->experiment); })};
  addAction(tr("Delete…"), QKeySequence::Delete, this, &RunMenu::remove)->setShortcutContext(Qt::WidgetShortcut);
}

void RunMenu::setSubject(const Run& current, std::shared_ptr<const ExperimentResult> shown) {
  current_ = current;
  shown_ = std::move(shown);
  exportSplits_->setEnabled(!shown_->splits.empty());
  import_->setEnabled(!current.result->splits.empty());
  for (QAction* action : ofSettings_) action->setEnabled(!current.result->methods.front().outside);
}

void RunMenu::exportCsv(const QString& title, const QString& name, std::string (*text)(const ExperimentResult&)) {
  saveAs(parentWidget(), title, name, {tr("CSV (*.csv)")},
         [result = shown_, text](const auto& file, const Job&) { writeAtomically(file, text(*result)); });
}

void RunMenu::rename() {
  const int run = current_.id;
  QDialog dialog(parentWidget());
  dialog.setWindowTitle(tr("Run %1").arg(run));
  QLineEdit* name = makeLineEdit("runName", tr("Shown in figures and tables across runs"), qt(current_.result->name));
  auto* note = new QPlainTextEdit(qt(current_.result->note));
  note->setObjectName("runNote");
  note->setTabChangesFocus(true);
  QDialogButtonBox* buttons = buttonsOf(dialog, QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  dialog.setLayout(column({formOf({{tr("Name"), name}, {tr("Note"), note}}), buttons}, kGap, {16, 16, 16, 16}));
  dialog.resize(420, 220);
  if (dialog.exec() == QDialog::Accepted)
    bench_.launcher.rename(run, name->text().simplified().toStdString(), note->toPlainText().trimmed().toStdString());
}

void RunMenu::importPredictions() {
  const int run = current_.id;
  const QString file = QFileDialog::getOpenFileName(parentWidget(), tr("Predictions on the splits of run %1").arg(run),
                                                    {}, tr("CSV (*.csv);;All (*)"));
  if (!file.isEmpty()) bench_.launcher.importPredictions(run, pathOf(file));
}

void RunMenu::scoreModel() {
  const QString file =
      QFileDialog::getOpenFileName(parentWidget(), tr("Model to score"), {}, tr("Models (*.lbpm);;All (*)"));
  if (!file.isEmpty()) bench_.launcher.score(pathOf(file));
}

void RunMenu::remove() {
  const int run = current_.id;
  if (QMessageBox::question(parentWidget(), tr("Delete run"), tr("Delete run %1 with all its methods?").arg(run)) ==
      QMessageBox::Yes)
    bench_.workspace.runs.remove(run);
}

}  // namespace lbpw::ui
