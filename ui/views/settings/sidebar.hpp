#pragma once

#include <QComboBox>

#include "ui/controllers/workbench.hpp"
#include "ui/views/widgets/live_view.hpp"
#include "ui/views/widgets/widgets.hpp"

namespace lbpw::ui {

/// What is to be run, and the buttons that run it.
class Sidebar : public LiveView {
 public:
  /// The buttons trigger the actions, and are enabled with them.
  Sidebar(Workbench& bench, QAction* compare, QAction* findBest);

 private:
  void refresh() override;
  void applyPreset(int choice);

  Workbench& bench_;
  QLabel* name_ = makeElidedLabel(TextRole::Heading);
  QLabel* facts_ = makeElidedLabel(TextRole::Muted);
  QLabel* problem_ = makeParagraph({}, TextRole::Problem);
  QLabel* notes_ = makeParagraph({}, TextRole::Muted);
  QComboBox* preset_;
};

}  // namespace lbpw::ui
