#pragma once

#include <QLineEdit>
#include <optional>

#include "ui/controllers/workbench.hpp"
#include "ui/models/text_table_model.hpp"
#include "ui/views/widgets/gallery.hpp"
#include "ui/views/widgets/widgets.hpp"

class QTableView;

namespace lbpw::ui {

/// The samples of the open dataset by class and by name, with the current one in detail. Samples are excluded here.
class SampleBrowser : public QWidget {
 public:
  explicit SampleBrowser(Workbench& bench);

  /// Keeps the chosen class and the search, if the dataset is the one before with other corrections.
  void list(std::shared_ptr<const Dataset> dataset, const DataSource& source);
  void markCurrentSample();

 private:
  QWidget* makeClassCard();
  QWidget* makeGalleryCard();
  void showMatches();
  void excludeChosen();

  Workbench& bench_;
  std::shared_ptr<const Dataset> dataset_;
  std::filesystem::path root_;
  std::optional<std::string> class_;  ///< None for all.
  TextTableModel classes_{{tr("Class"), "#"}};
  QTableView* classTable_;
  Gallery* gallery_;
  Card* galleryCard_ = new Card({});
  QLineEdit* search_ = new QLineEdit;
  QPushButton* exclude_ = makeButton(tr("Exclude"), "exclude");
};

}  // namespace lbpw::ui
