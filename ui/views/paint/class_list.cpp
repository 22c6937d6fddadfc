#include "ui/views/paint/class_list.hpp"

#include <algorithm>

#include "ui/models/text.hpp"

namespace lbpw::ui {

ClassList::ClassList(PaintSession& session, PaintPage& page) : session_(session), page_(page) {
  list_->setObjectName("paintClasses");
  list_->setToolTip(tr("Keys 1 to 9 choose a class, and a double click renames it"));
  list_->setEditTriggers(QAbstractItemView::DoubleClicked | QAbstractItemView::EditKeyPressed);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list_->setProperty("role", "bare");
  list_->setIconSize({16, 16});
  list_->setSpacing(1);
  list_->setMinimumHeight(70);
  setLayout(column({widgetOf(row({makeLabel(tr("Classes"), TextRole::Heading), nullptr, add_, remove_})), list_}, 6));

  follow({&session.bench().workspace.painting});
  follow(&page, &PaintPage::labelChanged);
  connect(list_, &QListWidget::currentRowChanged, &page, &PaintPage::setLabel);
  connect(list_, &QListWidget::itemChanged, this, &ClassList::rename);
  connect(add_, &QPushButton::clicked, this, [this] {
    session_.edit(tr("Add a class"), [](Painting& painting, Experiment&) { painting.addClass(); });
    page_.setLabel(session_.painting().legend.size() - 1);
  });
  connect(remove_, &QPushButton::clicked, this, [this] {
    const int label = std::min(page_.label(), session_.painting().legend.size() - 1);
    session_.edit(tr("Remove a class"), [&](Painting& painting, Experiment&) { painting.removeClass(label); });
  });
}

void ClassList::rename(const QListWidgetItem* item) {
  const std::string name = item->text().simplified().toStdString();
  invalidate();
  if (name.empty() || std::ranges::count(session_.painting().legend.classes, name, &PixelClass::name) > 0) return;
  session_.edit(tr("Rename a class"),
                [&](Painting& painting, Experiment&) { painting.legend.classes.at(list_->row(item)).name = name; });
}

void ClassList::refresh() {
  const ClassLegend& legend = session_.painting().legend;
  const bool fixed = !session_.learns();
  const QSignalBlocker quiet(list_);
  while (list_->count() > legend.size()) delete list_->takeItem(list_->count() - 1);
  while (list_->count() < legend.size()) list_->addItem(QString());
  for (int label = 0; label < legend.size(); ++label) {
    QListWidgetItem* item = list_->item(label);
    item->setText(qt(legend.classes[label].name));
    item->setData(Qt::DecorationRole, QColor(legend.classes[label].colour));
    item->setFlags(item->flags().setFlag(Qt::ItemIsEditable, !fixed));
  }
  const int chosen = std::min(page_.label(), legend.size() - 1);
  list_->setCurrentRow(chosen);
  add_->setEnabled(!fixed && legend.size() < kMostPixelClasses);
  remove_->setEnabled(!fixed && legend.size() > 2 && !session_.isStoredClass(chosen));
}

}  // namespace lbpw::ui
