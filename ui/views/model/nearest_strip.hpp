#pragma once

#include <QWidget>

#include "ui/controllers/thumbnail_cache.hpp"

namespace lbpw::ui {

/// A file's thumbnail, and in a row beside it those of the training samples nearest to it.
class NearestStrip : public QWidget {
  Q_OBJECT

 public:
  struct Tile {
    std::filesystem::path file;
    QString name;
    QString detail;
  };

  explicit NearestStrip(ThumbnailCache& thumbnails);

  void showTiles(std::vector<Tile> tiles);
  const std::vector<Tile>& tiles() const { return tiles_; }

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  QRect placeOf(std::size_t tile) const;

  ThumbnailCache& thumbnails_;
  std::vector<Tile> tiles_;
};

}  // namespace lbpw::ui
