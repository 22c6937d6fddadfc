#pragma once

#include <QSpinBox>

#include "ui/controllers/workbench.hpp"
#include "ui/views/widgets/figure_panel.hpp"
#include "ui/views/widgets/gated_view.hpp"

namespace lbpw::ui {

/// How closely MCMI's and MmCMI's approximations follow the true information of random structures.
class StudyView : public GatedView {
  Q_OBJECT

 public:
  explicit StudyView(Workbench& bench);

 private:
  void fill() override;
  void start();
  void showTrial(int trial);

  Workbench& bench_;
  QSpinBox* bits_;
  QSpinBox* trials_;
  QPushButton* again_ = makeButton(tr("Run again"), "study");
  QLabel* summary_ = makeParagraph({});
  QLabel* outdated_ = makeParagraph({}, TextRole::Problem);
  FigurePanel* series_ = new FigurePanel("studyTrials");
  FigurePanel* scatter_ = new FigurePanel("studyScatter");
  FigurePanel* structure_ = new FigurePanel("studyStructure", tr("Under the pointer"));
};

/// Why a study's numbers cannot be set beside those of the other views now; or empty.
QString outdatedText(const StudySettings& studied, const StudySettings& present, bool otherwiseSame);

}  // namespace lbpw::ui
