#pragma once

#include "core/analysis/class_codes.hpp"
#include "ui/views/structures/lab_view.hpp"
#include "ui/views/widgets/figure_board.hpp"
#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {

/// The codes that speak for a class against the rest, or for each of two classes against the other.
class ClassCodesView : public LabView {
 public:
  explicit ClassCodesView(Workbench& bench);

 private:
  void fillFrom(const StructureLab& settingsLab) override;

  Awaited<std::vector<figures::Figure>, ExploredStructure::Key, ClassCodeOptions> figures_;
  QComboBox* chooser_;
  QComboBox* class_ = makeComboBox("codeClass", 12);
  QComboBox* against_ = makeComboBox("codeAgainst", 14);
  FigureBoard* board_ = new FigureBoard("classCodes");
};

}  // namespace lbpw::ui
