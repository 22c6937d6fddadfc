#include "ui/views/export/screen_figures.hpp"

#include <algorithm>
#include <utility>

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

ScreenFigures::ScreenFigures(JobQueue& jobs) : jobs_(jobs) {
  turn_.setSingleShot(true);
  connect(&turn_, &QTimer::timeout, this, &ScreenFigures::takeTurn);
}

void ScreenFigures::gather(QWidget* pages, Done done) {
  pages_ = pages;
  done_ = std::move(done);
  queueWasBusy_ = std::ranges::count(jobs_.active(), Lane::Queued, &JobStatus::lane) > 0;
  turn_.start(0);
}

// A comparison may take hours, so what it has finished by now is exported.
bool ScreenFigures::viewsAreWaiting() const {
  return std::ranges::any_of(jobs_.active(),
                             [this](const JobStatus& job) { return job.lane != Lane::Queued || !queueWasBusy_; });
}

void ScreenFigures::takeTurn() {
  if (!pages_) return;
  const auto refreshed = [](QWidget* widget) {
    auto* view = qobject_cast<LiveView*>(widget);
    return view && view->catchUp();
  };
  // One view a turn, so that the window stays alive.
  if (anyReachable(pages_, refreshed)) return turn_.start(0);
  if (viewsAreWaiting()) return turn_.start(20);

  std::vector<figures::Figure> shown;
  anyReachable(pages_, [&](QWidget* widget) {
    const auto* panel = qobject_cast<FigurePanel*>(widget);
    if (panel && !panel->figure().empty()) shown.push_back(panel->figure());
    return false;
  });
  std::exchange(done_, {})(shown);
}

}  // namespace lbpw::ui
