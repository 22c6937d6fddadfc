#pragma once

#include "ui/controllers/live_inspector.hpp"
#include "ui/views/widgets/figure_panel.hpp"
#include "ui/views/widgets/gallery.hpp"
#include "ui/views/widgets/live_view.hpp"

namespace lbpw::ui {

/// The scores of the inspector in hand with a threshold to drag, its ROC curves, and the images that it gets wrong.
class ThresholdPage : public LiveView {
 public:
  /// Changes of the threshold that follow each other are undone as one.
  static constexpr int kThresholdEdit = 1;

  ThresholdPage(PaintSession& session, LiveInspector& live, const std::function<void(int)>& showImage);

 protected:
  void refresh() override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  struct Errors {
    Card* card;
    Gallery* gallery;
  };

  PaintSession& session_;
  LiveInspector& live_;
  FigurePanel* scores_ = new FigurePanel("inspectionScores", tr("Scores: drag the threshold"));
  std::array<FigurePanel*, 2> curves_{new FigurePanel("imageRoc"), new FigurePanel("pixelRoc")};
  std::array<Errors, 2> errors_{};  ///< Misses, and false alarms.
};

}  // namespace lbpw::ui
