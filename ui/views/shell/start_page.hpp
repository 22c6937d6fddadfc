#pragma once

#include "ui/views/shell/activity.hpp"

namespace lbpw::ui {

/// What the window shows until something is open: the product's jobs, and earlier work.
class StartPage : public QWidget {
 public:
  explicit StartPage(FileCommands& files);

 private:
  QWidget* makeOffer(const Activity& offer);
  QWidget* makeEarlierWork();
  void listRecent();

  FileCommands& files_;
  QVBoxLayout* recent_ = column();
};

}  // namespace lbpw::ui
