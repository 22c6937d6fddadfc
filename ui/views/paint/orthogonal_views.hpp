#pragma once

#include <QTimer>

#include "core/analysis/orthogonal_cuts.hpp"
#include "ui/controllers/awaited.hpp"
#include "ui/controllers/live_segmenter.hpp"
#include "ui/views/paint/paint_canvas.hpp"
#include "ui/views/widgets/live_view.hpp"

namespace lbpw::ui {

/// The two cuts across the frames on show through one pixel, under their map. A click goes to that frame and moves the
/// other cut.
class OrthogonalViews : public LiveView {
  Q_OBJECT

 public:
  using Tint = std::function<void(cv::Mat& view, cv::Rect area, const cv::Mat& labels)>;

  OrthogonalViews(PaintSession& session, LiveSegmenter& live, Tint tint);

  cv::Point place() const { return place_; }
  void setPlace(cv::Point place);

 signals:
  void placeChanged();

 protected:
  void refresh() override;

 private:
  using Cuts = std::array<OrthogonalCut, 2>;
  void goTo(std::size_t cut, cv::Point pixel);
  void showCut(std::size_t index, const OrthogonalCut& cut);

  PaintSession& session_;
  LiveSegmenter& live_;
  Tint tint_;
  cv::Point place_;
  int mapVersion_ = 0;  ///< It follows the segmenter's at intervals, as a cut reads every frame.
  QTimer catchingUp_;
  Awaited<Cuts, int, int, int, int> cuts_;
  std::array<PaintCanvas*, 2> canvases_{new PaintCanvas, new PaintCanvas};
  std::array<QLabel*, 2> titles_{makeElidedLabel(TextRole::Muted), makeElidedLabel(TextRole::Muted)};
};

}  // namespace lbpw::ui
