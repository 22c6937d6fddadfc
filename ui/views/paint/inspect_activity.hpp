#pragma once

#include "ui/controllers/inspect_keeper.hpp"
#include "ui/views/paint/pixel_activity.hpp"

namespace lbpw::ui {

class ThumbnailCache;

class InspectActivity : public PixelActivity {
 public:
  explicit InspectActivity(Workbench& bench);

  Offer offer() override;
  Views makeViews() override;

 private:
  QWidget* makeSettings();
  std::vector<QAction*> makeActions(QWidget* view);
  QString noteOn(int image) const;

  ThumbnailCache& thumbnails_;
  InspectKeeper keeper_{session_};
};

}  // namespace lbpw::ui
