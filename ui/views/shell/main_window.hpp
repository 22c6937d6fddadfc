#pragma once

#include <QMainWindow>

#include "ui/views/export/export_page.hpp"
#include "ui/views/shell/activity.hpp"
#include "ui/views/widgets/tabbed_page.hpp"

namespace lbpw::ui {

/// The frame around the start page or the pages of the task in hand: menus, the sidebar, messages and running work.
class MainWindow : public QMainWindow {
 public:
  explicit MainWindow(Workbench& bench);
  ~MainWindow() override;

  /// A dataset, a project or a model.
  void open(const std::filesystem::path& path) { files_.open({path}); }
  /// The pages of the task in hand; null on the start page.
  TabbedPage* pages() const { return shown_ ? shown_->pages : nullptr; }

 protected:
  bool event(QEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  struct Mount {
    TabbedPage* pages = nullptr;
    Activity::Views views;
    ExportPage* exports = nullptr;
  };

  void addFileMenu();
  void addEditMenu();
  void addRunMenu();
  void addViewMenu();
  void addHelpMenu();
  void layOut();
  void fitScreen();
  void listRecent(QMenu* menu);
  const Mount& mount(TaskKind task);
  /// Null for the start page.
  void showMount(const Mount* mounted);
  void showState();
  void showHelp();
  void reportFailure(const JobStatus& status);
  void announce(const QString& news);

  Workbench& bench_;
  MessageBar* problems_ = new MessageBar("problems", MessageBar::Tone::Warning);
  FileCommands files_;
  std::map<TaskKind, Mount> mounts_;
  const Mount* shown_ = nullptr;
  QStackedWidget* fronts_ = new QStackedWidget;  ///< The start page, then each activity's pages.
  QStackedWidget* sidebar_ = new QStackedWidget;
  QMenu* runMenu_ = nullptr;
  QAction* copyCommand_ = nullptr;
  QAction* showSettings_ = nullptr;
  QAction* showJobs_ = nullptr;
  std::vector<QAction*> pageActions_;
  std::vector<QAction*> needPages_;  ///< Enabled unless the start page is shown.
  std::vector<QAction*> needWork_;   ///< Enabled once a dataset or project is open.
  bool mayClose_ = false;
};

}  // namespace lbpw::ui
