#pragma once

#include <QComboBox>

#include "ui/views/structures/lab_view.hpp"
#include "ui/views/widgets/figure_board.hpp"

namespace lbpw::ui {

/// Every patch's structure, for each selector on show.
class AllPatchesView : public LabView {
 public:
  explicit AllPatchesView(Workbench& bench);

 private:
  void fillFrom(const StructureLab& lab) override;

  Awaited<std::vector<StructureSet>, std::vector<std::pair<Selector, std::uint64_t>>, int> sets_;
  FigureBoard* board_ = new FigureBoard("allPatches");
};

/// The latest run that has structures: each trial's, and how often each neighbour was picked.
class StabilityView : public GatedView {
 public:
  explicit StabilityView(Workbench& bench);

 private:
  void fill() override;

  Workbench& bench_;
  FigurePanel* panel_ = new FigurePanel("stability");
  FigurePanel* trials_ = new FigurePanel("trials");
  QLabel* run_ = makeElidedLabel();
  QComboBox* method_;
  QComboBox* patch_;
};

}  // namespace lbpw::ui
