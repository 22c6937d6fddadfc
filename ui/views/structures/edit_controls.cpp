// The widgets around the editor's grid.
#include <QMenu>
#include <algorithm>

#include "ui/models/text.hpp"
#include "ui/views/structures/edit_view.hpp"
#include "ui/views/structures/explorer_controls.hpp"

namespace lbpw::ui {

QWidget* EditView::makeBar() {
  auto* origins = new QMenu(this);
  for (const Selector selector : selectorsInOrder())
    origins->addAction(qt(infoOf(selector).title), this, [=, this] {
      startFrom({explorer().poolOf(selector), selector});
    });
  origins->addSeparator();
  origins->addAction(tr("The square 3×3"), this, [this] { startFrom({.given = squareRing()}); });
  origins->addAction(tr("An empty grid"), this, [this] { startFrom({}); });
  origins->addAction(tr("The empty wide pool"), this, [this] { startFrom({Pool::Wide}); });
  QPushButton* create = makeButton(tr("New from ▾"), "newStructure");
  create->setMenu(origins);

  chooser_->setPlaceholderText(tr("Your structures"));
  connect(chooser_, &QComboBox::activated, this, &EditView::choose);
  connect(delete_, &QPushButton::clicked, &bench().editor, &StructureEditor::remove);
  return widgetOf(wrappingRow({chooser_, create, delete_, undoButtons(bench().workspace.structureHistory), nullptr,
                               new PatchChooser(bench())}));
}

QWidget* EditView::makeSide() {
  refusal_->setObjectName("refusal");
  name_->setObjectName("structureName");
  note_->setObjectName("structureNote");
  name_->setPlaceholderText(tr("Name"));
  note_->setPlaceholderText(tr("Note"));
  name_->setMaxLength(60);
  criterion_->setToolTip(tr("What one pixel's code says about the class, or what a sample's whole histogram says"));
  evaluate_->setToolTip(tr("Trains and tests it on the same splits as the methods on the left"));
  const auto whenEdited = [this](QLineEdit* field, void (StructureEditor::*store)(const std::string&)) {
    field->setAccessibleName(field->placeholderText());
    connect(field, &QLineEdit::editingFinished, this, [=, this] {
      const bool changed = field->isModified() && bench().editor.currentIndex() >= 0;
      field->setModified(false);
      if (changed) (bench().editor.*store)(field->text().simplified().toStdString());
      invalidate();
    });
  };
  whenEdited(name_, &StructureEditor::rename);
  whenEdited(note_, &StructureEditor::setNote);
  connect(criterion_, &QComboBox::activated, this, &LiveView::invalidate);
  connect(spread_, &QPushButton::clicked, this, [this] { bench().editor.spread(explorer().structureIndex()); });
  connect(evaluate_, &QPushButton::clicked, this, &EditView::evaluate);

  auto* card = new Card(tr("About the class"));
  QVBoxLayout* lines = column({criterion_, readout_, refusal_, nullptr, name_, note_, spread_, evaluate_}, 5);
  card->body()->addLayout(lines, 1);
  appendTo(side_, {card, {picture_, 1}});
  return widgetOf(side_);
}

void EditView::resizeEvent(QResizeEvent* /*event*/) {
  constexpr int kSideWidth = 290;
  // On an upright page the grid gets the whole width.
  const bool upright = height() > 1.15 * width();
  cards_->setDirection(upright ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
  side_->setDirection(upright ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
  side_->parentWidget()->setMinimumWidth(kSideWidth);
  side_->parentWidget()->setMaximumWidth(upright ? QWIDGETSIZE_MAX : kSideWidth);
  side_->setStretch(0, upright ? 1 : 0);
}

void EditView::showControls(const EditedStructure* edited, bool severalPatches) {
  QStringList names;
  for (const EditedStructure& one : bench().workspace.edited()) names << qt(one.name);
  setItems(chooser_, names, edited ? bench().editor.currentIndex() : -1);
  chooser_->setEnabled(!names.isEmpty());
  spread_->setVisible(severalPatches);
  for (QWidget* control : std::initializer_list<QWidget*>{delete_, spread_, name_, note_})
    control->setEnabled(edited != nullptr);
  evaluate_->setEnabled(edited && std::ranges::none_of(edited->set.structures, &Structure::empty));
  // What is being typed is left alone.
  for (const auto& [field, text] : {std::pair(name_, edited ? edited->name : ""), {note_, edited ? edited->note : ""}})
    if (!field->isModified() && field->text() != qt(text)) field->setText(qt(text));
  note_->setToolTip(note_->text().isEmpty() ? QString() : plainTip(note_->text()));
  refusal_->setHidden(refusal_->text().isEmpty());
}

}  // namespace lbpw::ui
