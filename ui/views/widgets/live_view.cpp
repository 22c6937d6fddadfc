#include "ui/views/widgets/live_view.hpp"

#include <utility>

namespace lbpw::ui {

void LiveView::invalidate() {
  if (!std::exchange(stale_, true)) QMetaObject::invokeMethod(this, &LiveView::refreshIfStale, Qt::QueuedConnection);
}

void LiveView::showEvent(QShowEvent* /*event*/) { refreshIfStale(); }

bool LiveView::catchUp() {
  if (!std::exchange(stale_, false)) return false;
  refresh();
  return true;
}

void LiveView::refreshIfStale() {
  if (isVisible()) catchUp();
}

}  // namespace lbpw::ui
