#pragma once

#include <QListWidget>

#include "ui/views/paint/paint_page.hpp"

namespace lbpw::ui {

/// The painting's classes: the chosen one is what `page` paints, and a double click renames it.
class ClassList : public LiveView {
 public:
  ClassList(PaintSession& session, PaintPage& page);

 protected:
  void refresh() override;

 private:
  void rename(const QListWidgetItem* item);

  PaintSession& session_;
  PaintPage& page_;
  QListWidget* list_ = new QListWidget;
  QPushButton* add_ = makeButton(tr("Add"), "addClass", ButtonRole::Quiet);
  QPushButton* remove_ = makeButton(tr("Remove"), "removeClass", ButtonRole::Quiet);
};

}  // namespace lbpw::ui
