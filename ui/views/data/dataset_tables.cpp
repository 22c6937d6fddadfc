#include <QHeaderView>

#include "core/dataset/duplicates.hpp"
#include "ui/models/text_table_model.hpp"
#include "ui/views/data/data_page.hpp"
#include "ui/views/widgets/gallery.hpp"
#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {

namespace {

constexpr int kFindingsHeight = 190;

}  // namespace

DatasetView makeDuplicatesView(ThumbnailCache& thumbnails) {
  auto* card = new Card({});
  auto* sets = new TextTableModel({tr("Duplicates of"), tr("Classes"), tr("Samples")}, card);
  QTableView* table = makeFilledTable("duplicates", sets, {2});
  auto* gallery = new Gallery("duplicatesGallery", thumbnails);
  QWidget* findings = atLeast(kFindingsHeight, widgetOf(row({{table, 1}, {gallery, 1}})));
  card->body()->addWidget(findings);
  const auto list = [=](const Corpus& corpus, const std::shared_ptr<const Dataset>& dataset) {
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
    findings->setHidden(clusters.empty());
    card->setTitle(clusters.empty() ? tr("No sample is a duplicate of another")
                                    : tr("%1 of duplicates. Each stays on one side of the splits that are drawn")
                                          .arg(countText(clusters.size(), tr("set"), tr("sets"))));
  };
  return {card, list};
}

DatasetView makeSkippedView() {
  auto* card = new Card({});
  auto* files = new TextTableModel({tr("File"), tr("Why it was left out")}, card);
  QTableView* table = makeTable("skipped", files);
  table->horizontalHeader()->setDefaultSectionSize(240);
  table->horizontalHeader()->setStretchLastSection(true);
  QLabel* detail = makeParagraph({}, TextRole::Body, "skipReason");
  appendTo(card->body(), {atLeast(kFindingsHeight, table), detail});
  QObject::connect(
      table->selectionModel(), &QItemSelectionModel::currentRowChanged, detail, [=](const QModelIndex& at) {
        detail->setText(at.siblingAtColumn(0).data().toString() + '\n' + at.siblingAtColumn(1).data().toString());
      });
  const auto list = [=](const Corpus& corpus, const std::shared_ptr<const Dataset>& dataset) {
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
    table->setHidden(dataset->skipped.empty());
    card->setTitle(dataset->skipped.empty()
                       ? tr("Every file was read")
                       : countText(dataset->skipped.size(), tr("file is left out"), tr("files are left out")));
  };
  return {card, list};
}

QWidget* makeCorrectionsView(Workspace& workspace) {
  auto* card = new Card({});
  auto* rows = new TextTableModel({tr("Sample"), tr("Correction")}, card);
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
  card->body()->addWidget(atLeast(kFindingsHeight, table));
  for (QPushButton* button : {restore, restoreAll}) card->addControl(button);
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
    for (QWidget* part : std::initializer_list<QWidget*>{table, restore, restoreAll}) part->setHidden(all.empty());
    card->setTitle(all.empty() ? tr("No sample is excluded or relabelled")
                               : tr("%1, kept in the project. The files are untouched")
                                     .arg(countText(all.size(), tr("correction"), tr("corrections"))));
  };
  QObject::connect(&workspace.settings, &Part::changed, card, list);
  list();
  return card;
}

}  // namespace lbpw::ui
