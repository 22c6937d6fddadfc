#pragma once

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QTimer>
#include <functional>
#include <stdexcept>

namespace lbpw::ui::testing {

/// Runs the event loop until `condition` holds.
inline void waitUntil(const std::function<bool()>& condition, int seconds = 300) {
  const QDeadlineTimer deadline(1000LL * seconds);
  QTimer tick;
  tick.start(2);
  QCoreApplication::processEvents();
  while (!condition()) {
    if (deadline.hasExpired()) throw std::runtime_error("Waited in vain");
    QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  }
}

}  // namespace lbpw::ui::testing
