#pragma once

#include "core/analysis/accuracy_study.hpp"
#include "ui/controllers/workbench.hpp"
#include "ui/views/widgets/figure_panel.hpp"
#include "ui/views/widgets/gated_view.hpp"
#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {

/// Whether each kind of information predicts the held-out accuracy of random structures.
class AccuracyView : public GatedView {
  Q_OBJECT

 public:
  explicit AccuracyView(Workbench& bench);

 private:
  void fill() override;
  StudySettings askedSettings() const;
  void start();
  void showStructure(int index);

  Workbench& bench_;
  JobSlot studying_;
  std::optional<AccuracyStudy> study_;
  QString problem_;
  QSpinBox* count_ = makeSpinBox("accuracyCount", 5, 1000);
  QSpinBox* bits_ = makeSpinBox("accuracyBits", 2, kMostPredictedBits);
  QComboBox* pool_ = makeComboBox("accuracyPool", 6);
  QPushButton* run_ = makeButton(tr("Run"), "studyAccuracy");
  QLabel* outdated_ = makeParagraph({}, TextRole::Problem);
  FigurePanel* panel_ = new FigurePanel("accuracyStudy", tr("Does information predict accuracy?"));
  FigurePanel* structure_ = new FigurePanel("accuracyStructure", tr("Under the pointer"));
};

}  // namespace lbpw::ui
