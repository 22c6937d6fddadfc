#pragma once

#include "ui/views/shell/activities.hpp"

namespace lbpw::ui {

/// What the window shows until something is open: the product's jobs, and earlier work.
class StartPage : public QWidget {
  Q_OBJECT

 public:
  StartPage(FileCommands& files, const Activities& activities);

 private:
  QWidget* makeOffer(Activity& activity);
  QWidget* makeEarlierWork();
  void listRecent();

  FileCommands& files_;
  QVBoxLayout* recent_ = column();
};

}  // namespace lbpw::ui
