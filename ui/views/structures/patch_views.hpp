#pragma once

#include <QComboBox>

#include "ui/views/structures/lab_view.hpp"
#include "ui/views/widgets/figure_board.hpp"

namespace lbpw::ui {

/// Every patch's structure, for each selector on show.
class AllPatchesView : public LabView {
  Q_OBJECT

 public:
  explicit AllPatchesView(Workbench& bench);

 private:
  void fillFrom(const StructureLab& lab) override;

  Awaited<std::vector<StructureSet>, int, int, std::vector<Selector>> sets_;
  FigureBoard* board_ = new FigureBoard("allPatches");
};

/// How often each neighbour was picked in the trials of the latest run that learned structures.
class StabilityView : public GatedView {
  Q_OBJECT

 public:
  explicit StabilityView(Workbench& bench);

 private:
  void fill() override;

  Workbench& bench_;
  FigurePanel* panel_ = new FigurePanel("stability");
  QComboBox* patch_;
};

}  // namespace lbpw::ui
