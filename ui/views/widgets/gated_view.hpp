#pragma once

#include "ui/views/widgets/live_view.hpp"
#include "ui/views/widgets/widgets.hpp"

namespace lbpw::ui {

/// A view with content that needs something, and an empty state in its place until that is there.
class GatedView : public LiveView {
 protected:
  GatedView() { setLayout(column({gate_})); }

  /// Shows the content, unless `explain` is called.
  virtual void fill() = 0;
  void explain(const QString& text, Remedy remedy = {});
  QVBoxLayout* content() const { return content_; }

 private:
  void refresh() final;

  QVBoxLayout* content_ = column();
  Gate* gate_ = new Gate(widgetOf(content_));
  bool explained_ = false;
};

}  // namespace lbpw::ui
