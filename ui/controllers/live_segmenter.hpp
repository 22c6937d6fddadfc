#pragma once

#include <set>

#include "ui/controllers/paint_session.hpp"

namespace lbpw::ui {

/// Keeps the segmenter in hand, and its map of the image on show, up with the strokes. It answers first with a draft,
/// and then with the segmenter that the command line would learn. In a stack the frame on show comes first, and
/// then the others that belong with it.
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
  /// Of every frame of a stack on show; those not yet reached have an earlier map, or none. Empty for an image.
  const SectionStore& stackLabels() const { return labels_; }
  /// Whether the frame on show, and in a volume all sections of its time, have the settled model's map.
  bool complete() const;
  /// Rises whenever a map changes, and not when another frame is shown.
  int mapVersion() const { return mapVersion_; }
  /// Where a stroke would help most.
  const std::optional<cv::Point>& doubt() const { return doubt_; }
  /// Of a large image, the tiles near this pixel come first.
  void setFocus(cv::Point focus) { focus_ = focus; }

  void learn();

 private:
  struct Work;
  void start();
  void forgetMaps();
  void showFrame();
  void keep(int frame, const Segmentation& map);

  PaintSession& session_;
  ModelKeeper& models_;
  std::shared_ptr<FeatureCache> cache_;
  bool settled_ = false;
  QString obstacle_;
  Segmentation map_;
  SectionStore labels_, certainty_;
  std::set<int> finalFrames_;
  int mapVersion_ = 0;
  std::optional<cv::Point> doubt_;
  cv::Point focus_;
  JobSlot slot_;
};

}  // namespace lbpw::ui
