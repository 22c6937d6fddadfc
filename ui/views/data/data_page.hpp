#pragma once

#include "ui/controllers/workbench.hpp"
#include "ui/views/widgets/caution_line.hpp"
#include "ui/views/widgets/figure_panel.hpp"
#include "ui/views/widgets/gated_view.hpp"
#include "ui/views/widgets/tabbed_page.hpp"

namespace lbpw::ui {

class DuplicatesView;
class CorrectionsView;
class SampleBrowser;
class SkippedView;

/// The open dataset: its classes, its samples and their copies, and what was left out.
class DataPage : public GatedView {
  Q_OBJECT

 public:
  explicit DataPage(Workbench& bench);

 signals:
  void labelOptionsWanted();

 private:
  void fill() override;
  void list(const Corpus& corpus);
  void explainMissingDataset();

  Workbench& bench_;
  bool listed_ = false;
  std::optional<std::map<std::string, std::string>> correctionsListed_;
  TabbedPage* tabs_ = new TabbedPage("dataTabs");
  SampleBrowser* browser_;
  FigurePanel* sizes_ = new FigurePanel("classSizes");
  DuplicatesView* copies_;
  CorrectionsView* corrections_;
  SkippedView* skipped_;
  CautionLine* warnings_ = new CautionLine;
};

}  // namespace lbpw::ui
