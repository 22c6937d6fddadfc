#pragma once

#include <gtest/gtest.h>

#include <QAbstractButton>
#include <QMessageBox>
#include <QTest>
#include <QTimer>
#include <deque>
#include <filesystem>
#include <functional>

// Uses widgets as a person does.
namespace lbpw::testing {

template <class Widget = QWidget>
Widget& childOf(const QWidget& parent, const char* name) {
  auto* child = parent.findChild<Widget*>(name);
  if (!child) throw std::logic_error(std::string("No widget is called ") + name);
  return *child;
}

inline void press(const QWidget& parent, const char* name) {
  for (QAbstractButton* button : parent.findChildren<QAbstractButton*>(name)) {
    if (button->isVisible()) return QTest::mouseClick(button, Qt::LeftButton, {}, {8, button->height() / 2});
  }
  throw std::logic_error(std::string("No button in sight is called ") + name);
}

inline bool eventually(const std::function<bool()>& condition) { return QTest::qWaitFor(condition, 60'000); }

/// Answers the file dialogs and message boxes that open while it lives, in order. Any other is cancelled and fails the
/// test.
class DialogAnswers {
 public:
  using Answer = std::variant<std::filesystem::path, QMessageBox::StandardButton>;

  DialogAnswers(std::initializer_list<Answer> answers);
  ~DialogAnswers();

  bool finished() const { return answers_.empty(); }
  /// Of the last message box.
  const QString& message() const { return message_; }

 private:
  void answer();

  std::deque<Answer> answers_;
  QString message_;
  QTimer timer_;
};

/// Returns whether the widget took them.
bool dropOn(QWidget& widget, const std::vector<std::filesystem::path>& paths, QPoint place = {60, 200});

}  // namespace lbpw::testing
