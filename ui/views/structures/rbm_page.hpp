#pragma once

#include "ui/controllers/rbm_explorer.hpp"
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
  void fill() override;
  /// Lists those at hand, and returns the chosen one or null.
  RbmExplorer::Rbm chooseRbm();

  Workspace& workspace_;
  RbmExplorer explorer_;
  RbmExplorer::Rbm shown_;
  QString chosenSource_;
  QComboBox* sources_ = makeComboBox("rbmSource", 14);
  QPushButton* train_ = makeButton(tr("Train on this dataset"), "trainRbm");
  FigurePanel* ellipses_ = new FigurePanel("rbmEllipses", tr("Click a pixel to follow it"));
  FigurePanel* steps_ = new FigurePanel("rbmPixel");
  FigurePanel* curve_ = new FigurePanel("rbmTraining");
  FigurePanel* weights_ = new FigurePanel("rbmWeights");
};

}  // namespace lbpw::ui
