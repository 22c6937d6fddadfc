#pragma once

#include "ui/models/text_table_model.hpp"
#include "ui/models/workspace.hpp"

namespace lbpw::ui {

/// One method of one run.
struct RunRow {
  Run run;
  int method = 0;
};

/// A row for each method of each run, the newest run first.
class RunTableModel : public TextTableModel {
 public:
  /// They are of one task, whose metrics are among the columns.
  void setRuns(const std::vector<Run>& runs);
  const std::vector<RunRow>& rows() const { return rows_; }
  /// Whether no row has anything in it.
  bool isBlank(int column) const;

 private:
  std::vector<RunRow> rows_;
};

}  // namespace lbpw::ui
