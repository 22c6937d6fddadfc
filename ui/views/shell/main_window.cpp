#include "ui/views/shell/main_window.hpp"

#include <QCloseEvent>
#include <QMenu>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStatusBar>

#include "ui/models/text.hpp"
#include "ui/views/export/export_run.hpp"
#include "ui/views/model/model_page.hpp"
#include "ui/views/settings/sidebar.hpp"
#include "ui/views/shell/pages.hpp"
#include "ui/views/widgets/job_views.hpp"
#include "ui/views/widgets/theme.hpp"

namespace lbpw::ui {
namespace {

constexpr const char* kGeometryKey = "geometry";

/// The one local file or folder that is being dragged, or empty.
std::filesystem::path draggedPath(const QDropEvent& event) {
  const QList<QUrl> urls = event.mimeData()->urls();
  if (urls.size() != 1 || !urls.front().isLocalFile()) return {};
  return QByteArray::fromPercentEncoding(urls.front().path(QUrl::FullyEncoded).toLatin1()).toStdString();
}

}  // namespace

MainWindow::MainWindow(Workbench& bench)
    : bench_(bench),
      files_(bench, this, *problems_),
      exports_(bench, this),
      model_(new ModelPage(bench.workspace, bench.jobs, bench.thumbnails)),
      pages_(makePages(bench, files_, model_)) {
  addFileMenu();
  addEditMenu();
  addRunMenu();
  addViewMenu();
  addHelpMenu();
  layOut();
  applyStyleSheet(*this);
  setAcceptDrops(true);
  protectInputs(this, bench.workspace);
  if (!restoreGeometry(QSettings().value(kGeometryKey).toByteArray()))
    resize(QSize(1440, 860).boundedTo(screen()->availableSize()));

  connect(&bench.projects, &ProjectKeeper::changed, this, &MainWindow::showState);
  connect(&bench.projects, &ProjectKeeper::saved, this,
          [this] { announce(tr("Saved %1").arg(shown(bench_.projects.file()))); });
  connect(&bench.workspace, &Workspace::corpusChanged, this, &MainWindow::showState);
  connect(showSettings_, &QAction::toggled, this, &MainWindow::showState);
  // Its context goes before the views do, whose jobs end as they are destroyed.
  connect(&bench.jobs, &JobQueue::jobChanged, &files_, [this](const JobStatus& status) { reportFailure(status); });
  connect(&bench.launcher, &ExperimentLauncher::launched, problems_, &MessageBar::dismiss);
  showState();
}

void MainWindow::layOut() {
  auto* recovery = new MessageBar("recovery", MessageBar::Tone::Note);
  pages_->addBanner(recovery);
  pages_->addBanner(problems_);
  files_.offerRecovery(*recovery);
  QPushButton* exportButton = makeButton(tr("Export ▾"), "exportMenu");
  exportButton->setMenu(exportMenu_);
  exportButton->setEnabled(false);
  connect(exportMenu_->menuAction(), &QAction::enabledChanged, exportButton, &QWidget::setEnabled);
  pages_->addControl(exportButton);

  auto* jobs = new JobList(bench_.jobs);
  QVBoxLayout* work = column({pages_, jobs});
  work->setContentsMargins(14, 4, 14, kGap);
  sidebar_ = new Sidebar(bench_, compare_, findBest_);
  QHBoxLayout* whole = row({sidebar_});
  whole->setSpacing(0);
  whole->addLayout(work, 1);
  setCentralWidget(widgetOf(whole));
  jobs->hide();
  connect(showJobs_, &QAction::toggled, jobs, &QWidget::setVisible);

  statusBar()->setSizeGripEnabled(false);
  statusBar()->addWidget(new JobStrip(bench_.jobs, showJobs_), 1);
}

void MainWindow::showState() {
  const Experiment& settings = bench_.workspace.settings();
  const Corpus* corpus = bench_.workspace.corpus();
  const bool open = !settings.data.path.empty();
  for (QAction* action : needWork_) action->setEnabled(open);
  compare_->setEnabled(corpus && problemWith(settings, corpus->kind()).isEmpty());
  findBest_->setEnabled(corpus && (compare_->isEnabled() || settings.methods.empty()));
  sidebar_->setVisible(open && showSettings_->isChecked());

  const std::filesystem::path& project = bench_.projects.file();
  const QString name = project.empty() ? datasetName(settings.data) : shown(project.filename());
  setWindowTitle(open ? name + (bench_.projects.hasUnsavedWork() ? "*" : "") : QString());
}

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

void MainWindow::closeEvent(QCloseEvent* event) {
  const auto closeSoon = [this] { QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection); };
  const bool nothingToLose = !bench_.projects.hasUnsavedWork() && !model_->hasUnsavedModel();
  event->setAccepted(!bench_.projects.saving() && (mayClose_ || nothingToLose));
  if (event->isAccepted()) {
    QSettings().setValue(kGeometryKey, saveGeometry());
    bench_.jobs.cancelAll();
  } else if (bench_.projects.saving()) {
    connect(&bench_.projects, &ProjectKeeper::changed, this, closeSoon, Qt::SingleShotConnection);
  } else {
    files_.whenWorkIsSafe([this, closeSoon] {
      model_->settleUnsavedModel([this, closeSoon] {
        mayClose_ = true;
        closeSoon();
      });
    });
  }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!draggedPath(*event).empty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  // A copy, lest the source delete what it thinks was moved; and later, so that no question keeps it waiting.
  event->setDropAction(Qt::CopyAction);
  event->accept();
  QMetaObject::invokeMethod(
      this, [this, path = draggedPath(*event)] { open(path); }, Qt::QueuedConnection);
}

}  // namespace lbpw::ui
