#include "ui/views/widgets/widgets.hpp"

#include <QPainter>
#include <QScrollArea>
#include <QVariant>
#include <array>
#include <memory>

namespace lbpw::ui {
namespace {

/// Gives way to its neighbours, and ends in an ellipsis where it must.
class ElidedLabel : public QLabel {
 public:
  ElidedLabel() { setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred); }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter(this).drawText(rect(), int(alignment()), fontMetrics().elidedText(text(), Qt::ElideRight, width()));
  }
};

class UndoButtons : public QWidget {
 public:
  explicit UndoButtons(QUndoStack& history) : history_(history) {
    QPushButton* undo = makeButton(tr("Undo"), "undo", ButtonRole::Quiet);
    QPushButton* redo = makeButton(tr("Redo"), "redo", ButtonRole::Quiet);
    for (QPushButton* button : {undo, redo}) button->setEnabled(false);
    connect(undo, &QPushButton::clicked, &history, &QUndoStack::undo);
    connect(redo, &QPushButton::clicked, &history, &QUndoStack::redo);
    connect(&history, &QUndoStack::canUndoChanged, undo, &QWidget::setEnabled);
    connect(&history, &QUndoStack::canRedoChanged, redo, &QWidget::setEnabled);
    setLayout(row({undo, redo}, 0));
  }

 protected:
  void showEvent(QShowEvent* /*event*/) override { history_.setActive(true); }
  void hideEvent(QHideEvent* /*event*/) override { history_.setActive(false); }

 private:
  QUndoStack& history_;
};

QLabel* dressed(QLabel* label, const QString& text, TextRole role, const char* name) {
  constexpr std::array kNames{"body", "muted", "heading", "title", "problem"};
  label->setTextFormat(Qt::PlainText);
  label->setObjectName(name);
  label->setText(text);
  label->setProperty("role", kNames.at(std::size_t(role)));
  return label;
}

}  // namespace

QLabel* makeLabel(const QString& text, TextRole role, const char* name) {
  return dressed(new QLabel, text, role, name);
}

QLabel* makeParagraph(const QString& text, TextRole role, const char* name) {
  QLabel* label = makeLabel(text, role, name);
  label->setWordWrap(true);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label->setMinimumWidth(1);  // Else one long path would widen the window.
  return label;
}

QLabel* makeElidedLabel(TextRole role, const char* name) { return dressed(new ElidedLabel, {}, role, name); }

void showText(QLabel* label, const QString& text) {
  label->setText(text);
  label->setHidden(text.isEmpty());
}

QPushButton* makeButton(const QString& text, const char* name, ButtonRole role) {
  constexpr std::array kNames{"ordinary", "primary", "quiet", "chip", "fold"};
  auto* button = new QPushButton(text);
  button->setObjectName(name);
  button->setProperty("role", kNames.at(std::size_t(role)));
  button->setAutoDefault(false);
  button->setFocusPolicy(Qt::TabFocus);
  return button;
}

QPushButton* makeButton(const QString& text, const char* name, const std::function<void()>& act, ButtonRole role,
                        const QString& tip) {
  QPushButton* button = makeButton(text, name, role);
  button->setToolTip(tip);
  QObject::connect(button, &QPushButton::clicked, button, act);
  return button;
}

QAction* makeAction(QObject* parent, const QString& text, const char* name, const QString& keys, const QString& tip,
                    const std::function<void()>& act) {
  auto* action = new QAction(text, parent);
  action->setObjectName(name);
  action->setShortcut(keys);
  action->setToolTip(plainTip(keys.isEmpty() ? tip : QString("%1 (%2)").arg(tip, keys)));
  QObject::connect(action, &QAction::triggered, parent, act);
  return action;
}

QPushButton* buttonFor(QAction* action, ButtonRole role) {
  QPushButton* button = makeButton(action->text().remove('&'), qPrintable(action->objectName()), role);
  // Taking the focus completes a value that is still being typed.
  button->setFocusPolicy(Qt::StrongFocus);
  button->setToolTip(action->toolTip());
  button->setEnabled(action->isEnabled());
  QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
  QObject::connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
  return button;
}

QWidget* undoButtons(QUndoStack& history) { return new UndoButtons(history); }

QString withoutMnemonics(QString text) { return text.replace('&', "&&"); }

void clearLayout(QLayout* layout) {
  while (const std::unique_ptr<QLayoutItem> item{layout->takeAt(0)}) {
    item->widget()->hide();
    item->widget()->deleteLater();
  }
}

QWidget* widgetOf(QLayout* layout) {
  auto* widget = new QWidget;
  widget->setLayout(layout);
  return widget;
}

QWidget* scrolling(QLayout* layout) {
  QWidget* sheet = widgetOf(layout);
  sheet->setProperty("role", "sheet");
  auto* area = new QScrollArea;
  area->setWidget(sheet);
  area->setWidgetResizable(true);
  area->setFocusPolicy(Qt::NoFocus);
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  return area;
}

QVBoxLayout* addSheet(QBoxLayout* page) {
  QVBoxLayout* sheet = column();
  page->addWidget(scrolling(sheet), 1);
  return sheet;
}

QWidget* atLeast(int height, QWidget* widget) {
  widget->setMinimumHeight(height);
  return widget;
}

QWidget* underHeading(const QString& heading, QWidget* content) {
  return widgetOf(column({makeLabel(heading, TextRole::Heading), {content, 1}}, 6, {0, 6, 0, 0}));
}

QWidget* makeRule() {
  auto* rule = new QFrame;
  rule->setProperty("role", "rule");
  rule->setFixedHeight(1);
  return rule;
}

Gate::Gate(QWidget* content) {
  text_->setWordWrap(true);
  text_->setMinimumWidth(1);
  text_->setAlignment(Qt::AlignCenter);
  QVBoxLayout* empty = column({nullptr, text_, button_, nullptr}, kGap, {2 * kGap, 0, 2 * kGap, 0});
  empty->setAlignment(button_, Qt::AlignHCenter);
  addWidget(widgetOf(empty));
  addWidget(content);
  button_->hide();
  // A copy, since the remedy may well replace itself.
  connect(button_, &QPushButton::clicked, this, [this] { Remedy(remedy_).act(); });
}

void Gate::say(const QString& text, Remedy remedy) {
  text_->setText(text);
  remedy_ = std::move(remedy);
  button_->setText(remedy_.label);
  button_->setVisible(bool(remedy_.act));
  setCurrentIndex(0);
}

Card::Card(const QString& title, std::initializer_list<Placed> content, std::initializer_list<QWidget*> controls) {
  setProperty("role", "card");
  setTitle(title);
  title_->setMinimumHeight(24);
  for (QWidget* control : controls) addControl(control);
  appendTo(body_, content);
  setLayout(body_);
}

void Card::setTitle(const QString& title) {
  title_->setText(title);
  title_->setToolTip(title.isEmpty() ? title : plainTip(title));
}

}  // namespace lbpw::ui
