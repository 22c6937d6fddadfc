#pragma once

#include <QComboBox>

#include "core/analysis/code_view.hpp"
#include "ui/views/structures/lab_view.hpp"
#include "ui/views/widgets/figure_panel.hpp"

namespace lbpw::ui {

/// The code image and histogram of the current sample. Choosing a bin, or a pixel, lights up all pixels of its code.
class CodesView : public LabView {
 public:
  explicit CodesView(Workbench& bench);

 private:
  void fillFrom(const StructureLab& settingsLab) override;
  void light(const figures::Part& part);

  Awaited<CodeView, ExploredStructure::Key, int, int> codes_;
  Structure structure_;
  std::optional<std::uint32_t> lit_;
  QComboBox* chooser_;
  FigurePanel* image_ = new FigurePanel("codeImage");
  FigurePanel* histogram_ = new FigurePanel("codeHistogram", tr("Histogram: click a bin to light up its pixels"));
};

}  // namespace lbpw::ui
