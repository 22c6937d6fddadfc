#pragma once

#include "ui/controllers/clip_player.hpp"
#include "ui/controllers/sample_frame.hpp"
#include "ui/views/widgets/figure_panel.hpp"
#include "ui/views/widgets/live_view.hpp"

namespace lbpw::ui {

/// The current sample as it is on disk and, where the settings change it, as the methods see it.
class SamplePreview : public LiveView {
 public:
  SamplePreview(Workspace& workspace, JobQueue& jobs);

 private:
  void refresh() override;
  void hideEvent(QHideEvent* event) override;

  Workspace& workspace_;
  SampleFrame original_;
  SampleFrame processed_;
  ClipPlayer player_;
  QPushButton* play_ = makeButton({}, "play");
  FigurePanel* originalPanel_ = new FigurePanel("original", tr("Sample"));
  FigurePanel* processedPanel_ = new FigurePanel("processed", tr("After preprocessing"));
  QLabel* facts_ = makeParagraph({}, TextRole::Muted);
};

}  // namespace lbpw::ui
