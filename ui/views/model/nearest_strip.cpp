#include "ui/views/model/nearest_strip.hpp"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>
#include <algorithm>

#include "core/base/number_text.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui {
namespace {

constexpr int kNearestSide = 80;
constexpr int kFirstTileGap = 14;

}  // namespace

NearestStrip::NearestStrip(const char* name, ThumbnailCache& thumbnails) : thumbnails_(thumbnails) {
  setObjectName(name);
  setFixedHeight(kNearestSide + 2 * fontMetrics().height() + 4);
  connect(&thumbnails, &ThumbnailCache::arrived, this, qOverload<>(&QWidget::update));
}

void NearestStrip::showTiles(std::vector<Tile> tiles) {
  tiles_ = std::move(tiles);
  update();
}

void NearestStrip::showBeside(Tile first, const std::vector<NearSample>& nearest,
                              const std::vector<std::string>& classes) {
  std::vector<Tile> tiles{std::move(first)};
  for (const NearSample& near : nearest)
    tiles.push_back({near.path, classes.empty() ? QString::number(near.value, 'g', 9) : qt(classes[near.label]),
                     tr("distance %1").arg(qt(significantText(near.distance)))});
  showTiles(std::move(tiles));
}

QRect NearestStrip::placeOf(std::size_t tile) const {
  const int pitch = (width() - kFirstTileGap) / int(tiles_.size());
  return {int(tile) * pitch + (tile > 0 ? kFirstTileGap : 0), 0, pitch - 4, height()};
}

bool NearestStrip::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  for (std::size_t tile = 0; tile < tiles_.size(); ++tile) {
    if (!placeOf(tile).contains(help->pos())) continue;
    QToolTip::showText(help->globalPos(), plainTip(tiles_[tile].name + '\n' + shown(tiles_[tile].file)), this,
                       placeOf(tile));
  }
  return true;
}

void NearestStrip::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  const QColor muted = palette().color(QPalette::PlaceholderText);
  if (tiles_.empty()) {
    painter.setPen(muted);
    painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap,
                     tr("Choose a file to see the training samples most like it."));
    return;
  }
  QFont small = font();
  small.setPointSizeF(0.85 * QFontInfo(small).pointSizeF());
  painter.setFont(small);
  const QFontMetrics metrics(small);
  for (std::size_t tile = 0; tile < tiles_.size(); ++tile) {
    const QRect place = placeOf(tile);
    const int side = std::min(kNearestSide, place.width());
    painter.drawPixmap(QRect(place.center().x() - side / 2, 0, side, side), thumbnails_.thumbnail(tiles_[tile].file));
    QRect line(place.left(), side + 3, place.width(), metrics.height());
    for (const auto& [text, colour] :
         {std::pair(tiles_[tile].name, palette().color(QPalette::Text)), std::pair(tiles_[tile].detail, muted)}) {
      painter.setPen(colour);
      painter.drawText(line, Qt::AlignCenter, metrics.elidedText(text, Qt::ElideMiddle, line.width()));
      line.translate(0, line.height());
    }
  }
  const int divide = placeOf(0).right() + kFirstTileGap / 2 + 2;
  painter.setPen(palette().color(QPalette::Mid));
  painter.drawLine(divide, 0, divide, height());
}

}  // namespace lbpw::ui
