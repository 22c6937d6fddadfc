#pragma once

#include <QStackedLayout>

#include "ui/views/widgets/live_view.hpp"
#include "ui/views/widgets/widgets.hpp"

namespace lbpw::ui {

/// A view with content that needs something, and an empty state in its place until that is there.
class GatedView : public LiveView {
  Q_OBJECT

 protected:
  GatedView();

  /// Shows the content, unless `explain` is called.
  virtual void fill() = 0;
  void explain(const QString& text, Remedy remedy = {});
  QVBoxLayout* content() const { return content_; }

 private:
  void refresh() final;

  QStackedLayout* stack_ = new QStackedLayout;
  QVBoxLayout* content_ = column();
  EmptyState* empty_ = new EmptyState;
  bool explained_ = false;
};

}  // namespace lbpw::ui
