#pragma once

#include "core/tasks/predictions.hpp"
#include "core/tasks/segment/segment_evaluation.hpp"
#include "ui/controllers/paint_session.hpp"

namespace lbpw::ui {

/// Keeps a segmenter, and its map of the image on show, up with the strokes. It answers first with the plan that was
/// last chosen, and then validates the plans again.
class SegmentKeeper : public QObject {
  Q_OBJECT

 public:
  explicit SegmentKeeper(PaintSession& session);

  /// Null until two classes have labels.
  const Segmenter* model() const { return model_.get(); }
  /// It has learned from the present strokes, and validation has chosen its plan.
  bool settled() const { return model_ && settled_; }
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

 signals:
  /// Also when `settled` or `obstacle` changes.
  void modelChanged();
  void mapChanged();

 private:
  struct Request;
  void start();
  // These run on a worker thread, and touch the keeper only in what they post.
  static void work(SegmentKeeper* keeper, const Request& request, const Task& task);
  static void mapTiles(SegmentKeeper* keeper, const Segmenter& model, const Request& request, std::size_t first,
                       std::size_t end, const Task& task, const Job& job);

  PaintSession& session_;
  std::shared_ptr<const Segmenter> model_;
  bool settled_ = false;
  QString obstacle_;
  Segmentation map_;
  std::optional<cv::Point> doubt_;
  cv::Point focus_;
  JobSlot slot_;
};

}  // namespace lbpw::ui
