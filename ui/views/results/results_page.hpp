#pragma once

#include <QSplitter>
#include <QTableView>

#include "ui/controllers/workbench.hpp"
#include "ui/views/results/confusion_view.hpp"
#include "ui/views/widgets/caution_line.hpp"
#include "ui/views/widgets/figure_board.hpp"
#include "ui/views/widgets/gated_view.hpp"
#include "ui/views/widgets/tabbed_page.hpp"

namespace lbpw::ui {

/// Every run in a table, and the figures of the row that is chosen.
class ResultsPage : public GatedView {
  Q_OBJECT

 public:
  explicit ResultsPage(Workbench& bench);

  void showCell(int run, int method, int truth, int predicted);

 private:
  using FigureSource = std::vector<figures::Figure> (*)(const ExperimentResult& result, int method);

  struct Board {
    FigureBoard* board;
    FigureSource source;
    QString otherwise;
    Remedy remedy;
  };

  QWidget* makeTableCard();
  void addBoard(const QString& title, const char* name, FigureSource source, const QString& otherwise = {},
                Remedy remedy = {});
  void listRuns();
  void choose(int run, int method);
  void setChosen(const RunRow& chosen);
  void fill() override;
  void fitTable();
  void sweepChosen();
  void removeChosen();

  Workbench& bench_;
  RunTableModel runs_;
  SortedTableModel sorted_{runs_};
  RunRow chosen_;
  int newestRun_ = 0;
  QTableView* table_;
  QSplitter* split_ = new QSplitter(Qt::Vertical);
  bool splitByUser_ = false;
  bool tableFits_ = false;
  Card* tableCard_ = new Card({});
  CautionLine* warnings_ = new CautionLine;
  TabbedPage* views_ = new TabbedPage("resultTabs");
  ConfusionView* confusion_;
  std::vector<Board> boards_;
};

}  // namespace lbpw::ui
