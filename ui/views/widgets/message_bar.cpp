#include "ui/views/widgets/message_bar.hpp"

#include <QVariant>

namespace lbpw::ui {

MessageBar::MessageBar(const char* name, Tone tone) {
  setObjectName(name);
  setProperty("role", tone == Tone::Note ? "note" : "warning");
  QPushButton* close = makeButton("×", "dismiss", ButtonRole::Quiet);
  close->setToolTip(tr("Dismiss"));
  connect(close, &QPushButton::clicked, this, &MessageBar::dismiss);
  QHBoxLayout* line = row();
  line->setContentsMargins(kGap + 2, 6, 6, 6);
  appendTo(line, {{text_, 1}, remedies_, close});
  setLayout(line);
  hide();
}

void MessageBar::say(const QString& text, const std::vector<Remedy>& remedies) {
  text_->setText(text);
  clearLayout(remedies_);
  for (const Remedy& remedy : remedies) {
    QPushButton* button = makeButton(remedy.label, "remedy");
    connect(button, &QPushButton::clicked, this, [this, act = remedy.act] {
      dismiss();
      QMetaObject::invokeMethod(this, act, Qt::QueuedConnection);
    });
    remedies_->addWidget(button);
  }
  setVisible(!text.isEmpty());
}

}  // namespace lbpw::ui
