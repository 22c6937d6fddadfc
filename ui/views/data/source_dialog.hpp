#pragma once

#include <QCheckBox>
#include <QDialog>
#include <QLineEdit>

#include "core/dataset/dataset.hpp"
#include "ui/controllers/job_slot.hpp"
#include "ui/views/widgets/widgets.hpp"

namespace lbpw::ui {

/// Every way of giving labels, with a running account of what would be found.
class SourceDialog : public QDialog {
 public:
  SourceDialog(const DataSource& start, JobQueue& jobs, QWidget* parent);

  DataSource source() const;

 private:
  enum class Browse { File, FolderOrFile };

  QWidget* withBrowsing(QLineEdit* line, Browse browse);
  void preview();

  DataSource start_;
  JobSlot listing_;
  QLineEdit* path_ = new QLineEdit;
  QLineEdit* pattern_ = new QLineEdit;
  QLineEdit* groups_ = new QLineEdit;
  QLineEdit* exclude_ = new QLineEdit;
  QLineEdit* test_ = new QLineEdit;
  QLineEdit* map_ = new QLineEdit;
  QCheckBox* frames_ = new QCheckBox(tr("Each folder inside a class folder holds the frames of one clip"));
  QCheckBox* masks_ = new QCheckBox(tr("Limit each sample to the mask that lies beside it"));
  QLabel* found_ = makeParagraph({});
  QPushButton* open_ = makeButton(tr("Open"), "open", ButtonRole::Primary);
};

}  // namespace lbpw::ui
