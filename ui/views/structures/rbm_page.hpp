#pragma once

#include "core/descriptor/learned_summary.hpp"
#include "ui/controllers/job_slot.hpp"
#include "ui/models/workspace.hpp"
#include "ui/views/widgets/figure_panel.hpp"
#include "ui/views/widgets/gated_view.hpp"
#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {

/// RBM-LBP on the current sample, with an RBM from a run or one trained here. A click or the arrow keys choose the
/// pixel that is followed through the steps.
class RbmPage : public GatedView {
  Q_OBJECT

 public:
  RbmPage(Workspace& workspace, JobQueue& jobs);

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  using Rbm = std::shared_ptr<const RbmSummary>;

  void fill() override;
  /// Lists those at hand, and returns the chosen one or null.
  Rbm chooseRbm();
  void train();
  void choosePixel(cv::Point pixel);
  void trace(const Corpus& corpus);

  Workspace& workspace_;
  JobSlot training_;
  JobSlot tracing_;
  Rbm trained_;
  Rbm shown_;
  QString chosenSource_;
  std::optional<cv::Point> pixel_;  ///< If absent, the middle.
  std::optional<Picture> picture_;  ///< Of the current sample, once it is read.

  QComboBox* sources_ = makeComboBox("rbmSource", 24);
  QPushButton* train_ = makeButton(tr("Train on this dataset"), "trainRbm");
  FigurePanel* ellipses_ = new FigurePanel("rbmEllipses", tr("Click a pixel to follow it"));
  FigurePanel* steps_ = new FigurePanel("rbmPixel");
  FigurePanel* curve_ = new FigurePanel("rbmTraining");
  FigurePanel* weights_ = new FigurePanel("rbmWeights");
};

}  // namespace lbpw::ui
