#pragma once

#include <QSplitter>

#include "ui/views/results/result_views.hpp"
#include "ui/views/widgets/caution_line.hpp"
#include "ui/views/widgets/tabbed_page.hpp"

namespace lbpw::ui {

/// Every run of a task in a table. Below it are the figures of the current row's run, or of all selected rows together.
class ResultsPage : public GatedView {
 public:
  ResultsPage(Workbench& bench, TaskKind task);

  /// Brings the overview of the latest run into sight, or the table of the latest study.
  void showSummary(bool ofStudy);
  void showCell(int run, int method, int truth, int predicted);

 private:
  void addViews();
  QWidget* makeTableCard();
  void listRuns();
  /// Invalid if there is no such row.
  QModelIndex indexOf(int run, int method) const;
  void readSelection();
  void setShown(const RunRow& shown);
  void fill() override;
  void fitTable();
  Remedy sweepRemedy();

  Workbench& bench_;
  TaskKind task_;
  RunTableModel runs_;
  SortedTableModel sorted_{runs_};
  RunRow current_;
  std::vector<RunRow> selected_;  ///< In the order in which they were selected.
  RunRow shown_;                  ///< `current_`, or its place among several `selected_`, combined as run 0.
  JobSlot combining_;
  int newestRun_ = 0;
  bool listing_ = false;
  QTableView* table_;
  RunMenu* menu_;
  QSplitter* split_ = new QSplitter(Qt::Vertical);
  bool splitByUser_ = false;
  bool tableFits_ = false;
  Card* tableCard_ = new Card({});
  QLabel* note_ = makeElidedLabel(TextRole::Muted);
  CautionLine* warnings_ = new CautionLine;
  TabbedPage* tabs_ = new TabbedPage("resultTabs");
  QWidget* overview_ = nullptr;  ///< These two take the whole page, without the table.
  QWidget* study_ = nullptr;
  ConfusionView* confusion_ = nullptr;  ///< These two are only for classifying.
  ResultView* map_ = nullptr;
  std::vector<ResultView*> views_;  ///< All but the map, which is always of `current_`.
};

}  // namespace lbpw::ui
