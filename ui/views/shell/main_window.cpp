#include "ui/views/shell/main_window.hpp"

#include <QApplication>
#include <QCloseEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStatusBar>
#include <algorithm>

#include "ui/views/export/export_run.hpp"
#include "ui/views/widgets/job_views.hpp"
#include "ui/views/widgets/manual.hpp"
#include "ui/views/widgets/theme.hpp"

namespace lbpw::ui {
namespace {

constexpr const char* kGeometryKey = "geometry";

bool isMenuCommand(const QWidget& menu, const std::function<bool(const QAction*)>& wanted) {
  return std::ranges::any_of(menu.actions(), [&](const QAction* action) {
    return action->menu() ? isMenuCommand(*action->menu(), wanted) : wanted(action);
  });
}

}  // namespace

MainWindow::MainWindow(Workbench& bench) : bench_(bench), files_(bench, this, *problems_) {
  lendBench(this, bench);
  addFileMenu();
  addEditMenu();
  addRunMenu();
  addViewMenu();
  addHelpMenu();
  layOut();
  mount(TaskKind::Classify);
  applyStyleSheet(*this);
  setAcceptDrops(true);
  fitScreen();
  qApp->installEventFilter(this);

  // The context `files_` goes before the views do, whose jobs end as they are destroyed.
  const auto update = [this] { showState(); };
  connect(&bench.workspace, &Workspace::replaced, &files_, update);
  connect(&bench.models, &Part::changed, &files_, update);
  connect(&bench.projects, &ProjectKeeper::changed, &files_, update);
  connect(&bench.datasets, &DatasetOpener::busyChanged, &files_, update);
  connect(showSettings_, &QAction::toggled, &files_, update);
  connect(&bench.projects, &ProjectKeeper::saved, &files_,
          [this] { announce(tr("Saved %1").arg(shown(bench_.projects.file()))); });
  connect(&bench.jobs, &JobQueue::jobChanged, &files_, [this](const JobStatus& status) { reportFailure(status); });
  connect(&bench.launcher, &ExperimentLauncher::launched, problems_, &MessageBar::dismiss);
  showMount(nullptr);
  showState();
}

// The views go before the controllers whose state they show.
MainWindow::~MainWindow() {
  qApp->removeEventFilter(this);
  for (const QObject* sender : std::initializer_list<const QObject*>{&bench_.workspace, &bench_.projects,
                                                                     &bench_.datasets, &bench_.models, &bench_.jobs})
    sender->disconnect(&files_);
  delete takeCentralWidget();
}

void MainWindow::layOut() {
  auto* recovery = new MessageBar("recovery", MessageBar::Tone::Note);
  files_.offerRecovery(*recovery);
  fronts_->addWidget(makeStartPage(files_));
  sidebar_->setProperty("role", "sidebar");
  sidebar_->setFixedWidth(std::max(284, 40 * fontMetrics().averageCharWidth()));

  auto* jobs = makeJobList(bench_.jobs);
  QVBoxLayout* work = column({recovery, problems_, {fronts_, 1}, jobs}, kGap, {14, 4, 14, kGap});
  setCentralWidget(widgetOf(row({sidebar_, {work, 1}}, 0)));
  jobs->hide();
  connect(showJobs_, &QAction::toggled, jobs, &QWidget::setVisible);

  statusBar()->setSizeGripEnabled(false);
  statusBar()->addWidget(makeJobStrip(bench_.jobs, showJobs_), 1);
}

void MainWindow::fitScreen() {
  // The frame is not known before the window is shown.
  const QSize room = screen()->availableSize() - QSize(16, 48);
  // Given a minimum of its own, the window is never forced beyond the screen by what a page shows.
  setMinimumSize(QSize(940, 600).boundedTo(room));
  if (!restoreGeometry(QSettings().value(kGeometryKey).toByteArray())) resize(1440, 860);
  if (!isMaximized() && !isFullScreen()) resize(size().boundedTo(room));
}

const MainWindow::Mount& MainWindow::mount(TaskKind task) {
  if (mounts_.contains(task)) return mounts_[task];
  auto* pages = new TabbedPage("pages", TabbedPage::Level::Pages);
  const Activity activity = allActivities().at(std::size_t(task));
  Activity::Views views = activity.makeViews(bench_, files_, this);
  auto* exports = new ExportPage(bench_, pages);
  views.pages.push_back({tr("Export"), exports, tr("What do I export?"), "figures.md#exporting"});
  for (const Activity::Page& page : views.pages) pages->addView(page.title, page.view, page.tip, page.manual);
  setManualTopic(pages, activity.manual);
  pages->addControl(makeButton(
      tr("Help"), "help", [this] { showHelp(); }, ButtonRole::Quiet, tr("The manual, at this page (F1)")));
  fronts_->addWidget(pages);
  sidebar_->addWidget(views.settings);
  return mounts_[task] = {pages, views, exports};
}

void MainWindow::showMount(const Mount* mounted) {
  for (QAction* action : shown_ ? shown_->views.actions : std::vector<QAction*>()) runMenu_->removeAction(action);
  shown_ = mounted;
  const Activity::Views views = mounted ? mounted->views : Activity::Views();
  fronts_->setCurrentIndex(mounted ? fronts_->indexOf(mounted->pages) : 0);
  if (mounted) sidebar_->setCurrentWidget(views.settings);
  runMenu_->insertActions(runMenu_->actions().front(), {views.actions.begin(), views.actions.end()});
  for (std::size_t page = 0; page < pageActions_.size(); ++page) {
    pageActions_[page]->setVisible(page < views.pages.size());
    if (page < views.pages.size()) pageActions_[page]->setText(views.pages[page].title);
  }
  for (QAction* action : needPages_) action->setEnabled(mounted != nullptr);
}

void MainWindow::showState() {
  const bool open = bench_.workspace.isOpen();
  const bool begun = open || bench_.datasets.busy() || bench_.models.any();
  if (const Mount* wanted = begun ? &mount(bench_.workspace.task()) : nullptr; wanted != shown_) showMount(wanted);
  for (QAction* action : needWork_) action->setEnabled(open);
  copyCommand_->setEnabled(!bench_.workspace.settings().data.path.empty());
  sidebar_->setVisible(open && showSettings_->isChecked());
  if (!open) return setWindowTitle({});
  const std::filesystem::path& project = bench_.projects.file();
  setWindowTitle((project.empty() ? bench_.workName() : shown(project.filename())) +
                 (bench_.projects.hasUnsavedWork() ? "*" : ""));
}

void MainWindow::showHelp() { openManual(this, manualTopicIn(*this)); }

void MainWindow::reportFailure(const JobStatus& status) {
  // Instant jobs explain themselves in the view that they were for.
  if (status.state == JobState::Failed && status.lane != Lane::Instant)
    problems_->say(tr("“%1” failed. %2").arg(status.title, status.error));
}

void MainWindow::announce(const QString& news) { statusBar()->showMessage("  " + news, 3000); }

bool MainWindow::event(QEvent* event) {
  if (event->type() == QEvent::ThemeChange)
    QMetaObject::invokeMethod(
        this, [] { chooseAppearance(chosenAppearance()); }, Qt::QueuedConnection);
  return QMainWindow::event(event);
}

// A text field takes some of the menus' keys for itself, as Ctrl+E for the end of its line.
bool MainWindow::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() != QEvent::ShortcutOverride || watched != QApplication::focusWidget()) return false;
  QWidget* input = QApplication::focusWidget();
  const QKeySequence keys(static_cast<QKeyEvent*>(event)->keyCombination());
  if (input->window() != this || !input->testAttribute(Qt::WA_InputMethodEnabled)) return false;
  const auto hasKeys = [&](const QAction* action) { return action->shortcut() == keys; };
  if (!isMenuCommand(*menuBar(), hasKeys) || keys == QKeySequence(tr("Ctrl+Z")) ||
      keys == QKeySequence(tr("Ctrl+Shift+Z")))
    return false;
  // Moving the focus completes a value that is still being typed, which may turn out not to be valid.
  const QPointer<QWidget> typing = input;
  typing->clearFocus();
  if (typing) typing->setFocus();
  event->ignore();
  return true;
}

void MainWindow::closeEvent(QCloseEvent* event) {
  const auto closeSoon = [this] { QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection); };
  const bool nothingToLose = !bench_.projects.hasUnsavedWork() && !bench_.models.unsaved() &&
                             std::ranges::count(bench_.jobs.active(), Lane::Queued, &JobStatus::lane) == 0;
  event->setAccepted(!bench_.projects.saving() && (mayClose_ || nothingToLose));
  if (event->isAccepted()) {
    QSettings().setValue(kGeometryKey, saveGeometry());
    bench_.jobs.cancelAll();
  } else if (bench_.projects.saving()) {
    connect(&bench_.projects, &ProjectKeeper::changed, this, closeSoon, Qt::SingleShotConnection);
  } else {
    files_.whenWorkIsSafe(false, [this, closeSoon] {
      mayClose_ = true;
      closeSoon();
    });
  }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (draggedPaths(*event).size() == 1) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  // A copy, lest the source delete what it thinks was moved; and later, so that no question keeps it waiting.
  event->setDropAction(Qt::CopyAction);
  event->accept();
  QMetaObject::invokeMethod(
      this, [this, path = draggedPaths(*event).at(0)] { open(path); }, Qt::QueuedConnection);
}

}  // namespace lbpw::ui
