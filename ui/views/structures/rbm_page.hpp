#pragma once

#include "ui/controllers/awaited.hpp"
#include "ui/models/workspace.hpp"
#include "ui/views/widgets/figure_panel.hpp"
#include "ui/views/widgets/gated_view.hpp"
#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {

/// RBM-LBP on the current sample, with an RBM from a run or one trained here. A click or the arrow keys choose the
/// pixel that is followed through the steps.
class RbmPage : public GatedView {
 public:
  RbmPage(Workspace& workspace, JobQueue& jobs);

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  using Rbm = std::shared_ptr<const RbmSummary>;
  struct Trace {
    cv::Point pixel;
    figures::Figure ellipses;
    figures::Figure steps;
  };

  void fill() override;
  /// Lists those of the runs' first trials and the one trained here, and returns the chosen one or null.
  Rbm chooseRbm();
  /// On the open dataset, with the parameters that RBM-LBP has among the compared methods.
  void train();
  void showTrace(const Rbm& rbm);

  Workspace& workspace_;
  JobSlot training_;
  Awaited<Picture, std::shared_ptr<const Corpus>, int> picture_;
  Awaited<Trace, Rbm, std::shared_ptr<const Corpus>, int, std::optional<cv::Point>> trace_;
  Rbm trained_;
  Rbm shown_;
  std::optional<cv::Point> pixel_;  ///< Absent for the middle one.
  QString chosenSource_;
  QComboBox* sources_ = makeComboBox("rbmSource", 14);
  QPushButton* train_ = makeButton(tr("Train on this dataset"), "trainRbm");
  FigurePanel* ellipses_ = new FigurePanel("rbmEllipses", tr("Click a pixel to follow it"));
  FigurePanel* steps_ = new FigurePanel("rbmPixel");
  FigurePanel* curve_ = new FigurePanel("rbmTraining");
  FigurePanel* weights_ = new FigurePanel("rbmWeights");
};

}  // namespace lbpw::ui
