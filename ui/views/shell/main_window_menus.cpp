#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QGuiApplication>
#include <QMenuBar>
#include <QMessageBox>

#include "ui/figures/export/command.hpp"
#include "ui/views/shell/main_window.hpp"
#include "ui/views/widgets/manual.hpp"
#include "ui/views/widgets/theme.hpp"

namespace lbpw::ui {

void MainWindow::addFileMenu() {
  QMenu* menu = menuBar()->addMenu(tr("&File"));
  menu->addAction(tr("Open &folder…"), tr("Ctrl+O"), this, [this] { files_.chooseFolder(); });
  menu->addAction(tr("&Open project, model or list…"), tr("Ctrl+Shift+O"), &files_, &FileCommands::chooseFile);
  menu->addAction(tr("Open with &label options…"), tr("Ctrl+L"), this,
                  [this] { files_.chooseLabelOptions(bench_.workspace.settings().data); });
  QMenu* recent = menu->addMenu(tr("Open &recent"));
  connect(recent, &QMenu::aboutToShow, this, [this, recent] { listRecent(recent); });
  QMenu* samples = menu->addMenu(tr("Open synthetic sa&mple"));
  for (const BuiltInSample& sample : builtInSamples())
    samples->addAction(tr(sample.title), this, [this, sample] { files_.open({sample.folder()}, sample.task); });
  QAction* leave = menu->addAction(tr("&Close, and choose another task"), tr("Ctrl+W"), &files_, &FileCommands::close);
  menu->addSeparator();

  needWork_ = {menu->addAction(tr("&Save project"), tr("Ctrl+S"), this, [this] { files_.save(); }),
               menu->addAction(tr("Save project &as…"), tr("Ctrl+Shift+S"), this, [this] { files_.saveAs(); })};
  menu->addSeparator();
  needPages_ = {
      leave, menu->addAction(tr("&Export…"), tr("Ctrl+E"), this, [this] { TabbedPage::reveal(shown_->exports); }),
      menu->addAction(tr("Save a re&port…"), tr("Ctrl+Shift+E"), this, [this] { shown_->exports->saveReport(); })};
  copyCommand_ = menu->addAction(tr("Copy settings as comman&d"), tr("Ctrl+Shift+C"), this, [this] {
    const Workspace& workspace = bench_.workspace;
    QGuiApplication::clipboard()->setText(qt(commandFor(studyOn(workspace.settings(), workspace.allDatasets()))));
    announce(tr("The command is on the clipboard."));
  });
  menu->addSeparator();
  menu->addAction(tr("&Quit"), tr("Ctrl+Q"), this, &QWidget::close);
}

void MainWindow::listRecent(QMenu* menu) {
  menu->clear();
  const std::vector<Recent> sources = recentlyOpened();
  for (const Recent& source : sources)
    menu->addAction(withoutMnemonics(shown(source.path)), this, [this, source] { files_.open(source, source.task); });
  menu->addSeparator();
  const auto forget = [this] {
    forgetOpened();
    emit files_.recentChanged();
  };
  menu->addAction(tr("Clear this list"), this, forget)->setEnabled(!sources.empty());
}

void MainWindow::addEditMenu() {
  QAction* undo = bench_.workspace.histories.createUndoAction(this);
  QAction* redo = bench_.workspace.histories.createRedoAction(this);
  undo->setShortcut(tr("Ctrl+Z"));
  redo->setShortcuts({tr("Ctrl+Shift+Z"), tr("Ctrl+Y")});
  menuBar()->addMenu(tr("&Edit"))->addActions({undo, redo});
}

void MainWindow::addRunMenu() {
  runMenu_ = menuBar()->addMenu(tr("&Run"));
  runMenu_->addSeparator();
  runMenu_->addAction(tr("Cancel &all jobs"), tr("Ctrl+."), &bench_.jobs, &JobQueue::cancelAll);
}

void MainWindow::addViewMenu() {
  QMenu* menu = menuBar()->addMenu(tr("&View"));
  constexpr int kMostPages = 9;
  pageActions_.reserve(kMostPages);
  for (int page = 0; page < kMostPages; ++page) {
    pageActions_.push_back(menu->addAction(QString(), tr("Ctrl+%1").arg(page + 1), this,
                                           [this, page] { pages()->tabs()->setCurrentIndex(page); }));
  }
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
  menu->addAction(tr("&Manual, at this page"), tr("F1"), this, &MainWindow::showHelp);
  menu->addAction(tr("&Getting started"), this, [this] { openManual(this, "first-comparison.md"); });
  menu->addAction(tr("&About"), this, [this] {
    QMessageBox::about(this, tr("About"),
                       tr("<b>%1 %2</b><p>Learns Local Binary Pattern structures from labelled images and videos.</p>"
                          "<p>Free software under the GNU General Public License, version 3 or later.</p>")
                           .arg(QApplication::applicationDisplayName(), QApplication::applicationVersion()));
  });
}

}  // namespace lbpw::ui
