#pragma once

#include "ui/models/part.hpp"
#include "ui/views/widgets/widgets.hpp"

namespace lbpw::ui {

/// A view that is a function of shared state. It is brought up to date once per turn of the event loop, and only while
/// it can be seen, so hidden views cost nothing and start no jobs.
class LiveView : public QWidget {
  Q_OBJECT

 public:
  LiveView() = default;
  explicit LiveView(QLayout* layout) { setLayout(layout); }

  /// For a view that needs no class of its own, in place of overriding `refresh`.
  void onRefresh(std::function<void()> show) { show_ = std::move(show); }
  /// Refreshes whenever `sender` emits one of `changes`.
  template <class Sender, class... Signals>
  void follow(const Sender* sender, Signals... changes) {
    (connect(sender, changes, this, &LiveView::invalidate), ...);
  }
  void follow(std::initializer_list<const Part*> parts) {
    for (const Part* part : parts) follow(part, &Part::changed);
  }
  void invalidate();
  /// Refreshes now if it is out of date, seen or not, and says whether it was.
  bool catchUp();

 protected:
  virtual void refresh() { show_(); }
  void showEvent(QShowEvent* /*event*/) override { refreshIfStale(); }

 private:
  void refreshIfStale();

  std::function<void()> show_;
  bool stale_ = true;
};

/// A view with content that needs something, and an empty state in its place until that is there.
class GatedView : public LiveView {
 public:
  explicit GatedView(std::initializer_list<Placed> items = {}) : content_(column(items)) { setLayout(column({gate_})); }

  /// While refreshing: shows this in place of the content.
  void explain(const QString& text, Remedy remedy = {});

 protected:
  virtual void fill() { LiveView::refresh(); }
  QVBoxLayout* content() const { return content_; }

 private:
  void refresh() final;

  QVBoxLayout* content_;
  Gate* gate_ = new Gate(widgetOf(content_));
  bool explained_ = false;
};

}  // namespace lbpw::ui
