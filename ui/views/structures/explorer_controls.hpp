#pragma once

#include <QComboBox>

#include "ui/controllers/sample_frame.hpp"
#include "ui/controllers/workbench.hpp"
#include "ui/views/widgets/figure_panel.hpp"
#include "ui/views/widgets/live_view.hpp"

// The controls of the structure explorer. Each view has its own, and all show the same state.
namespace lbpw::ui {

/// A switch for each selector.
class SelectorChips : public LiveView {
 public:
  explicit SelectorChips(StructureExplorer& explorer);

 private:
  void refresh() override;

  StructureExplorer& explorer_;
  std::map<Selector, QPushButton*> chips_;
};

/// The patch, by name. It is empty where there is only one structure.
class PatchChooser : public LiveView {
 public:
  explicit PatchChooser(Workbench& bench);

 private:
  void refresh() override;

  Workbench& bench_;
  QLabel* label_ = makeLabel(tr("Patch"), TextRole::Muted);
  QComboBox* patch_;
};

/// The patches drawn over the current sample, to click on.
class PatchPicker : public LiveView {
 public:
  explicit PatchPicker(Workbench& bench);

 private:
  void refresh() override;

  Workbench& bench_;
  SampleFrame frame_;
  FigurePanel* panel_ = new FigurePanel("patchPicker", tr("Patches"));
  QPushButton* divide_ = makeButton(tr("Divide into a pyramid"), "divide");
};

/// A box for `chooseStructure`; a choice refreshes `view`.
QComboBox* makeStructureChooser(LiveView* view);
/// Lists the known structures on show and the square 3×3 in `box`, and returns the chosen one.
ExploredStructure chooseStructure(QComboBox* box, StructureExplorer& explorer, const StructureLab& lab);

/// What `structures` were measured on. At least one is known.
QString measuredText(const std::vector<ExploredStructure>& structures);

/// The selectors at the left and the patch at the right.
QWidget* explorerBar(Workbench& bench);

}  // namespace lbpw::ui
