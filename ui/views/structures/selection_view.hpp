#pragma once

#include <QSlider>

#include "ui/views/structures/lab_view.hpp"
#include "ui/views/widgets/figure_panel.hpp"

namespace lbpw::ui {

/// The selectors' structures side by side, and how they came about, step by step.
class SelectionView : public LabView {
 public:
  explicit SelectionView(Workbench& bench);

 private:
  void fillFrom(const StructureLab& lab) override;
  void noteInformation(std::vector<ExploredStructure>& structures);

  Awaited<std::vector<MeasuredInformation>, std::vector<ExploredStructure::Key>> measured_;
  Awaited<std::vector<double>, std::vector<ExploredStructure::Key>> bySamples_;
  std::optional<int> step_;  ///< Absent for the finished structures.
  FigurePanel* panel_ = new FigurePanel("structures");
  QSlider* slider_;
  QWidget* picker_;
  QLabel* stepName_ = makeLabel({});
};

}  // namespace lbpw::ui
