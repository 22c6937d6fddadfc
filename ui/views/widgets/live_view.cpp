#include "ui/views/widgets/live_view.hpp"

#include <utility>

namespace lbpw::ui {

void LiveView::invalidate() {
  if (!std::exchange(stale_, true)) QMetaObject::invokeMethod(this, &LiveView::refreshIfStale, Qt::QueuedConnection);
}

void LiveView::showEvent(QShowEvent* /*event*/) { refreshIfStale(); }

void LiveView::refreshIfStale() {
  if (isVisible() && std::exchange(stale_, false)) refresh();
}

}  // namespace lbpw::ui
