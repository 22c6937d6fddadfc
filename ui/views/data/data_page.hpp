#pragma once

#include "ui/controllers/workbench.hpp"
#include "ui/models/text_table_model.hpp"
#include "ui/views/widgets/caution_line.hpp"
#include "ui/views/widgets/figure_panel.hpp"
#include "ui/views/widgets/gallery.hpp"
#include "ui/views/widgets/gated_view.hpp"
#include "ui/views/widgets/tabbed_page.hpp"

class QTableView;

namespace lbpw::ui {

/// The open dataset: its classes, its samples, and the files that were left out.
class DataPage : public GatedView {
  Q_OBJECT

 public:
  explicit DataPage(Workbench& bench);

 signals:
  void labelOptionsWanted();

 private:
  void fill() override;
  void list(const Corpus& corpus);
  QWidget* makeBrowser();
  /// −1 for all of them.
  void showClass(int label);
  void markCurrentSample();

  Workbench& bench_;
  bool listed_ = false;
  std::shared_ptr<const Dataset> dataset_;
  TextTableModel classes_{{tr("Class"), "#"}};
  TextTableModel skipped_{{tr("File"), tr("Why it was left out")}};
  TabbedPage* tabs_ = new TabbedPage("dataTabs");
  QTableView* classTable_;
  Gallery* gallery_;
  Card* galleryCard_ = new Card({});
  FigurePanel* sizes_ = new FigurePanel("classSizes");
  Card* skippedCard_ = new Card({});
  CautionLine* warnings_ = new CautionLine;
};

}  // namespace lbpw::ui
