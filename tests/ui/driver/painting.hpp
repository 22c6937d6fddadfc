#pragma once

#include <QMouseEvent>

#include "tests/ui/driver/window_driver.hpp"
#include "ui/views/paint/paint_canvas.hpp"

namespace lbpw::ui::testing {

/// `type` is a press, a move or a release of the left button.
inline void sendLeftButton(QWidget& widget, QEvent::Type type, QPointF place) {
  QMouseEvent event(type, place, widget.mapToGlobal(place), type == QEvent::MouseMove ? Qt::NoButton : Qt::LeftButton,
                    type == QEvent::MouseButtonRelease ? Qt::NoButton : Qt::LeftButton, {});
  QApplication::sendEvent(&widget, &event);
}

/// Drags over these pixels of the image on show.
inline void dragOver(WindowDriver& driver, const std::vector<cv::Point>& pixels) {
  auto& canvas = driver.find<PaintCanvas>("canvas");
  canvas.setFocus();
  sendLeftButton(canvas, QEvent::MouseButtonPress, canvas.placeOf(pixels.front()));
  for (const cv::Point pixel : pixels) sendLeftButton(canvas, QEvent::MouseMove, canvas.placeOf(pixel));
  sendLeftButton(canvas, QEvent::MouseButtonRelease, canvas.placeOf(pixels.back()));
}

}  // namespace lbpw::ui::testing
