#pragma once

#include "ui/views/shell/file_commands.hpp"

namespace lbpw::ui {

/// What the window shows until something is open: the ways to begin.
class StartPage : public QWidget {
  Q_OBJECT

 public:
  explicit StartPage(FileCommands& files);

 private:
  QWidget* makeOwnData();
  QWidget* makeSamples();
  void listRecent();

  FileCommands& files_;
  Card* recentCard_ = new Card(tr("Recent"));
  QVBoxLayout* recent_ = column();
};

}  // namespace lbpw::ui
