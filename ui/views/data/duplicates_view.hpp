#pragma once

#include "ui/controllers/thumbnail_cache.hpp"
#include "ui/models/text_table_model.hpp"
#include "ui/views/widgets/gallery.hpp"
#include "ui/views/widgets/widgets.hpp"

class QTableView;

namespace lbpw::ui {

/// The samples that are duplicates of each other, one set at a time.
class DuplicatesView : public Card {
 public:
  explicit DuplicatesView(ThumbnailCache& thumbnails);
  void list(std::shared_ptr<const Dataset> dataset, std::vector<std::vector<int>> clusters);

 private:
  std::shared_ptr<const Dataset> dataset_;
  std::vector<std::vector<int>> clusters_;
  TextTableModel sets_{{tr("Duplicates of"), tr("Classes"), tr("Samples")}};
  QTableView* table_;
  Gallery* gallery_;
};

}  // namespace lbpw::ui
