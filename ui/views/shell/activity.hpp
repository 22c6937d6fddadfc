#pragma once

#include "ui/views/shell/file_commands.hpp"

namespace lbpw::ui {

/// What a task adds to the window: an offer on the start page, and the pages and settings that are shown while it is
/// in hand. Its data, runs and models are the workbench's.
struct Activity {
  struct Page {
    QString title;
    QWidget* view;
    QString tip;
    QString manual;  ///< Its topic in the manual, if that is not the activity's.
  };

  /// The window takes the widgets.
  struct Views {
    std::vector<Page> pages;
    QWidget* settings = nullptr;    ///< For the sidebar.
    std::vector<QAction*> actions;  ///< For the Run menu.
  };

  TaskKind task;
  QString title;    ///< "Segment images"
  QString summary;  ///< What it does and what it needs, in two sentences.
  /// Called once, when the task first comes up and is the workspace's. `owner` outlives the views.
  Views (*makeViews)(Workbench& bench, FileCommands& files, QObject* owner);
  QString manual = "window.md";  ///< Its topic in the manual.
};

Activity classifyActivity();
Activity segmentActivity();
Activity inspectActivity();
Activity regressActivity();

/// In the order of `TaskKind`.
inline std::vector<Activity> allActivities() {
  return {classifyActivity(), segmentActivity(), inspectActivity(), regressActivity()};
}

/// What the window shows until something is open: every task's offer, and earlier work.
QWidget* makeStartPage(FileCommands& files);

}  // namespace lbpw::ui
