#pragma once

#include "ui/controllers/paint_session.hpp"

namespace lbpw::ui {

/// Keeps the segmenter in hand, and its map of the image on show, up with the strokes. It answers first with a draft,
/// and then with the segmenter that the command line would learn.
class LiveSegmenter : public Part {
 public:
  explicit LiveSegmenter(PaintSession& session);

  /// Null until two classes have labels.
  const Segmenter* model() const { return models_.model<Segmenter>(); }
  /// It has learned from the present strokes, and is no draft.
  bool settled() const { return model() && (settled_ || !session_.learns()); }
  bool working() const { return slot_.busy(); }
  /// Why there is no model or no map.
  const QString& obstacle() const { return obstacle_; }

  /// Of the image on show; empty before its first tile.
  const Segmentation& map() const { return map_; }
  /// Where a stroke would help most.
  const std::optional<cv::Point>& doubt() const { return doubt_; }
  /// Of a large image, the tiles near this pixel come first.
  void setFocus(cv::Point focus) { focus_ = focus; }

  void learn();

 private:
  struct Work;
  void start();

  PaintSession& session_;
  ModelKeeper& models_;
  std::shared_ptr<FeatureCache> cache_;
  bool settled_ = false;
  QString obstacle_;
  Segmentation map_;
  std::optional<cv::Point> doubt_;
  cv::Point focus_;
  JobSlot slot_;
};

}  // namespace lbpw::ui
