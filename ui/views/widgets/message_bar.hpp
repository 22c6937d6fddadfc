#pragma once

#include "ui/views/widgets/widgets.hpp"

namespace lbpw::ui {

/// News that stays until it is dealt with, without stopping the work. It is hidden while there is none.
class MessageBar : public QFrame {
  Q_OBJECT

 public:
  enum class Tone { Note, Warning };

  MessageBar(const char* name, Tone tone);

  void say(const QString& text, const std::vector<Remedy>& remedies = {});
  void dismiss() { say({}); }
  QString text() const { return text_->text(); }

 private:
  QLabel* text_ = makeParagraph({});
  QHBoxLayout* remedies_ = row();
};

}  // namespace lbpw::ui
