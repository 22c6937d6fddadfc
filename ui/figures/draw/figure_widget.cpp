#include "ui/figures/draw/figure_widget.hpp"

#include <QApplication>
#include <QMouseEvent>
#include <QToolTip>
#include <algorithm>
#include <cmath>

#include "ui/figures/draw/canvas.hpp"

namespace lbpw::figures {
namespace {

constexpr double kScreenMargin = 6;
constexpr double kZoomStep = 1.4;
constexpr double kMostZoom = 16;
constexpr double kPanStep = 60;

}  // namespace

QPoint arrowStep(int key) {
  return {int(key == Qt::Key_Right) - int(key == Qt::Key_Left), int(key == Qt::Key_Down) - int(key == Qt::Key_Up)};
}

FigureWidget::FigureWidget() {
  setMouseTracking(true);
  setFocusPolicy(Qt::ClickFocus);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void FigureWidget::setFigure(Figure figure) {
  if (figure.empty() || figure_.empty() || figure.id() != figure_.id()) {
    zoom_ = 1;
    origin_ = {};
  }
  figure_ = std::move(figure);
  setAccessibleName(figure_.empty() ? QString() : figure_.title());
  invalidate();
}

std::optional<Part> FigureWidget::partAt(QPointF position) {
  redrawIfStale();
  return finder_ ? finder_(position) : std::nullopt;
}

std::optional<QPoint> FigureWidget::findPart(const std::function<bool(const Part&)>& wanted) {
  const auto isWanted = [&](const std::optional<Part>& part) { return part && wanted(*part); };
  for (int y = 0; y < height(); ++y) {
    for (int x = 0; x < width(); ++x) {
      const std::optional<Part> part = partAt(QPoint(x, y));
      if (!part || !wanted(*part)) continue;
      const QPoint middle = part->area.center().toPoint();
      return isWanted(partAt(middle)) ? middle : QPoint(x, y);
    }
  }
  return std::nullopt;
}

void FigureWidget::invalidate() {
  drawn_ = {};
  finder_ = {};
  setHovered({});
  update();
}

void FigureWidget::redrawIfStale() {
  const qreal ratio = devicePixelRatioF();
  if (figure_.empty() || size().isEmpty() || drawn_.size() == size() * ratio) return;
  const Theme theme = palette().color(QPalette::Base).lightness() < 128 ? Theme::Dark : Theme::Light;
  origin_ = {std::clamp(origin_.x(), width() * (1 - zoom_), 0.0), std::clamp(origin_.y(), height() * (1 - zoom_), 0.0)};
  hovered_.reset();
  drawn_ = QImage(size() * ratio, QImage::Format_RGB32);
  drawn_.fill(palette().color(QPalette::Base));
  Canvas canvas(drawn_, theme, ratio);
  figure_.draw(
      canvas,
      QRectF(origin_, QSizeF(size()) * zoom_).adjusted(kScreenMargin, kScreenMargin, -kScreenMargin, -kScreenMargin));
  finder_ = canvas.takeFinder();
}

void FigureWidget::paintEvent(QPaintEvent* /*event*/) {
  redrawIfStale();
  QPainter painter(this);
  if (figure_.empty()) {
    painter.fillRect(rect(), palette().base());
    return;
  }
  painter.drawImage(rect(), drawn_);
  if (!hovered_) return;
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(palette().color(QPalette::Text), 1.5));
  painter.drawRoundedRect(hovered_->area, 2, 2);
}

void FigureWidget::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) invalidate();
  QWidget::changeEvent(event);
}

void FigureWidget::setHovered(std::optional<Part> part) {
  if (part.has_value() == hovered_.has_value() && (!part || part->area == hovered_->area)) return;
  hovered_ = part;
  setCursor(part && clickable_ ? Qt::PointingHandCursor : Qt::ArrowCursor);
  update();
  if (part) {
    emit partHovered(*part);
  } else {
    QToolTip::hideText();
  }
}

void FigureWidget::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return QWidget::mousePressEvent(event);
  pressedAt_ = event->position();
  dragged_ = false;
}

void FigureWidget::mouseMoveEvent(QMouseEvent* event) {
  if (pressedAt_ && zoom_ > 1) {
    const QPointF moved = event->position() - *pressedAt_;
    if (!dragged_ && moved.manhattanLength() < QApplication::startDragDistance()) return;
    dragged_ = true;
    pressedAt_ = event->position();
    return panBy(moved);
  }
  const std::optional<Part> part = partAt(event->position());
  setHovered(part);
  if (part) {
    // Tool tips guess at markup, so a class name is escaped into it.
    QToolTip::showText(event->globalPosition().toPoint(),
                       "<p style='white-space:pre'>" + part->tip.toHtmlEscaped() + "</p>", this);
  }
}

void FigureWidget::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton || !std::exchange(pressedAt_, std::nullopt) || dragged_) return;
  if (const std::optional<Part> part = partAt(event->position())) emit partClicked(*part);
}

void FigureWidget::leaveEvent(QEvent* /*event*/) { setHovered({}); }

void FigureWidget::wheelEvent(QWheelEvent* event) {
  if (!event->modifiers().testFlag(Qt::ControlModifier)) return event->ignore();
  zoomAbout(event->position(), zoom_ * std::pow(kZoomStep, event->angleDelta().y() / 120.0));
}

void FigureWidget::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  if (key == Qt::Key_Plus || key == Qt::Key_Equal) return zoomAbout(rect().center(), zoom_ * kZoomStep);
  if (key == Qt::Key_Minus) return zoomAbout(rect().center(), zoom_ / kZoomStep);
  if (key == Qt::Key_0) return zoomAbout({}, 1);
  if (zoom_ > 1 && !arrowStep(key).isNull()) return panBy(-kPanStep * QPointF(arrowStep(key)));
  QWidget::keyPressEvent(event);
}

void FigureWidget::zoomAbout(QPointF fixed, double zoom) {
  zoom = std::clamp(zoom, 1.0, kMostZoom);
  origin_ = fixed + (origin_ - fixed) * zoom / zoom_;
  zoom_ = zoom;
  invalidate();
}

void FigureWidget::panBy(QPointF distance) {
  origin_ += distance;
  invalidate();
}

}  // namespace lbpw::figures
