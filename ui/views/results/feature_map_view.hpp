#pragma once

#include "core/evaluation/feature_map.hpp"
#include "ui/views/results/result_views.hpp"

namespace lbpw::ui {

/// A method's features laid out in a plane, with the picture of the sample that is pointed at.
class FeatureMapView : public ResultView {
 public:
  explicit FeatureMapView(Workbench& bench);

 private:
  void showResult(const ExperimentResult& result) override;
  void draw();
  void showSample();

  Workbench& bench_;
  JobSlot mapping_;
  std::optional<std::pair<Experiment, int>> mapped_;  ///< The method whose map is on show or on its way.
  FeatureMap map_;
  std::optional<int> pointedAt_;
  FigurePanel* panel_ = new FigurePanel("featureMap");
  QLabel* picture_ = new QLabel;
  QLabel* caption_ = makeParagraph({}, TextRole::Muted);
};

}  // namespace lbpw::ui
