#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMessageBox>
#include <QPlainTextEdit>

#include "ui/figures/export/command.hpp"
#include "ui/views/results/result_views.hpp"

namespace lbpw::ui {

RunMenu::RunMenu(Workbench& bench, TaskKind task, QWidget* page) : QMenu(page), bench_(bench) {
  import_ = addAction(tr("Import predictions on these splits…"), this, &RunMenu::importPredictions);
  import_->setVisible(task == TaskKind::Classify);
  addAction(tr("Score a saved model on this dataset…"), this, &RunMenu::scoreModel);
  addSeparator();
  addAction(tr("Name and note…"), Qt::Key_F2, this, &RunMenu::rename)->setShortcutContext(Qt::WidgetShortcut);
  ofSettings_ = {
      addAction(tr("Copy as command"), this,
                [this] { QGuiApplication::clipboard()->setText(qt(commandFor(current_.result->experiment))); }),
      addAction(tr("Go back to its settings"), this, [this] {
        const Experiment settings = current_.result->experiment;
        if (settings.data.path != bench_.workspace.settings().data.path) bench_.workspace.showDataset(settings.data);
        bench_.workspace.settings.set(settings);
      })};
  addAction(tr("Delete…"), QKeySequence::Delete, this, &RunMenu::remove)->setShortcutContext(Qt::WidgetShortcut);
}

void RunMenu::setSubject(const Run& current) {
  current_ = current;
  import_->setEnabled(!current.result->splits.empty());
  for (QAction* action : ofSettings_) action->setEnabled(!current.result->methods.front().outside);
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
