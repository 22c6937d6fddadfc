#pragma once

#include "ui/controllers/segment_keeper.hpp"
#include "ui/views/paint/pixel_activity.hpp"

namespace lbpw::ui {

class SegmentActivity : public PixelActivity {
 public:
  explicit SegmentActivity(Workbench& bench) : PixelActivity(bench, TaskKind::Segment) {}

  Offer offer() override;
  Views makeViews() override;

 private:
  std::vector<QAction*> makeActions(QWidget* view);
  void exportStrokes(QWidget* view);

  SegmentKeeper keeper_{session_};
};

}  // namespace lbpw::ui
