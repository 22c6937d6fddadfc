#include "ui/views/widgets/gated_view.hpp"

namespace lbpw::ui {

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
