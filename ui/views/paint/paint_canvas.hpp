#pragma once

#include <QImage>
#include <QWidget>

#include "core/analysis/overlay.hpp"
#include "core/image/pixel_size.hpp"

namespace lbpw::ui {

/// Shows a picture of any size under an overlay, and turns the pointer's movements into strokes.
///
/// The wheel, or + and −, zoom; 0 fits. The middle or right button, or the arrow keys, pan. A polygon ends with a
/// double click or Enter, and Escape drops it. What is being drawn lies over a kept image, so it never waits.
/// Over a stack the wheel steps through the frames, and zooms with Ctrl.
class PaintCanvas : public QWidget {
  Q_OBJECT

 public:
  enum class Tool { Brush, Eraser, Polygon, Pan };
  /// Draws onto a view of part of the picture.
  using Overlay = std::function<void(cv::Mat& view, cv::Rect area)>;

  struct Marker {
    cv::Point place;
    double radius = 0;  ///< Of a ring around the place, on screen; 0 for none.
    QString text;
    std::vector<cv::Point> outline;
  };

  PaintCanvas();

  /// The zoom is kept if the size is.
  void setPicture(ViewedPicture picture);
  /// A known one gives a scale bar.
  void setPixelSize(const PixelSize& size);
  void setStepping(bool on) { stepping_ = on; }
  /// Where a fitted picture leaves room, all of that lies below it.
  void setAtTop(bool on) { atTop_ = on; }
  void setOverlay(Overlay overlay, std::vector<Marker> markers = {});
  void setTool(Tool tool, int label, const QColor& colour, int width);

  /// Of the middle of a pixel, in the widget.
  QPointF placeOf(cv::Point pixel) const { return origin_ + zoom_ * QPointF(pixel.x + 0.5, pixel.y + 0.5); }
  cv::Point middlePixel() const;
  /// Pans so that the pixel is in sight.
  void reveal(cv::Point pixel);
  void fit();

  QSize minimumSizeHint() const override { return {240, 200}; }

 signals:
  void stroked(const lbpw::Stroke& stroke);
  /// A click with the Pan tool.
  void picked(cv::Point pixel);
  void stepped(int frames);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void showEvent(QShowEvent* /*event*/) override { pressedHere_ = false; }
  void leaveEvent(QEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QImage renderPicture() const;
  void drawMarkers(QPainter& painter) const;
  void drawScaleBar(QPainter& painter) const;
  void drawDraft(QPainter& painter) const;
  void setView(double zoom, QPointF origin);
  void zoomAbout(QPointF fixed, double factor);
  void finishDraft();
  cv::Point2d inPicture(QPointF place) const;

  ViewedPicture picture_;
  PixelSize pixelSize_;
  Overlay overlay_;
  std::vector<Marker> markers_;
  QImage kept_;  ///< The whole widget but for the draft; null when stale.
  double zoom_ = 1;
  QPointF origin_;
  bool fitted_ = true;
  bool atTop_ = false;
  bool stepping_ = false;
  int turned_ = 0;  ///< Of the wheel, in eighths of a degree, and not yet a step.

  Tool tool_ = Tool::Brush;
  int label_ = 0;
  QColor colour_;
  int width_ = 9;
  std::vector<cv::Point2d> draft_;
  std::optional<QPointF> pointer_;
  QPointF pressedAt_;
  bool panning_ = false;
  bool pressedHere_ = false;  ///< Since it came into sight.
};

}  // namespace lbpw::ui
