#pragma once

#include "ui/controllers/inspect_keeper.hpp"
#include "ui/views/widgets/figure_panel.hpp"
#include "ui/views/widgets/gallery.hpp"
#include "ui/views/widgets/live_view.hpp"

namespace lbpw::ui {

/// The scores with a threshold to drag, the ROC curves, and the images that the threshold gets wrong.
class InspectResults : public LiveView {
 public:
  /// Changes of the threshold that follow each other are undone as one.
  static constexpr int kThresholdEdit = 1;

  InspectResults(PaintSession& session, InspectKeeper& keeper, ThumbnailCache& thumbnails,
                 const std::function<void(int)>& showImage);

 protected:
  void refresh() override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  struct Errors {
    Card* card;
    Gallery* gallery;
  };

  PaintSession& session_;
  InspectKeeper& keeper_;
  FigurePanel* scores_ = new FigurePanel("inspectionScores", tr("Scores: drag the threshold"));
  std::array<FigurePanel*, 2> curves_{new FigurePanel("imageRoc"), new FigurePanel("pixelRoc")};
  std::array<Errors, 2> errors_{};  ///< Misses, and false alarms.
};

}  // namespace lbpw::ui
