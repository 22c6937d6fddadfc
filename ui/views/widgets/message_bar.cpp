#include "ui/views/widgets/message_bar.hpp"

#include <QVariant>

namespace lbpw::ui {

MessageBar::MessageBar(const char* name, Tone tone) {
  setObjectName(name);
  setProperty("role", tone == Tone::Note ? "note" : "warning");
  QPushButton* close = makeButton(
      "×", "dismiss", [this] { dismiss(); }, ButtonRole::Quiet, tr("Dismiss"));
  setLayout(row({{text_, 1}, remedies_, close}, kGap, {kGap + 2, 6, 6, 6}));
  hide();
}

void MessageBar::say(const QString& text, const std::vector<Remedy>& remedies) {
  text_->setText(text);
  clearLayout(remedies_);
  for (const Remedy& remedy : remedies) {
    remedies_->addWidget(makeButton(remedy.label, "remedy", [this, act = remedy.act] {
      dismiss();
      QMetaObject::invokeMethod(this, act, Qt::QueuedConnection);
    }));
  }
  setVisible(!text.isEmpty());
}

}  // namespace lbpw::ui
