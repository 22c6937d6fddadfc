#include "ui/views/export/export_page.hpp"

#include <QList>
#include <algorithm>

#include <QHideEvent>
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

ExportPage::ExportPage(Workbench& bench, QWidget* pages) : bench_(bench), pages_(pages) {
  setObjectName("exportPage");
  setLayout(column({gate_}));
  turn_.setSingleShot(true);
  connect(&turn_, &QTimer::timeout, this, &ExportPage::takeTurn);
  connect(&listing_, &JobSlot::failed, this, [this](const QString& reason) {
    turn_.stop();
    gate_->say(reason, {tr("Try again"), [this] { gather(); }});
  });
  connect(&bench.workspace, &Workspace::replaced, this, [this] { gate_->say({}); });
  for (const Part* part :
       std::initializer_list<Part*>{&bench.workspace.runs, &bench.workspace.settings, &bench.workspace.corpus})
    connect(part, &Part::changed, this, &ExportPage::gather, Qt::QueuedConnection);
}

void ExportPage::hideEvent(QHideEvent* event) {
  if (event->spontaneous()) return;
  turn_.stop();
  listing_.cancel();
  wantsReport_ = false;
}

void ExportPage::saveReport() {
  TabbedPage::reveal(this);
  wantsReport_ = true;
  gather();
}

void ExportPage::gather() {
  if (!isVisible()) return;
  queueWasBusy_ = std::ranges::count(bench_.jobs.active(), Lane::Queued, &JobStatus::lane) > 0;
  list(false);
  turn_.start(0);
}

void ExportPage::takeTurn() {
  const auto refreshed = [](QWidget* widget) {
    auto* view = qobject_cast<LiveView*>(widget);
    return view && view->catchUp();
  };
  // One view a turn, so that the window stays alive.
  if (anyReachable(pages_, refreshed)) return turn_.start(0);
  // A comparison may take hours, so what it has finished by now is exported.
  const auto isAwaited = [&](const JobStatus& job) { return job.lane != Lane::Queued || !queueWasBusy_; };
  if (std::ranges::any_of(bench_.jobs.active(), isAwaited)) return turn_.start(20);
  list(true);
}

void ExportPage::list(bool whole) {
  std::vector<figures::Figure> shown;
  anyReachable(pages_, [&](QWidget* widget) {
    const auto* panel = qobject_cast<FigurePanel*>(widget);
    if (whole && panel && !panel->figure().empty()) shown.push_back(panel->figure());
    return false;
  });
  const auto work = [shown, snapshot = bench_.workspace.snapshot()](const Job&) {
    Project project = snapshot();
    return figures::sectionsOf({.results = std::move(project.results),
                                .study = std::move(project.study),
                                .runNumbers = project.runNumbers,
                                .onScreen = shown,
                                .studies = project.studies});
  };
  listing_.run(tr("Gather figures"), work, [this, whole](std::vector<figures::ReportSection> sections) {
    if (std::ranges::all_of(sections, [](const figures::ReportSection& one) { return one.items.empty(); }))
      return gate_->say(whole ? tr("There are no figures yet.") : tr("Gathering the figures of all pages…"));
    gate_->open();
    view_->list(std::move(sections));
    view_->setNote(whole ? QString() : tr("More are on their way…"));
    // Later, since it asks a question, and this job is not over yet.
    if (whole && std::exchange(wantsReport_, false))
      QMetaObject::invokeMethod(view_, &ExportView::saveReport, Qt::QueuedConnection);
  });
}

}  // namespace lbpw::ui
