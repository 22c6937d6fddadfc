#include "ui/views/data/duplicates_view.hpp"

#include "ui/models/text.hpp"
#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {

DuplicatesView::DuplicatesView(ThumbnailCache& thumbnails)
    : Card({}),
      table_(makeFilledTable("duplicates", &sets_, {2})),
      gallery_(new Gallery("duplicatesGallery", thumbnails)) {
  body()->addLayout(row({{table_, 1}, {gallery_, 1}}));
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& current) {
    if (current.isValid()) gallery_->samples().show(dataset_, clusters_[current.row()]);
  });
}

void DuplicatesView::list(std::shared_ptr<const Dataset> dataset, std::vector<std::vector<int>> clusters) {
  dataset_ = std::move(dataset);
  clusters_ = std::move(clusters);
  gallery_->samples().show(dataset_, {});
  sets_.show(clusters_.size(), [dataset = dataset_, clusters = clusters_](int row, int column) {
    const std::vector<int>& members = clusters[row];
    const std::filesystem::path& first = dataset->samples[members.front()].path;
    if (column == 0) return TableCell{shown(first.filename()), {}, shown(first)};
    if (column == 2) return TableCell{QString::number(members.size()), int(members.size())};
    QStringList classes;
    for (const int member : members) classes << qt(dataset->classes[dataset->samples[member].label]);
    classes.removeDuplicates();
    return TableCell{.text = classes.join(", "), .strong = classes.size() > 1};
  });
  table_->selectRow(0);
  setTitle(clusters_.empty() ? tr("No sample is a duplicate of another")
                             : tr("Each set stays on one side of the splits that are drawn"));
}

}  // namespace lbpw::ui
