#pragma once

#include "ui/views/shell/file_commands.hpp"
#include "ui/views/widgets/caution_line.hpp"
#include "ui/views/widgets/figure_panel.hpp"
#include "ui/views/widgets/gated_view.hpp"
#include "ui/views/widgets/tabbed_page.hpp"

namespace lbpw::ui {

class DuplicatesView;
class CorrectionsView;
class SampleBrowser;
class SkippedView;

/// The open dataset: its classes, its samples and their duplicates, and what was left out.
class DataPage : public GatedView {
 public:
  DataPage(Workbench& bench, FileCommands& files);

 private:
  void fill() override;
  void list(const std::shared_ptr<const Corpus>& corpus);

  Workbench& bench_;
  bool listed_ = false;
  std::optional<Corrections> correctionsListed_;
  TabbedPage* tabs_ = new TabbedPage("dataTabs");
  SampleBrowser* browser_;
  FigurePanel* sizes_ = new FigurePanel("classSizes");
  DuplicatesView* duplicates_;
  CorrectionsView* corrections_;
  SkippedView* skipped_;
  CautionLine* warnings_ = new CautionLine;
};

}  // namespace lbpw::ui
