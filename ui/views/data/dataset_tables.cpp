#include <QHeaderView>

#include "core/dataset/duplicates.hpp"
#include "ui/models/text_table_model.hpp"
#include "ui/views/data/data_page.hpp"
#include "ui/views/widgets/gallery.hpp"
#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {

DatasetLister addDuplicatesView(TabbedPage* tabs, ThumbnailCache& thumbnails) {
  auto* sets = new TextTableModel({tr("Duplicates of"), tr("Classes"), tr("Samples")}, tabs);
  QTableView* table = makeFilledTable("duplicates", sets, {2});
  auto* gallery = new Gallery("duplicatesGallery", thumbnails);
  auto* card = new Card({}, {row({{table, 1}, {gallery, 1}})});
  tabs->addView({}, card);
  return [=](const Corpus& corpus, const std::shared_ptr<const Dataset>& dataset) {
    const std::vector<std::vector<int>> clusters = duplicateClusters(corpus);
    gallery->samples().show(dataset, {});
    table->selectionModel()->disconnect(gallery);
    QObject::connect(table->selectionModel(), &QItemSelectionModel::currentRowChanged, gallery,
                     [=](const QModelIndex& current) {
                       if (current.isValid()) gallery->samples().show(dataset, clusters[current.row()]);
                     });
    sets->show(clusters.size(), [=](int row, int column) {
      const std::vector<int>& members = clusters[row];
      if (column == 0) return fileCell(dataset->samples[members.front()].path);
      if (column == 2) return TableCell{QString::number(members.size()), int(members.size())};
      QStringList classes;
      for (const int member : members) classes << qt(dataset->classes[dataset->samples[member].label]);
      classes.removeDuplicates();
      return TableCell{.text = classes.join(", "), .strong = classes.size() > 1};
    });
    table->selectRow(0);
    tabs->setTitle(card, tr("Duplicates (%1)").arg(clusters.size()));
    card->setTitle(clusters.empty() ? tr("No sample is a duplicate of another")
                                    : tr("Each set stays on one side of the splits that are drawn"));
  };
}

DatasetLister addSkippedView(TabbedPage* tabs) {
  auto* files = new TextTableModel({tr("File"), tr("Why it was left out")}, tabs);
  QTableView* table = makeTable("skipped", files);
  table->horizontalHeader()->setDefaultSectionSize(240);
  table->horizontalHeader()->setStretchLastSection(true);
  QLabel* detail = makeParagraph({}, TextRole::Body, "skipReason");
  auto* card = new Card({}, {{table, 1}, detail});
  tabs->addView({}, card);
  QObject::connect(
      table->selectionModel(), &QItemSelectionModel::currentRowChanged, detail, [=](const QModelIndex& at) {
        detail->setText(at.siblingAtColumn(0).data().toString() + '\n' + at.siblingAtColumn(1).data().toString());
      });
  return [=](const Corpus& corpus, const std::shared_ptr<const Dataset>& dataset) {
    files->show(dataset->skipped.size(), [dataset, prefix = shown(corpus.source().path) + '/'](int row, int column) {
      const SkippedFile& file = dataset->skipped[row];
      return column == 0 ? TableCell{shown(file.path).remove(prefix), {}, shown(file.path)}
                         : TableCell{qt(file.reason).remove(prefix)};
    });
    // Fitting rows to their text means laying out every one of them.
    constexpr std::size_t kMostWrapped = 100;
    const bool wrapped = dataset->skipped.size() <= kMostWrapped;
    table->setWordWrap(wrapped);
    table->verticalHeader()->setSectionResizeMode(wrapped ? QHeaderView::ResizeToContents : QHeaderView::Fixed);
    detail->setVisible(!dataset->skipped.empty());
    table->selectRow(0);
    tabs->setTitle(card, tr("Skipped (%1)").arg(dataset->skipped.size()));
    card->setTitle(dataset->skipped.empty() ? tr("Every file was read") : tr("These files are left out"));
  };
}

void addCorrectionsView(TabbedPage* tabs, Workspace& workspace) {
  auto* rows = new TextTableModel({tr("Sample"), tr("Correction")}, tabs);
  QTableView* table = makeFilledTable("corrections", rows);
  table->setSelectionMode(QAbstractItemView::ExtendedSelection);
  QPushButton* restore = makeButton(tr("Restore"), "restore", [table, &workspace] {
    workspace.correct(tr("restoring samples"),
                      [table, before = workspace.settings().data.corrections](Corrections& all) {
                        for (const QModelIndex& row : table->selectionModel()->selectedRows())
                          all.erase(std::next(before.begin(), row.row())->first);
                      });
  });
  QPushButton* restoreAll = makeButton(tr("Restore all"), "restoreAll", [&workspace] {
    workspace.correct(tr("restoring samples"), [](Corrections& all) { all.clear(); });
  });
  auto* card = new Card({}, {table}, {restore, restoreAll});
  tabs->addView({}, card);
  const auto list = [=, &workspace] {
    const Corrections& all = workspace.settings().data.corrections;
    rows->show(all.size(),
               [listed = std::vector<Corrections::value_type>(all.begin(), all.end())](int row, int column) {
                 const auto& [sample, label] = listed[row];
                 return TableCell{column == 0     ? qt(sample)
                                  : label.empty() ? tr("Excluded")
                                                  : tr("Relabelled as %1").arg(qt(label))};
               });
    table->selectRow(0);
    for (QPushButton* button : {restore, restoreAll}) button->setEnabled(!all.empty());
    tabs->setTitle(card, tr("Corrected (%1)").arg(all.size()));
    card->setTitle(all.empty() ? tr("No sample is excluded or relabelled")
                               : tr("The project keeps these; the files are untouched"));
  };
  QObject::connect(&workspace.settings, &Part::changed, card, list);
}

}  // namespace lbpw::ui
