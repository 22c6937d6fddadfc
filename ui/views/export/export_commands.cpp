#include "ui/views/export/export_commands.hpp"

#include <QList>
#include <algorithm>

#include "ui/views/export/export_run.hpp"
#include "ui/views/widgets/figure_panel.hpp"
#include "ui/views/widgets/live_view.hpp"
#include "ui/views/widgets/tabbed_page.hpp"

namespace lbpw::ui {

namespace {

/// Visits `widget` and all below it that a click on tabs can bring into sight, until `visit` returns true.
bool anyReachable(QWidget* widget, const std::function<bool(QWidget*)>& visit) {
  if (visit(widget)) return true;
  const bool tabs = widget->objectName() == TabbedPage::kViewsName;
  // A stack raises its current view, so its children are not in the order of their tabs.
  QList<QWidget*> children = widget->findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
  if (tabs) std::ranges::sort(children, {}, [&](const QWidget* child) { return widget->layout()->indexOf(child); });
  return std::ranges::any_of(children, [&](QWidget* child) {
    const bool putAway = child->isHidden() && child->testAttribute(Qt::WA_WState_ExplicitShowHide);
    return !child->isWindow() && (tabs || !putAway) && anyReachable(child, visit);
  });
}

}  // namespace

ExportCommands::ExportCommands(Workbench& bench, QWidget* window)
    : bench_(bench), window_(window), listing_(bench.jobs, Lane::Background) {
  turn_.setSingleShot(true);
  connect(&turn_, &QTimer::timeout, this, &ExportCommands::takeTurn);
  connect(&bench.workspace, &Workspace::replaced, this, [this] {
    turn_.stop();
    listing_.cancel();
  });
}

template <class Make, class Done>
void ExportCommands::withReport(QWidget* pages, Make make, Done done) {
  pages_ = pages;
  queueWasBusy_ = std::ranges::count(bench_.jobs.active(), Lane::Queued, &JobStatus::lane) > 0;
  turn_.start(0);
  gathered_ = [=, this](const std::vector<figures::Figure>& shown) {
    const auto work = [make, shown, snapshot = bench_.workspace.snapshot()](const Job&) {
      Project project = snapshot();
      return make(figures::Report{std::move(project.results), std::move(project.study), project.runNumbers, shown,
                                  std::move(project.styling)});
    };
    listing_.run(tr("Gather figures"), work, done);
  };
}

void ExportCommands::takeTurn() {
  if (!pages_) return;
  const auto refreshed = [](QWidget* widget) {
    auto* view = qobject_cast<LiveView*>(widget);
    return view && view->catchUp();
  };
  // One view a turn, so that the window stays alive.
  if (anyReachable(pages_, refreshed)) return turn_.start(0);
  // A comparison may take hours, so what it has finished by now is exported.
  const auto isAwaited = [&](const JobStatus& job) { return job.lane != Lane::Queued || !queueWasBusy_; };
  if (std::ranges::any_of(bench_.jobs.active(), isAwaited)) return turn_.start(20);

  std::vector<figures::Figure> shown;
  anyReachable(pages_, [&](QWidget* widget) {
    const auto* panel = qobject_cast<FigurePanel*>(widget);
    if (panel && !panel->figure().empty()) shown.push_back(panel->figure());
    return false;
  });
  std::exchange(gathered_, {})(shown);
}

void ExportCommands::exportEverything(QWidget* pages) {
  withReport(pages, figures::allFigures, [this](const std::vector<figures::Figure>& all) {
    all.empty() ? tellPlainly(window_, tr("Export"), tr("There are no figures yet.")) : exportAllFigures(all, window_);
  });
}

void ExportCommands::exportHtmlReport(QWidget* pages) {
  withReport(pages, figures::reportPieces,
             [this](const std::vector<figures::ReportPiece>& pieces) { exportReport(pieces, window_); });
}

}  // namespace lbpw::ui
