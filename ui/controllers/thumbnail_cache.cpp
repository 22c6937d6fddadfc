#include "ui/controllers/thumbnail_cache.hpp"

#include <QGuiApplication>

#include "core/base/error.hpp"
#include "core/codecs/decode.hpp"
#include "ui/figures/draw/pictures.hpp"

namespace lbpw::ui {
namespace {

constexpr int kThumbnailBytes = 128 << 20;
constexpr std::size_t kThumbnailDecoders = 3;
/// More than a screenful; older requests have scrolled away.
constexpr std::size_t kMostThumbnailsWanted = 600;

QImage emptyTile(int side) {
  QImage tile(side, side, QImage::Format_ARGB32_Premultiplied);
  tile.fill(QColor(128, 128, 128, 40));
  return tile;
}

QByteArray thumbnailKey(const SampleSource& sample) {
  const auto& [box, mask, stack] = sample.region;
  QByteArray key = QByteArray::fromStdString(sample.path.string());
  if (sample.region == SampleRegion{}) return key;
  for (const int number : {box.x, box.y, box.width, box.height}) key += '\0' + QByteArray::number(number);
  return key + '\0' + QByteArray::fromStdString(mask.string()) + (stack.volumes == false ? "/clip" : "");
}

QImage thumbnailTile(const SampleSource& sample, int side) {
  QImage tile = emptyTile(side);
  QPainter painter(&tile);
  try {
    const QImage image = figures::imageOf(previewFrame(sample, 0, side));
    QRect place({}, image.size().scaled(tile.size(), Qt::KeepAspectRatio));
    place.moveCenter(tile.rect().center());
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(place, image);
  } catch (const Error&) {
    // The file has gone or changed since it was read: a struck-out tile says so without a message per file.
    painter.setPen(Qt::gray);
    painter.drawLine(0, side, side, 0);
  }
  return tile;
}

}  // namespace

ThumbnailCache::ThumbnailCache(JobQueue& jobs, QObject* parent)
    : QObject(parent), jobs_(jobs), cache_(kThumbnailBytes) {
  const double scale = qGuiApp->devicePixelRatio();
  placeholder_ = QPixmap::fromImage(emptyTile(qRound(kSide * scale)));
  placeholder_.setDevicePixelRatio(scale);
}

QPixmap ThumbnailCache::thumbnail(const SampleSource& sample) {
  const QByteArray key = thumbnailKey(sample);
  if (const QPixmap* ready = cache_.object(key)) return *ready;
  if (!decoding_.contains(key)) {
    std::erase_if(wanted_, [&](const auto& other) { return other.first == key; });
    wanted_.emplace_back(key, sample);
    if (wanted_.size() > kMostThumbnailsWanted) wanted_.pop_front();
    decodeNext();
  }
  return placeholder_;
}

void ThumbnailCache::clear() {
  cache_.clear();
  wanted_.clear();
}

void ThumbnailCache::decodeNext() {
  if (wanted_.empty() || decoding_.size() >= kThumbnailDecoders) return;
  const QByteArray key = wanted_.back().first;
  const SampleSource sample = wanted_.back().second;
  wanted_.pop_back();
  decoding_.insert(key);
  const auto decode = [sample, side = placeholder_.width()](const Job&) { return thumbnailTile(sample, side); };
  const auto keep = [this, key](const QImage& tile) {
    auto* pixmap = new QPixmap(QPixmap::fromImage(tile));
    pixmap->setDevicePixelRatio(placeholder_.devicePixelRatio());
    cache_.insert(key, pixmap, tile.sizeInBytes());
    emit arrived();
  };
  jobs_.start(tr("Thumbnail"), Lane::Instant, this, thenDeliver(decode, keep), [this, key](const JobStatus&) {
    decoding_.erase(key);
    decodeNext();
  });
}

}  // namespace lbpw::ui
