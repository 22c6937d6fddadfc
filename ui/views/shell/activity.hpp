#pragma once

#include <QObject>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

class QAction;
class QUndoStack;
class QWidget;

namespace lbpw::ui {

/// One of the product's jobs, such as classifying or segmenting, as the window sees it: an offer on the start page, and
/// the pages and settings that are shown while the workspace's task is this one. `activities.cpp` lists them.
///
/// Its work begins with `Workbench::begin(task)`, is kept with `Workspace::setTaskWork`, and comes back from
/// `Workspace::taskWork` whenever `Workspace::replaced` is emitted: after `begin`, opening a project or a recovery.
class Activity : public QObject {
 public:
  using Paths = std::vector<std::filesystem::path>;

  struct Sample {
    QString label;
    const char* name;  ///< The object name of its button.
    std::function<void()> open;
  };

  struct Offer {
    std::string task;          ///< As in the project file and after `--task`.
    QString title;             ///< "Segment images"
    QString summary;           ///< What it does and what it needs, in two sentences.
    bool takesImages = false;  ///< Whether loose images can be opened as well as a folder.
    std::vector<Sample> samples;
  };

  struct Page {
    QString title;
    QWidget* view;
    QString tip;
  };

  /// The window takes the widgets. The actions, for the Run menu, stay the activity's.
  struct Views {
    std::vector<Page> pages;
    QWidget* settings = nullptr;  ///< For the sidebar.
    std::vector<QAction*> actions;
  };

  virtual Offer offer() = 0;
  /// Called once, when the task first comes up: that is during `Workspace::replaced`, too late for the views to hear
  /// it.
  virtual Views makeViews() = 0;

  /// Whether a folder or model that was dropped or named without a job is this one's. It runs on the GUI thread.
  virtual bool recognises(const std::filesystem::path& /*path*/) const { return false; }
  /// Starts new work; the old is safe by now. Read in a job, whose failure the window reports, and `begin` on success.
  virtual void open(const Paths& paths) = 0;
  /// Gives up on what `open` is reading, as something else is being opened.
  virtual void abandon() {}
  /// For the window's title and the project's first name.
  virtual QString workName() const = 0;

  /// What Undo and Redo act on.
  virtual QUndoStack* history() { return nullptr; }

  /// Work that no project keeps, such as a trained model, which closing the window would lose.
  virtual bool hasLooseWork() const { return false; }
  /// Calls `then` once that work is saved or given up.
  virtual void settleLooseWork(const std::function<void()>& then) { then(); }

  /// Brings a page to the front. The window sets it before `makeViews`.
  std::function<void(QWidget* view)> showPage;
};

}  // namespace lbpw::ui
