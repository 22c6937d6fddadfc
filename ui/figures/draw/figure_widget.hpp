#pragma once

#include <QImage>
#include <QWidget>

#include "ui/figures/draw/figure.hpp"

namespace lbpw::figures {

/// The step of an arrow key, with y downwards; null for any other key.
QPoint arrowStep(int key);

/// Shows one figure in the theme of its palette, and outlines and explains the part under the pointer.
/// Ctrl and the wheel, or + and −, zoom; dragging or the arrow keys then pan; 0 shows all again.
class FigureWidget : public QWidget {
  Q_OBJECT

 public:
  FigureWidget();

  const Figure& figure() const { return figure_; }
  /// The zoom is kept if the new figure has the same id.
  void setFigure(Figure figure);
  /// Shows a pointing hand over parts, as a sign that a click does something.
  void setClickable(bool clickable) { clickable_ = clickable; }

  std::optional<Part> partAt(QPointF position);
  /// A place inside the first part that `wanted` accepts, searching row by row.
  std::optional<QPoint> findPart(const std::function<bool(const Part&)>& wanted);

  QSize sizeHint() const override { return {420, 280}; }
  QSize minimumSizeHint() const override { return {140, 100}; }

 signals:
  void partHovered(const lbpw::figures::Part& part);
  void partClicked(const lbpw::figures::Part& part);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void changeEvent(QEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void redrawIfStale();
  void invalidate();
  void setHovered(std::optional<Part> part);
  void zoomAbout(QPointF fixed, double zoom);
  void panBy(QPointF distance);

  Figure figure_;
  bool clickable_ = false;
  QImage drawn_;  ///< Null when stale. Hovering repaints from it.
  PartFinder finder_;
  std::optional<Part> hovered_;
  double zoom_ = 1;
  QPointF origin_;  ///< Of the figure, in the widget.
  std::optional<QPointF> pressedAt_;
  bool dragged_ = false;
};

}  // namespace lbpw::figures
