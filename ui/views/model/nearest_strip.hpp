#pragma once

#include <QWidget>

#include "core/tasks/classify/model.hpp"
#include "ui/controllers/thumbnail_cache.hpp"

namespace lbpw::ui {

/// A file's thumbnail, and in a row beside it those of the training samples nearest to it.
class NearestStrip : public QWidget {
 public:
  struct Tile {
    std::filesystem::path file;
    QString name;
    QString detail;
  };

  NearestStrip(const char* name, ThumbnailCache& thumbnails);

  void showTiles(std::vector<Tile> tiles);
  /// Without `classes`, each is named by its value.
  void showBeside(Tile first, const std::vector<NearSample>& nearest, const std::vector<std::string>& classes);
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
