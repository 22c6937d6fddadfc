#pragma once

#include <QListWidget>

#include "ui/controllers/paint_session.hpp"
#include "ui/views/widgets/inputs.hpp"
#include "ui/views/widgets/live_view.hpp"
#include "ui/views/widgets/widgets.hpp"

namespace lbpw::ui {

/// What both jobs on pixels have in the sidebar: the images, the method, and buttons at its foot.
class PaintSidebar : public LiveView {
 public:
  /// `settings` lie under the images. `noteOn` gives a few words about an image.
  PaintSidebar(PaintSession& session, QWidget* settings, const std::vector<QAction*>& actions,
               std::function<QString(int)> noteOn);

 protected:
  void refresh() override;

 private:
  PaintSession& session_;
  std::function<QString(int)> noteOn_;
  QLabel* name_ = makeElidedLabel(TextRole::Heading);
  QListWidget* images_ = new QListWidget;
  QComboBox* method_ = makeComboBox("pixelMethod", 10);
};

}  // namespace lbpw::ui
