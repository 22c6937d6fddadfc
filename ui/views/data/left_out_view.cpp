#include "ui/views/data/left_out_view.hpp"

#include <QHeaderView>

#include "ui/models/text.hpp"
#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {

SkippedView::SkippedView() : Card({}), table_(makeTable("skipped", &files_)) {
  table_->horizontalHeader()->setDefaultSectionSize(240);
  table_->horizontalHeader()->setStretchLastSection(true);
  detail_->setObjectName("skipReason");
  appendTo(body(), {{table_, 1}, detail_});
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& current) {
    detail_->setText(current.siblingAtColumn(0).data().toString() + '\n' +
                     current.siblingAtColumn(1).data().toString());
  });
}

void SkippedView::list(const std::shared_ptr<const Dataset>& dataset, const std::filesystem::path& root) {
  files_.show(dataset->skipped.size(), [dataset, prefix = shown(root) + '/'](int row, int column) {
    const SkippedFile& file = dataset->skipped[row];
    return column == 0 ? TableCell{shown(file.path).remove(prefix), {}, shown(file.path)}
                       : TableCell{qt(file.reason).remove(prefix)};
  });
  // Fitting rows to their text means laying out every one of them.
  constexpr std::size_t kMostWrapped = 100;
  const bool wrapped = dataset->skipped.size() <= kMostWrapped;
  table_->setWordWrap(wrapped);
  table_->verticalHeader()->setSectionResizeMode(wrapped ? QHeaderView::ResizeToContents : QHeaderView::Fixed);
  detail_->setVisible(!dataset->skipped.empty());
  table_->selectRow(0);
  setTitle(dataset->skipped.empty() ? tr("Every file was read") : tr("These files are left out"));
}

CorrectionsView::CorrectionsView(Workspace& workspace)
    : Card({}), workspace_(workspace), table_(makeFilledTable("corrections", &corrections_)) {
  table_->setSelectionMode(QAbstractItemView::ExtendedSelection);
  body()->addWidget(table_);
  addControl(restore_);
  addControl(restoreAll_);
  connect(restoreAll_, &QPushButton::clicked, this, [this] { restore(keys_); });
  connect(restore_, &QPushButton::clicked, this, [this] {
    std::vector<std::string> chosen;
    for (const QModelIndex& row : table_->selectionModel()->selectedRows()) chosen.push_back(keys_[row.row()]);
    restore(chosen);
  });
}

void CorrectionsView::list() {
  const auto& all = workspace_.settings().data.corrections;
  keys_.clear();
  for (const auto& [key, label] : all) keys_.push_back(key);
  corrections_.show(all.size(), [all, keys = keys_](int row, int column) {
    const std::string& label = all.at(keys[row]);
    return TableCell{column == 0     ? qt(keys[row])
                     : label.empty() ? tr("Excluded")
                                     : tr("Relabelled as %1").arg(qt(label))};
  });
  table_->selectRow(0);
  restore_->setEnabled(!all.empty());
  restoreAll_->setEnabled(!all.empty());
  setTitle(all.empty() ? tr("No sample is excluded or relabelled")
                       : tr("The project keeps these; the files are untouched"));
}

void CorrectionsView::restore(const std::vector<std::string>& keys) {
  workspace_.correct(tr("restoring samples"), [&](Corrections& all) {
    for (const std::string& key : keys) all.erase(key);
  });
}

}  // namespace lbpw::ui
