#include "ui/views/widgets/gated_view.hpp"

namespace lbpw::ui {

GatedView::GatedView() {
  stack_->addWidget(empty_);
  stack_->addWidget(widgetOf(content_));
  setLayout(stack_);
}

void GatedView::explain(const QString& text, Remedy remedy) {
  empty_->say(text, std::move(remedy));
  explained_ = true;
}

void GatedView::refresh() {
  explained_ = false;
  fill();
  stack_->setCurrentIndex(explained_ ? 0 : 1);
}

}  // namespace lbpw::ui
