#pragma once

#include <QLineEdit>
#include <QListWidget>

#include "ui/controllers/paint_session.hpp"
#include "ui/views/shell/activity.hpp"
#include "ui/views/widgets/inputs.hpp"
#include "ui/views/widgets/live_view.hpp"

namespace lbpw::ui {

/// What both tasks on pixels have in the sidebar: the images, the method, the protocol, and buttons at its foot.
class PaintSidebar : public LiveView {
 public:
  /// `settings` lie under the images, and `main` is the first button. `noteOn` gives a few words about an image.
  /// The model can be used while `ready` holds. All is looked at again when `state` changes.
  struct Own {
    QWidget* settings;
    QAction* main;
    std::function<QString(int)> noteOn;
    std::function<bool()> ready;
    const Part* state;
  };

  PaintSidebar(PaintSession& session, FileCommands& files, Own own);

  /// `pages`, the results of the task's runs, this sidebar and its actions.
  Activity::Views viewsWith(std::vector<Activity::Page> pages);

 protected:
  void refresh() override;

 private:
  void makeActions(FileCommands& files);
  void showSize();
  void compareAll();
  void exportMaps();

  PaintSession& session_;
  Own own_;
  std::vector<QAction*> actions_;
  QLabel* name_ = makeElidedLabel(TextRole::Heading);
  QListWidget* images_ = new QListWidget;
  QComboBox* method_ = makeComboBox("pixelMethod", 10);
  QCheckBox* sections_ = makeCheckBox("asVolumes", tr("Sections of a volume"));
  QLabel* sizeTitle_ = makeLabel({});
  QLineEdit* pixelSize_ = nullptr;
  QWidget* learning_ = nullptr;  ///< What is hidden while a stored model is used.
  std::function<void(const QString&)> showNetwork_;
};

}  // namespace lbpw::ui
