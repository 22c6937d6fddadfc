#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QGuiApplication>
#include <QMenuBar>
#include <QMessageBox>

#include "ui/figures/export/command.hpp"
#include "ui/views/shell/main_window.hpp"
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
  exportMenu_ = menu->addMenu(tr("&Export"));
  const auto gathering = [this](void (ExportCommands::*command)(QWidget*)) {
    return [this, command] {
      announce(tr("Gathering the figures of all pages…"));
      std::invoke(command, exports_, pages());
    };
  };
  needPages_ = {
      leave, exportMenu_->menuAction(),
      exportMenu_->addAction(tr("&All figures…"), tr("Ctrl+E"), this, gathering(&ExportCommands::exportEverything)),
      exportMenu_->addAction(tr("&HTML report…"), tr("Ctrl+Shift+E"), this,
                             gathering(&ExportCommands::exportHtmlReport))};
  copyCommand_ = exportMenu_->addAction(tr("Copy settings as &command"), tr("Ctrl+Shift+C"), this, [this] {
    QGuiApplication::clipboard()->setText(qt(commandFor(bench_.workspace.settings())));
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
  menu->addAction(tr("&Getting started"), tr("F1"), this, [this] {
    QMessageBox::about(this, tr("Getting started"),
                       tr("<ol><li>Choose a task on the start page, with your own folder or a synthetic sample.</li>"
                          "<li>To classify, press <b>Compare</b>. The Overview fills as the methods finish.</li>"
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
