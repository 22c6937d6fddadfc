#include <QActionGroup>
#include <QApplication>
#include <QMenuBar>
#include <QMessageBox>

#include "ui/models/recent_list.hpp"
#include "ui/models/text.hpp"
#include "ui/views/shell/main_window.hpp"
#include "ui/views/widgets/theme.hpp"

namespace lbpw::ui {

void MainWindow::addFileMenu() {
  QMenu* menu = menuBar()->addMenu(tr("&File"));
  menu->addAction(tr("Open &folder…"), tr("Ctrl+O"), &files_, &FileCommands::chooseFolder);
  menu->addAction(tr("&Open project, model or list…"), tr("Ctrl+Shift+O"), &files_, &FileCommands::chooseFile);
  menu->addAction(tr("Open with &label options…"), tr("Ctrl+L"), this,
                  [this] { files_.chooseLabelOptions(bench_.workspace.settings().data); });
  QMenu* recent = menu->addMenu(tr("Open &recent"));
  connect(recent, &QMenu::aboutToShow, this, [this, recent] { listRecent(recent); });
  QMenu* samples = menu->addMenu(tr("Open synthetic sa&mple"));
  samples->addAction(tr("&Images"), this, [this] { open(sampleFolder(MediaKind::Image)); });
  samples->addAction(tr("&Video"), this, [this] { open(sampleFolder(MediaKind::Clip)); });
  menu->addSeparator();

  exportMenu_ = new QMenu(tr("&Export"), this);
  needWork_ = {
      menu->addAction(tr("&Save project"), tr("Ctrl+S"), this, [this] { files_.save(); }),
      menu->addAction(tr("Save project &as…"), tr("Ctrl+Shift+S"), this, [this] { files_.saveAs(); }),
      menu->addMenu(exportMenu_),
      exportMenu_->addAction(tr("&All figures…"), tr("Ctrl+E"), &exports_, &ExportCommands::exportEverything),
      exportMenu_->addAction(tr("&HTML report…"), tr("Ctrl+Shift+E"), &exports_, &ExportCommands::exportHtmlReport),
      exportMenu_->addAction(tr("Copy settings as &command"), tr("Ctrl+Shift+C"), this, [this] {
        exports_.copyCommand();
        announce(tr("The command is on the clipboard."));
      })};
  menu->addSeparator();
  menu->addAction(tr("&Quit"), tr("Ctrl+Q"), this, &QWidget::close);
}

void MainWindow::listRecent(QMenu* menu) {
  menu->clear();
  const std::vector<DataSource> sources = recentlyOpened();
  for (const DataSource& source : sources)
    menu->addAction(withoutMnemonics(shown(source.path)), this, [this, source] { files_.open(source); });
  menu->addSeparator();
  const auto forget = [this] {
    forgetOpened();
    emit files_.recentChanged();
  };
  menu->addAction(tr("Clear this list"), this, forget)->setEnabled(!sources.empty());
}

void MainWindow::addEditMenu() {
  QAction* undo = bench_.editor.history().createUndoAction(this);
  QAction* redo = bench_.editor.history().createRedoAction(this);
  undo->setShortcut(tr("Ctrl+Z"));
  redo->setShortcuts({tr("Ctrl+Shift+Z"), tr("Ctrl+Y")});
  menuBar()->addMenu(tr("&Edit"))->addActions({undo, redo});
}

void MainWindow::addRunMenu() {
  // Moving the focus completes a value that is still being typed, which may turn out not to be valid.
  const auto settled = [this](const QAction* action) {
    if (QWidget* typing = focusWidget()) {
      typing->clearFocus();
      typing->setFocus();
    }
    return action->isEnabled();
  };
  QMenu* menu = menuBar()->addMenu(tr("&Run"));
  compare_ = menu->addAction(tr("&Compare"), tr("Ctrl+R"), this, [this, settled] {
    if (settled(compare_)) bench_.launcher.compare();
  });
  compare_->setToolTip(tr("Train and test the methods above on the same splits (Ctrl+R)"));
  findBest_ = menu->addAction(tr("Find the &best model"), tr("Ctrl+B"), this, [this, settled] {
    if (settled(findBest_)) bench_.launcher.compareWith({"auto"});
  });
  findBest_->setToolTip(
      plainTip(tr("Method auto: it chooses structures, scales and codings by itself, and is tested "
                  "beside the methods above. It takes longer. (Ctrl+B)")));
  menu->addSeparator();
  menu->addAction(tr("Cancel &all jobs"), tr("Ctrl+."), &bench_.jobs, &JobQueue::cancelAll);
}

void MainWindow::addViewMenu() {
  QMenu* menu = menuBar()->addMenu(tr("&View"));
  QTabBar* tabs = pages_->tabs();
  for (int page = 0; page < tabs->count(); ++page)
    menu->addAction(tabs->tabText(page), tr("Ctrl+%1").arg(page + 1), tabs, [=] { tabs->setCurrentIndex(page); });
  menu->addSeparator();
  showSettings_ = menu->addAction(tr("&Settings"), tr("F9"));
  showSettings_->setCheckable(true);
  showSettings_->setChecked(true);
  showJobs_ = menu->addAction(tr("&Jobs"), tr("Ctrl+J"));
  showJobs_->setCheckable(true);
  menu->addSeparator();

  auto* looks = new QActionGroup(this);
  for (const auto& [title, appearance] : {std::pair{tr("Colours of the s&ystem"), Appearance::System},
                                          {tr("&Light"), Appearance::Light},
                                          {tr("&Dark"), Appearance::Dark}}) {
    QAction* action = looks->addAction(menu->addAction(title, this, [own = appearance] { chooseAppearance(own); }));
    action->setCheckable(true);
    action->setChecked(appearance == chosenAppearance());
  }
}

void MainWindow::addHelpMenu() {
  QMenu* menu = menuBar()->addMenu(tr("&Help"));
  menu->addAction(tr("&Getting started"), tr("F1"), this, [this] {
    QMessageBox::about(this, tr("Getting started"),
                       tr("<ol><li>Open a folder that has one folder for each class, or a synthetic sample.</li>"
                          "<li>Press <b>Compare</b>. The Overview fills as the methods finish.</li>"
                          "<li>Press <b>Export…</b> on any figure.</li></ol>"
                          "<p>In a figure, point at anything to see its numbers. Ctrl and the wheel zoom, dragging "
                          "pans, 0 shows all again and Ctrl+C copies it.</p>"));
  });
  menu->addAction(tr("&About"), this, [this] {
    QMessageBox::about(this, tr("About"),
                       tr("<b>%1 %2</b><p>Learns Local Binary Pattern structures from labelled images and videos.</p>"
                          "<p>Free software under the GNU General Public License, version 3 or later.</p>")
                           .arg(QApplication::applicationDisplayName(), QApplication::applicationVersion()));
  });
}

}  // namespace lbpw::ui
