#pragma once

#include <QTableView>

#include "core/tasks/painted_results.hpp"
#include "ui/controllers/segment_keeper.hpp"
#include "ui/views/widgets/figure_board.hpp"
#include "ui/views/widgets/inputs.hpp"
#include "ui/views/widgets/live_view.hpp"

namespace lbpw::ui {

/// Each class's share of each image, and the image on show with its map.
class AreasPage : public LiveView {
 public:
  AreasPage(PaintSession& session, SegmentKeeper& keeper);

 protected:
  void refresh() override;

 private:
  void say(const QString& text, Remedy remedy = {});
  void showShares(const std::vector<PixelPrediction>& shares);
  void exportShares();

  PaintSession& session_;
  SegmentKeeper& keeper_;
  std::optional<std::vector<PixelPrediction>> shares_;  ///< From the settled model.
  JobSlot measuring_;
  QTableView* table_ = makeTable("areaShares", nullptr);
  EmptyState* empty_ = new EmptyState;
  QPushButton* export_ = makeButton(tr("Export…"), "exportShares", ButtonRole::Quiet);
  FigurePanel* map_ = new FigurePanel("segmentation");
};

/// Every way to choose structures, on the same labels.
class SelectorsPage : public LiveView {
 public:
  explicit SelectorsPage(PaintSession& session);

 protected:
  void refresh() override;

 private:
  void compare();

  PaintSession& session_;
  std::vector<SelectorTrial> trials_;
  JobSlot comparing_;
  FigureBoard* board_ = new FigureBoard("selectorBoard");
};

}  // namespace lbpw::ui
