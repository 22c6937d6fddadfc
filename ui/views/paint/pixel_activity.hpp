#pragma once

#include "ui/controllers/paint_session.hpp"
#include "ui/views/shell/activity.hpp"

namespace lbpw::ui {

/// What segmenting and inspecting have in common as jobs of the window.
class PixelActivity : public Activity {
 public:
  PixelActivity(Workbench& bench, TaskKind task) : session_(bench, task) {}

  bool recognises(const std::filesystem::path& path) const override;
  void open(const Paths& paths) override { session_.open(paths); }
  void abandon() override { session_.abandon(); }
  QString workName() const override { return session_.name(); }
  QUndoStack* history() override { return &session_.history(); }

 protected:
  QAction* makeAction(const QString& text, const char* name, const QString& tip, const std::function<void()>& act);
  /// Keeps exports from within `view` off the images and label files.
  QWidget* guarded(QWidget* view) const;

  // Each asks where to write, and works in the background. `view` is a guarded one.
  void saveModel(const PixelModel& model, QWidget* view);
  /// Every image's map, and a table of them all.
  void exportMaps(const PixelModel& model, QWidget* view);

  PaintSession session_;
};

}  // namespace lbpw::ui
