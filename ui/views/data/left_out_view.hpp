#pragma once

#include "ui/models/text_table_model.hpp"
#include "ui/models/workspace.hpp"
#include "ui/views/widgets/widgets.hpp"

class QTableView;

namespace lbpw::ui {

/// The files that could not be used, each with its reason in full.
class SkippedView : public Card {
 public:
  SkippedView();
  void list(const std::shared_ptr<const Dataset>& dataset, const std::filesystem::path& root);

 private:
  TextTableModel files_{{tr("File"), tr("Why it was left out")}};
  QTableView* table_;
  QLabel* detail_ = makeParagraph({});
};

/// The samples that the user has excluded or relabelled, to be restored one by one or all at once.
class CorrectionsView : public Card {
 public:
  explicit CorrectionsView(Workspace& workspace);
  void list();

 private:
  void restore(const std::vector<std::string>& keys);

  Workspace& workspace_;
  std::vector<std::string> keys_;
  TextTableModel corrections_{{tr("Sample"), tr("Correction")}};
  QTableView* table_;
  QPushButton* restore_ = makeButton(tr("Restore"), "restore");
  QPushButton* restoreAll_ = makeButton(tr("Restore all"), "restoreAll");
};

}  // namespace lbpw::ui
