#include "ui/views/widgets/live_view.hpp"

#include <utility>

namespace lbpw::ui {

void LiveView::invalidate() {
  if (!std::exchange(stale_, true)) QMetaObject::invokeMethod(this, &LiveView::refreshIfStale, Qt::QueuedConnection);
}

bool LiveView::catchUp() {
  if (!std::exchange(stale_, false)) return false;
  refresh();
  return true;
}

void LiveView::refreshIfStale() {
  if (isVisible()) catchUp();
}

void GatedView::explain(const QString& text, Remedy remedy) {
  gate_->say(text, std::move(remedy));
  explained_ = true;
}

void GatedView::refresh() {
  explained_ = false;
  fill();
  if (!explained_) gate_->open();
}

}  // namespace lbpw::ui
