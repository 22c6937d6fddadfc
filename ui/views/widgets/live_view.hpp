#pragma once

#include <QWidget>

#include "ui/models/part.hpp"

namespace lbpw::ui {

/// A view that is a function of shared state. It is brought up to date once per turn of the event loop, and only while
/// it can be seen, so hidden views cost nothing and start no jobs.
class LiveView : public QWidget {
  Q_OBJECT

 public:
  using QWidget::QWidget;

  void invalidate();
  /// Refreshes now if it is out of date, seen or not, and says whether it was.
  bool catchUp();

 protected:
  virtual void refresh() = 0;

  /// Refreshes whenever `sender` emits one of `changes`.
  template <class Sender, class... Signals>
  void follow(const Sender* sender, Signals... changes) {
    (connect(sender, changes, this, &LiveView::invalidate), ...);
  }

  void follow(std::initializer_list<const Part*> parts) {
    for (const Part* part : parts) follow(part, &Part::changed);
  }

  void showEvent(QShowEvent* event) override;

 private:
  void refreshIfStale();

  bool stale_ = true;
};

}  // namespace lbpw::ui
