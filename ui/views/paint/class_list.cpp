#include "ui/views/paint/class_list.hpp"

#include <QListWidget>
#include <algorithm>

namespace lbpw::ui {

QWidget* makeClassList(PaintSession& session, PaintPage& page) {
  auto* list = new QListWidget;
  list->setObjectName("paintClasses");
  list->setToolTip(tr("Keys 1 to 9 choose a class, and a double click renames it"));
  list->setEditTriggers(QAbstractItemView::DoubleClicked | QAbstractItemView::EditKeyPressed);
  list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list->setProperty("role", "bare");
  list->setIconSize({16, 16});
  list->setSpacing(1);
  list->setMinimumHeight(70);
  const auto addClass = [&] {
    session.edit(tr("Add a class"), [](Painting& painting, Experiment&) { painting.addClass(); });
    page.setLabel(session.painting().legend.size() - 1);
  };
  const auto removeClass = [&] {
    const int label = std::min(page.label(), session.painting().legend.size() - 1);
    session.edit(tr("Remove a class"), [&](Painting& painting, Experiment&) { painting.removeClass(label); });
  };
  QPushButton* add = makeButton(tr("Add"), "addClass", addClass, ButtonRole::Quiet);
  QPushButton* remove = makeButton(tr("Remove"), "removeClass", removeClass, ButtonRole::Quiet);
  QWidget* head = widgetOf(row({makeLabel(tr("Classes"), TextRole::Heading), nullptr, add, remove}));
  auto* view = new LiveView(column({head, list}, 6));

  view->follow({&session.bench().workspace.painting});
  view->follow(&page, &PaintPage::labelChanged);
  QObject::connect(list, &QListWidget::currentRowChanged, &page, &PaintPage::setLabel);
  QObject::connect(list, &QListWidget::itemChanged, view, [=, &session](const QListWidgetItem* item) {
    const std::string name = item->text().simplified().toStdString();
    view->invalidate();
    if (name.empty() || std::ranges::count(session.painting().legend.classes, name, &PixelClass::name) > 0) return;
    session.edit(tr("Rename a class"),
                 [&](Painting& painting, Experiment&) { painting.legend.classes.at(list->row(item)).name = name; });
  });
  view->onRefresh([=, &session, &page] {
    const ClassLegend& legend = session.painting().legend;
    const bool fixed = !session.learns();
    const QSignalBlocker quiet(list);
    while (list->count() > legend.size()) delete list->takeItem(list->count() - 1);
    while (list->count() < legend.size()) list->addItem(QString());
    for (int label = 0; label < legend.size(); ++label) {
      QListWidgetItem* item = list->item(label);
      item->setText(qt(legend.classes[label].name));
      item->setData(Qt::DecorationRole, QColor(legend.classes[label].colour));
      item->setFlags(item->flags().setFlag(Qt::ItemIsEditable, !fixed));
    }
    const int chosen = std::min(page.label(), legend.size() - 1);
    list->setCurrentRow(chosen);
    add->setEnabled(!fixed && legend.size() < kMostPixelClasses);
    remove->setEnabled(!fixed && legend.size() > 2 && !session.isStoredClass(chosen));
  });
  return view;
}

}  // namespace lbpw::ui
