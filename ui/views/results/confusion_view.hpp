#pragma once

#include <QComboBox>
#include <QSpinBox>

#include "ui/views/results/result_views.hpp"
#include "ui/views/widgets/figure_panel.hpp"
#include "ui/views/widgets/gallery.hpp"

namespace lbpw::ui {

/// Confusion matrices alone, side by side or as a difference, and the samples of the cell that was clicked.
class ConfusionView : public ResultView {
 public:
  explicit ConfusionView(ThumbnailCache& thumbnails);

  void setChosen(const RunRow& row) override;
  void showSamples(int method, int truth, int predicted);

 private:
  enum Mode { SideBySide, Difference, Alone, All };

  void showResult(const ExperimentResult& result) override;
  std::vector<int> methodsOnShow() const;
  void clickCell(const figures::Part& part);

  QComboBox* mode_;
  QComboBox* other_;
  QComboBox* unit_;
  QSpinBox* threshold_;
  FigurePanel* panel_ = new FigurePanel("confusion");
  Card* samplesCard_ = new Card(tr("Samples"));
  QLabel* cell_ = makeParagraph({}, TextRole::Muted);
  Gallery* gallery_;
};

}  // namespace lbpw::ui
