#include "ui/views/paint/orthogonal_views.hpp"

#include <algorithm>

#include "ui/models/text.hpp"

namespace lbpw::ui {

OrthogonalViews::OrthogonalViews(PaintSession& session, LiveSegmenter& live, Tint tint)
    : session_(session), live_(live), tint_(std::move(tint)), cuts_(session.bench().jobs, Lane::Instant) {
  setLayout(column({titles_[0], {canvases_[0], 1}, titles_[1], {canvases_[1], 1}}, 4));
  for (std::size_t cut = 0; cut < canvases_.size(); ++cut) {
    PaintCanvas* canvas = canvases_[cut];
    canvas->setObjectName(cut == 0 ? "cutAlongRow" : "cutAlongColumn");
    canvas->setAccessibleName(cut == 0 ? tr("Cut along the row") : tr("Cut along the column"));
    canvas->setMinimumHeight(60);
    canvas->setTool(PaintCanvas::Tool::Pan, 0, {}, 1);
    canvas->setCursor(Qt::CrossCursor);
    canvas->setAtTop(true);
    canvas->setStepping(true);
    connect(canvas, &PaintCanvas::stepped, &session, &PaintSession::stepFrames);
    connect(canvas, &PaintCanvas::picked, this, [=, this](cv::Point pixel) { goTo(cut, pixel); });
  }
  connect(&session, &PaintSession::shownChanged, this, [this] {
    cuts_.forget();
    setPlace(cv::Point(session_.shown().picture.size() / 2));
  });
  catchingUp_.setSingleShot(true);
  connect(&catchingUp_, &QTimer::timeout, this, [this] {
    if (cuts_.busy()) return catchingUp_.start();
    mapVersion_ = live_.mapVersion();
    invalidate();
  });
  connect(&live, &Part::changed, this, [this] {
    constexpr double kVoxelsPerMillisecond = 2e5;
    const Geometry geometry = session_.shown().geometry();
    if (!live_.working()) mapVersion_ = live_.mapVersion();
    if (mapVersion_ == live_.mapVersion()) return invalidate();
    const double voxels = double(geometry.width) * geometry.height * framesAround(geometry, 0).size();
    if (!catchingUp_.isActive()) catchingUp_.start(250 + int(voxels / kVoxelsPerMillisecond));
  });
  follow(&session, &PaintSession::frameChanged, &PaintSession::displayChanged);
  follow(&cuts_, &JobSlot::ended);
}

void OrthogonalViews::setPlace(cv::Point place) {
  if (!cv::Rect({}, session_.shown().picture.size()).contains(place)) return;
  place_ = place;
  invalidate();
  emit placeChanged();
}

void OrthogonalViews::goTo(std::size_t cut, cv::Point pixel) {
  const Cuts* cuts = cuts_.latest();
  if (cuts == nullptr) return;
  const cv::Size size = (*cuts)[cut].picture.frames.front().size();
  if (!cv::Rect({}, size).contains(pixel)) return;
  const cv::Range frames = framesAround(session_.shown().geometry(), session_.shown().frame);
  session_.chooseFrame(frames.start + int(std::int64_t{pixel.y} * frames.size() / size.height));
  setPlace(cut == 0 ? cv::Point(pixel.x, place_.y) : cv::Point(place_.x, pixel.x));
}

void OrthogonalViews::showCut(std::size_t index, const OrthogonalCut& cut) {
  const PaintSession::Shown& shown = session_.shown();
  const cv::Range frames = framesAround(shown.geometry(), shown.frame);
  const cv::Size size = cut.picture.frames.front().size();
  const int row = int((shown.frame - frames.start + 0.5) * size.height / frames.size());
  const int other = index == 0 ? place_.x : place_.y;
  canvases_[index]->setPicture(ViewedPicture(cut.picture, shown.picture));
  canvases_[index]->setOverlay(
      [this, labels = cut.labels](cv::Mat& view, cv::Rect area) { tint_(view, area, labels); },
      {{.outline = {{0, row}, {size.width - 1, row}}}, {.outline = {{other, 0}, {other, size.height - 1}}}});
}

void OrthogonalViews::refresh() {
  const PaintSession::Shown& shown = session_.shown();
  if (!shown.stack) return;
  const Geometry geometry = shown.geometry();
  const cv::Range frames = framesAround(geometry, shown.frame);
  cuts_.get({place_.x, place_.y, frames.start, mapVersion_}, tr("Cutting across the sections"),
            [volume = *shown.stack, labels = live_.stackLabels(), frames, place = place_](const Job& job) {
              return orthogonalCuts(volume, labels, frames, place, job);
            });
  const std::array names = geometry.axisNames();
  const QString down = geometry.isVolume() ? qt(names[2]) : tr("time");
  titles_[0]->setText(tr("Row %1: %2 across, %3 down").arg(place_.y + 1).arg(qt(names[0]), down));
  titles_[1]->setText(tr("Column %1: %2 across, %3 down").arg(place_.x + 1).arg(qt(names[1]), down));
  for (std::size_t cut = 0; cut < canvases_.size(); ++cut)
    cuts_.latest() == nullptr ? canvases_[cut]->setPicture({}) : showCut(cut, (*cuts_.latest())[cut]);
}

}  // namespace lbpw::ui
