#pragma once

#include "core/analysis/maps.hpp"
#include "ui/controllers/workbench.hpp"
#include "ui/views/widgets/figure_panel.hpp"
#include "ui/views/widgets/inputs.hpp"
#include "ui/views/widgets/live_view.hpp"

namespace lbpw::ui {

/// One file classified window by window: a large image as a class map, or a video as a timeline.
class ScanView : public LiveView {
 public:
  explicit ScanView(Workbench& bench);

  void setFile(std::filesystem::path file);

 private:
  void refresh() override;
  void askForFile();
  void setUnits(bool video);
  void scan();
  void saveLabels();

  Workbench& bench_;
  JobSlot slot_;
  std::filesystem::path file_;
  bool video_ = false;
  std::optional<ClassMap> map_;
  FigurePanel* panel_ = new FigurePanel("classMap", tr("Class map or timeline"));
  QSpinBox* window_ = makeSpinBox("mapWindow", 0, 10000);
  QSpinBox* stride_ = makeSpinBox("mapStride", 0, 10000);
  QPushButton* save_ = makeButton(tr("Save labels…"), "saveLabelImage");
  QLabel* note_ = makeParagraph({}, TextRole::Problem);
};

}  // namespace lbpw::ui
