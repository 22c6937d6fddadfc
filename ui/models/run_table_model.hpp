#pragma once

#include "ui/models/text_table_model.hpp"
#include "ui/models/workspace.hpp"

namespace lbpw::ui {

/// One method of one run.
struct RunRow {
  Run run;
  int method = 0;
};

/// The most accurate method; of equals, the first.
int bestMethod(const ExperimentResult& result);
/// The two most accurate methods, or the only one, in the order of the run.
std::vector<int> leadingMethods(const ExperimentResult& result);
/// How those two compare, in plain words; or how the only one did.
QString verdictOf(const ExperimentResult& result);

/// A row for each method of each run, the newest run first.
class RunTableModel : public TextTableModel {
  Q_OBJECT

 public:
  enum Column {
    Number,
    RunName,
    Name,
    Accuracy,
    Deviation,
    Range,
    AgainstBest,
    Balanced,
    MacroF1,
    Kappa,
    TopRanks,
    Published,
    Training,
    Testing,
    Settings
  };

  explicit RunTableModel(QObject* parent = nullptr);

  void setRuns(const std::vector<Run>& runs);
  const std::vector<RunRow>& rows() const { return rows_; }
  /// Whether no row has anything in it.
  bool isBlank(Column column) const;

 private:
  TableCell cell(int row, int column) const;

  std::vector<RunRow> rows_;
  std::map<int, double> published_;  ///< By row.
};

}  // namespace lbpw::ui
