#pragma once

#include <QAction>
#include <QBoxLayout>
#include <QFrame>
#include <QLabel>
#include <QPushButton>
#include <QStackedWidget>
#include <QUndoStack>
#include <functional>
#include <initializer_list>

#include "ui/models/text.hpp"

// The small parts that every view is made of. The theme styles them by their "role" property. `name` is the object
// name, by which tests and tools find them.
namespace lbpw::ui {

constexpr int kGap = 10;  ///< Between cards, and inside them.

enum class TextRole { Body, Muted, Heading, Title, Problem };

/// Plain text, so that a user's `<b>` stays as typed.
QLabel* makeLabel(const QString& text, TextRole role = TextRole::Body, const char* name = "");
/// The same, wrapping and selectable.
QLabel* makeParagraph(const QString& text, TextRole role = TextRole::Body, const char* name = "");
/// One line that never widens its layout.
QLabel* makeElidedLabel(TextRole role = TextRole::Body, const char* name = "");

/// A label with nothing to say is hidden.
void showText(QLabel* label, const QString& text);

enum class ButtonRole { Ordinary, Primary, Quiet, Chip, Fold };

QPushButton* makeButton(const QString& text, const char* name, ButtonRole role = ButtonRole::Ordinary);
QPushButton* makeButton(const QString& text, const char* name, const std::function<void()>& act,
                        ButtonRole role = ButtonRole::Ordinary, const QString& tip = {});
/// A command for the Run menu. `keys` may be empty.
QAction* makeAction(QObject* parent, const QString& text, const char* name, const QString& keys, const QString& tip,
                    const std::function<void()>& act);
/// It has the action's name, triggers it, and is enabled with it.
QPushButton* buttonFor(QAction* action, ButtonRole role);
/// For buttons, menus and tabs, where `&` would mark a shortcut.
QString withoutMnemonics(QString text);

/// A widget or a layout in a row or a column, with its share of the spare room. Null is a stretch.
struct Placed {
  QObject* item;
  int stretch;

  Placed(QObject* widgetOrLayout, int share = 0) : item(widgetOrLayout), stretch(share) {}
};

void appendTo(QBoxLayout* box, std::initializer_list<Placed> items);
QHBoxLayout* row(std::initializer_list<Placed> items = {}, int spacing = kGap, QMargins margins = {});
QVBoxLayout* column(std::initializer_list<Placed> items = {}, int spacing = kGap, QMargins margins = {});
/// A `row` of controls that goes on in further lines where it is too narrow for them.
QHBoxLayout* wrappingRow(std::initializer_list<Placed> items = {}, int spacing = kGap);

/// Removes and deletes its widgets, even from within one of their signals.
void clearLayout(QLayout* layout);
QWidget* widgetOf(QLayout* layout);
/// Scrolls up and down only, and has no look of its own.
QWidget* scrolling(QLayout* layout);
/// Puts a column that scrolls into `page`, for a view with more than fits the screen.
QVBoxLayout* addSheet(QBoxLayout* page);
/// For a sheet, where a figure takes no more than it is given.
QWidget* atLeast(int height, QWidget* widget);
/// A part of a sheet.
QWidget* underHeading(const QString& heading, QWidget* content);
/// A hairline across a column.
QWidget* makeRule();

/// Something that the user can do about a message.
struct Remedy {
  QString label;
  std::function<void()> act;
};

/// Its content; or, while there is nothing to show, the next thing to do and perhaps a button that does it.
class Gate : public QStackedWidget {
 public:
  explicit Gate(QWidget* content);

  void open() { setCurrentIndex(1); }
  void say(const QString& text, Remedy remedy = {});

 private:
  QLabel* text_ = makeLabel({}, TextRole::Muted);
  QPushButton* button_ = makeButton({}, "remedy");
  Remedy remedy_;
};

/// Undo and Redo for `history`. While they are in sight, the Edit menu acts on it too.
QWidget* undoButtons(QUndoStack& history);

/// A titled sheet.
class Card : public QFrame {
 public:
  explicit Card(const QString& title, std::initializer_list<Placed> content = {},
                std::initializer_list<QWidget*> controls = {});

  void setTitle(const QString& title);
  /// At the right of the title, after those added before; in further lines where the card is narrow.
  void addControl(QWidget* control) { header_->insertWidget(++controls_, control); }
  QVBoxLayout* body() const { return body_; }

 protected:
  QHBoxLayout* header() const { return header_; }

 private:
  QLabel* title_ = makeElidedLabel(TextRole::Heading);
  QHBoxLayout* header_ = wrappingRow({{title_, 1}}, 4);
  int controls_ = 0;
  QVBoxLayout* body_ = column({header_}, 4, {kGap + 2, 6, kGap, kGap});
};

}  // namespace lbpw::ui
