#pragma once

#include <QTimer>
#include <QWidget>

#include "ui/controllers/job_queue.hpp"
#include "ui/figures/draw/figure.hpp"

namespace lbpw::ui {

/// The figures that the pages show under any of their tabs. They are taken from the FigurePanels themselves, so an
/// export cannot differ from the screen, and a new view is in it without a line of its own.
class ScreenFigures : public QObject {
 public:
  using Done = std::function<void(const std::vector<figures::Figure>&)>;

  explicit ScreenFigures(JobQueue& jobs);

  /// Brings every LiveView in `pages` up to date, waits for the jobs that they need, and calls `done` in page order.
  void gather(QWidget* pages, Done done);
  void stop() { turn_.stop(); }

 private:
  void takeTurn();
  bool viewsAreWaiting() const;

  JobQueue& jobs_;
  QTimer turn_;
  QPointer<QWidget> pages_;
  Done done_;
  bool queueWasBusy_ = false;
};

}  // namespace lbpw::ui
