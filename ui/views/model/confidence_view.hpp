#pragma once

#include "ui/controllers/model_keeper.hpp"
#include "ui/views/widgets/figure_board.hpp"
#include "ui/views/widgets/inputs.hpp"
#include "ui/views/widgets/live_view.hpp"

namespace lbpw::ui {

/// How far the model's answers can be trusted, and which of them a person should review.
class ConfidenceView : public LiveView {
 public:
  explicit ConfidenceView(ModelKeeper& keeper);

 private:
  void refresh() override;

  ModelKeeper& keeper_;
  QLabel* validation_ = makeParagraph({});
  QDoubleSpinBox* tolerated_ = makeRealSpinBox("toleratedError", 0, 49);
  QLabel* review_ = makeParagraph({}, TextRole::Muted);
  FigureBoard* board_ = new FigureBoard("confidenceFigures");
};

}  // namespace lbpw::ui
