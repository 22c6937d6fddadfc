#pragma once

#include <QCache>
#include <QImage>
#include <QPixmap>
#include <set>

#include "core/codecs/sample_source.hpp"
#include "ui/controllers/job_queue.hpp"

namespace lbpw::ui {

/// Thumbnails of images and clips, decoded in the background, the latest request first, within a memory budget.
class ThumbnailCache : public QObject {
  Q_OBJECT

 public:
  static constexpr int kSide = 96;  ///< In logical pixels.

  explicit ThumbnailCache(JobQueue& jobs, QObject* parent = nullptr);

  /// A square: the thumbnail if it is at hand; else a placeholder, and `arrived` follows. Call it while painting.
  QPixmap thumbnail(const SampleSource& sample);
  void clear();

 signals:
  void arrived();

 private:
  void decodeNext();

  JobQueue& jobs_;
  QCache<QByteArray, QPixmap> cache_;
  std::deque<std::pair<QByteArray, SampleSource>> wanted_;
  std::set<QByteArray> decoding_;
  QPixmap placeholder_;
};

}  // namespace lbpw::ui
