#include "ui/views/paint/paint_canvas.hpp"

#include <QKeyEvent>
#include <QPainter>
#include <algorithm>
#include <cmath>
#include <utility>

namespace lbpw::ui {

PaintCanvas::PaintCanvas() {
  setObjectName("canvas");
  setAccessibleName(tr("Image"));
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setAttribute(Qt::WA_OpaquePaintEvent);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void PaintCanvas::setPicture(ViewedPicture picture) {
  const bool resized = picture.size() != picture_.size();
  picture_ = std::move(picture);
  draft_.clear();
  resized ? fit() : setView(zoom_, origin_);
}

void PaintCanvas::setPixelSize(const PixelSize& size) {
  pixelSize_ = size;
  update();
}

void PaintCanvas::setOverlay(Overlay overlay, std::vector<Marker> markers) {
  overlay_ = std::move(overlay);
  markers_ = std::move(markers);
  setView(zoom_, origin_);
}

void PaintCanvas::setTool(Tool tool, int label, const QColor& colour, int width) {
  if (tool != tool_) draft_.clear();
  tool_ = tool;
  label_ = label;
  colour_ = colour;
  width_ = width;
  setCursor(tool == Tool::Pan ? Qt::OpenHandCursor : Qt::CrossCursor);
  update();
}

cv::Point2d PaintCanvas::inPicture(QPointF place) const {
  const QPointF point = (place - origin_) / zoom_;
  return {std::round(point.x() * 8) / 8, std::round(point.y() * 8) / 8};
}

cv::Point PaintCanvas::middlePixel() const { return inPicture(rect().center()); }

void PaintCanvas::reveal(cv::Point pixel) {
  if (!rect().contains(placeOf(pixel).toPoint())) setView(zoom_, origin_ + rect().center() - placeOf(pixel));
}

void PaintCanvas::fit() {
  fitted_ = true;
  if (picture_.empty()) return setView(1, {});
  const QSizeF size(picture_.size().width, picture_.size().height);
  const double zoom = std::min(width() / size.width(), height() / size.height());
  setView(zoom, QPointF(width() - zoom * size.width(), atTop_ ? 0 : height() - zoom * size.height()) / 2);
}

void PaintCanvas::setView(double zoom, QPointF origin) {
  // Some of the picture always stays in sight.
  constexpr double kInSight = 40;
  const auto bounded = [&](double place, int length, int room) {
    return std::min(std::max(place, kInSight - zoom * length), room - kInSight);
  };
  zoom_ = zoom;
  origin_ = fitted_ ? origin
                    : QPointF(bounded(origin.x(), picture_.size().width, width()),
                              bounded(origin.y(), picture_.size().height, height()));
  kept_ = {};
  update();
}

void PaintCanvas::zoomAbout(QPointF fixed, double factor) {
  constexpr double kMostZoom = 64;
  if (picture_.empty()) return;
  const double least =
      0.5 * std::min(double(width()) / picture_.size().width, double(height()) / picture_.size().height);
  const double zoom = std::max(std::min(zoom_ * factor, kMostZoom), least);
  fitted_ = false;
  setView(zoom, fixed - (fixed - origin_) * zoom / zoom_);
}

QImage PaintCanvas::renderPicture() const {
  const double ratio = devicePixelRatio();
  QImage image(size() * ratio, QImage::Format_RGB32);
  image.setDevicePixelRatio(ratio);
  image.fill(palette().color(QPalette::Window));
  const cv::Point2d first = inPicture({0, 0});
  const cv::Point2d last = inPicture(QPointF(width(), height()));
  const cv::Rect area =
      cv::Rect(cv::Point(cvFloor(first.x), cvFloor(first.y)), cv::Point(cvCeil(last.x), cvCeil(last.y))) &
      cv::Rect({}, picture_.size());
  if (area.empty()) return image;

  const double scale = std::min(1.0, zoom_ * ratio);
  cv::Mat view =
      picture_.view(area, {std::max(1, cvRound(area.width * scale)), std::max(1, cvRound(area.height * scale))});
  if (overlay_) overlay_(view, area);
  QPainter painter(&image);
  painter.setRenderHint(QPainter::SmoothPixmapTransform, zoom_ > 1 && zoom_ < 3);
  painter.drawImage(QRectF(origin_ + zoom_ * QPointF(area.x, area.y), zoom_ * QSizeF(area.width, area.height)),
                    QImage(view.data, view.cols, view.rows, qsizetype(view.step), QImage::Format_BGR888));
  drawMarkers(painter);
  painter.end();
  return image;
}

void PaintCanvas::drawMarkers(QPainter& painter) const {
  painter.setRenderHint(QPainter::Antialiasing);
  for (const auto& [place, radius, text, outline] : markers_) {
    QPolygonF corners;
    for (const cv::Point corner : outline) corners << placeOf(corner);
    for (const QPen& pen :
         {QPen(QColor(0, 0, 0, 170), 3.5), QPen(Qt::white, 1.5, radius > 0 ? Qt::DashLine : Qt::SolidLine)}) {
      painter.setPen(pen);
      painter.drawPolygon(corners);
      if (radius > 0) painter.drawEllipse(placeOf(place), radius, radius);
    }
    if (text.isEmpty() || !rect().contains(placeOf(place).toPoint())) continue;
    QRectF box({}, fontMetrics().size(0, text) + QSize(10, 2));
    box.moveCenter(placeOf(place) + QPointF(0, radius + box.height()));
    box.moveLeft(std::max(0.0, std::min(box.left(), width() - box.width())));
    box.moveBottom(std::min<double>(box.bottom(), height()));
    painter.fillRect(box, QColor(0, 0, 0, 170));
    painter.drawText(box, Qt::AlignCenter, text);
  }
}

void PaintCanvas::drawScaleBar(QPainter& painter) const {
  const QRectF seen = QRectF(origin_, zoom_ * QSizeF(picture_.size().width, picture_.size().height)) & rect();
  if (!pixelSize_.known() || seen.isEmpty()) return;
  const ScaleBar bar = scaleBarFor(pixelSize_, seen.width() / zoom_ / 4);
  const QString text = QString::fromStdString(bar.text);
  const double length = bar.pixels * zoom_;
  QRectF box(0, 0, std::max<double>(length, fontMetrics().horizontalAdvance(text)) + 12, fontMetrics().height() + 12);
  box.moveBottomLeft(seen.bottomLeft() + QPointF(8, -8));
  painter.fillRect(box, QColor(0, 0, 0, 170));
  painter.fillRect(QRectF(box.center().x() - length / 2, box.bottom() - 8, length, 3), Qt::white);
  painter.setPen(Qt::white);
  painter.drawText(box.adjusted(0, 2, 0, 0), Qt::AlignHCenter, text);
}

void PaintCanvas::drawDraft(QPainter& painter) const {
  painter.setRenderHint(QPainter::Antialiasing);
  QPolygonF line;
  for (const cv::Point2d& point : draft_) line << origin_ + zoom_ * QPointF(point.x, point.y);
  const QColor ink = tool_ == Tool::Eraser ? QColor(Qt::white) : colour_;
  if (tool_ == Tool::Polygon) {
    if (pointer_ && !line.empty()) line << *pointer_;
    painter.setPen(QPen(ink, 2));
    painter.setBrush(QColor(ink.red(), ink.green(), ink.blue(), 90));
    painter.drawPolygon(line);
    return;
  }
  if (pointer_ && tool_ != Tool::Pan) {
    for (const QPen& pen : {QPen(QColor(0, 0, 0, 150), 3), QPen(Qt::white, 1)}) {
      painter.setPen(pen);
      painter.drawEllipse(*pointer_, zoom_ * width_ / 2, zoom_ * width_ / 2);
    }
  }
  // Piece by piece and without antialiasing, a long stroke costs no more than its length.
  painter.setRenderHint(QPainter::Antialiasing, false);
  painter.setPen(QPen(ink, zoom_ * width_, Qt::SolidLine, Qt::RoundCap));
  if (line.size() == 1) painter.drawPoint(line.front());
  for (qsizetype at = 1; at < line.size(); ++at) painter.drawLine(line[at - 1], line[at]);
}

void PaintCanvas::paintEvent(QPaintEvent* /*event*/) {
  if (kept_.isNull()) kept_ = renderPicture();
  QPainter painter(this);
  painter.drawImage(0, 0, kept_);
  drawScaleBar(painter);
  if (!picture_.empty()) drawDraft(painter);
}

void PaintCanvas::resizeEvent(QResizeEvent* /*event*/) { fitted_ ? fit() : setView(zoom_, origin_); }

void PaintCanvas::mousePressEvent(QMouseEvent* event) {
  pressedHere_ = true;
  pointer_ = pressedAt_ = event->position();
  panning_ = event->button() != Qt::LeftButton || tool_ == Tool::Pan;
  if (!panning_ && !picture_.empty()) draft_.push_back(inPicture(event->position()));
  update();
}

void PaintCanvas::mouseMoveEvent(QMouseEvent* event) {
  const QPointF from = std::exchange(pointer_, event->position()).value_or(event->position());
  if (panning_) {
    fitted_ = false;
    setView(zoom_, origin_ + event->position() - from);
  } else if (!draft_.empty() && tool_ != Tool::Polygon) {
    const cv::Point2d point = inPicture(event->position());
    if (cv::norm(point - draft_.back()) * zoom_ >= 2) draft_.push_back(point);
  }
  update();
}

void PaintCanvas::mouseReleaseEvent(QMouseEvent* event) {
  panning_ = false;
  if (tool_ == Tool::Pan && (event->position() - pressedAt_).manhattanLength() < 4) {
    const cv::Point2d place = inPicture(event->position());
    emit picked({cvFloor(place.x), cvFloor(place.y)});
  }
  if (event->button() == Qt::LeftButton && tool_ != Tool::Polygon) finishDraft();
}

void PaintCanvas::mouseDoubleClickEvent(QMouseEvent* event) {
  // Its first click may have been on what brought this page up.
  if (!pressedHere_) return;
  tool_ == Tool::Polygon && event->button() == Qt::LeftButton ? finishDraft() : mousePressEvent(event);
}

void PaintCanvas::finishDraft() {
  const bool polygon = tool_ == Tool::Polygon;
  const Stroke stroke{tool_ == Tool::Eraser ? kUnlabelled : label_, polygon ? 0.0 : width_, std::exchange(draft_, {})};
  update();
  const bool drawn = stroke.points.size() >= (polygon ? 3U : 1U);
  if (drawn && !(boundsOf(stroke) & cv::Rect({}, picture_.size())).empty()) emit stroked(stroke);
}

void PaintCanvas::leaveEvent(QEvent* /*event*/) {
  pointer_.reset();
  update();
}

void PaintCanvas::wheelEvent(QWheelEvent* event) {
  constexpr int kNotch = 120;
  if (!stepping_ || event->modifiers().testFlag(Qt::ControlModifier))
    return zoomAbout(event->position(), std::pow(1.25, double(event->angleDelta().y()) / kNotch));
  const auto [steps, rest] = std::div(turned_ - event->angleDelta().y(), kNotch);
  turned_ = rest;
  // Another frame would drop what is being drawn.
  if (steps != 0 && draft_.empty()) emit stepped(steps);
}

void PaintCanvas::keyPressEvent(QKeyEvent* event) {
  constexpr double kPanStep = 60;
  const int key = event->key();
  const QPointF step(int(key == Qt::Key_Left) - int(key == Qt::Key_Right),
                     int(key == Qt::Key_Up) - int(key == Qt::Key_Down));
  if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
    zoomAbout(pointer_.value_or(rect().center()), key == Qt::Key_Minus ? 0.8 : 1.25);
  } else if (key == Qt::Key_0) {
    fit();
  } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
    finishDraft();
  } else if (key == Qt::Key_Escape) {
    draft_.clear();
    update();
  } else if (!step.isNull()) {
    fitted_ = false;
    setView(zoom_, origin_ + step * kPanStep);
  } else {
    QWidget::keyPressEvent(event);
  }
}

}  // namespace lbpw::ui
