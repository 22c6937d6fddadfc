#pragma once

#include <QComboBox>

#include "ui/controllers/workbench.hpp"
#include "ui/models/run_table_model.hpp"
#include "ui/views/widgets/figure_board.hpp"
#include "ui/views/widgets/live_view.hpp"

namespace lbpw::ui {

/// A tab of the Results page. It shows one method of a run, or of the rows that are selected together.
class ResultView : public LiveView {
 public:
  virtual void setChosen(const RunRow& chosen);

 protected:
  const RunRow& chosen() const { return chosen_; }
  virtual void showResult(const ExperimentResult& result) = 0;

 private:
  void refresh() final;

  RunRow chosen_;
};

class ResultBoard : public ResultView {
 public:
  using FigureSource = std::vector<figures::Figure> (*)(const ExperimentResult& result, int method);

  /// Without figures it says `otherwise`, and offers what `remedy` returns then.
  ResultBoard(const char* name, FigureSource source, QString otherwise = {}, std::function<Remedy()> remedy = {});

 private:
  void showResult(const ExperimentResult& result) override;

  FigureBoard* board_;
  FigureSource source_;
  QString otherwise_;
  std::function<Remedy()> remedy_;
};

/// ROC and precision–recall curves, of the whole or of one class.
class CurvesView : public ResultView {
 public:
  CurvesView();

 private:
  void showResult(const ExperimentResult& result) override;

  QComboBox* class_;
  FigureBoard* board_ = new FigureBoard("curves");
};

/// The test of every pair of methods.
class TestsView : public ResultView {
 public:
  TestsView();

 private:
  void showResult(const ExperimentResult& result) override;

  TextTableModel pairs_;
  QTableView* table_;
  QLabel* basis_ = makeParagraph({}, TextRole::Muted);
};

}  // namespace lbpw::ui
