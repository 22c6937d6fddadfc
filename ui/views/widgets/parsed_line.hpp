#pragma once

#include <QLineEdit>

#include "core/base/error.hpp"
#include "ui/views/widgets/widgets.hpp"

namespace lbpw::ui {

/// A line for text such as "0.5 µm". `apply` takes what was typed; if it throws, `problem` shows the cause.
inline QLineEdit* makeParsedLine(const char* name, QLabel* problem, std::function<void(const std::string&)> apply) {
  auto* line = new QLineEdit;
  line->setObjectName(name);
  line->setFixedWidth(130);
  problem->hide();
  QObject::connect(line, &QLineEdit::editingFinished, problem, [=, apply = std::move(apply)] {
    if (!line->isModified()) return;
    try {
      apply(line->text().trimmed().toStdString());
      line->setModified(false);
      showText(problem, {});
    } catch (const Error& cause) {
      showText(problem, cause.what());
    }
  });
  return line;
}

/// Leaves alone what the user is typing, or has yet to correct.
inline void showParsed(QLineEdit* line, const std::string& text) {
  if (!line->isModified()) line->setText(QString::fromStdString(text));
}

}  // namespace lbpw::ui
