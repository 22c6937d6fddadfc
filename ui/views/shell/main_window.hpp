#pragma once

#include <QMainWindow>
#include <QUndoGroup>

#include "ui/views/export/export_commands.hpp"
#include "ui/views/shell/activities.hpp"
#include "ui/views/widgets/tabbed_page.hpp"

namespace lbpw::ui {

/// The frame around the start page or the pages of the job in hand: menus, the sidebar, messages and running work.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  using ActivityMaker = std::function<Activities(Workbench&, FileCommands&)>;

  explicit MainWindow(Workbench& bench, const ActivityMaker& make = makeActivities);
  ~MainWindow() override;

  /// A dataset, a project or a model.
  void open(const std::filesystem::path& path) { files_.open({path}); }
  /// The pages of the job in hand; null on the start page.
  TabbedPage* pages() const;

 protected:
  bool event(QEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  struct Mount {
    TabbedPage* pages = nullptr;
    QWidget* settings = nullptr;
    std::vector<QAction*> actions;
  };

  void addFileMenu();
  void addEditMenu();
  void addRunMenu();
  void addViewMenu();
  void addHelpMenu();
  void layOut();
  void fitScreen();
  void listRecent(QMenu* menu);
  const Mount& mount(Activity& activity);
  /// Null for the start page.
  Activity* activityInHand() const;
  void showActivity(Activity* activity);
  void showState();
  /// Asks each activity from number `first` on about its loose work.
  void settleLooseWork(std::size_t first, const std::function<void()>& then);
  void reportFailure(const JobStatus& status);
  void announce(const QString& news);

  Workbench& bench_;
  MessageBar* problems_ = new MessageBar("problems", MessageBar::Tone::Warning);
  FileCommands files_;
  ExportCommands exports_;
  Activities activities_;
  std::map<const Activity*, Mount> mounts_;
  Activity* shown_ = nullptr;
  bool showsModelAlone_ = false;  ///< A model was opened without a dataset.
  QUndoGroup histories_;
  QStackedWidget* fronts_ = new QStackedWidget;  ///< The start page, then each activity's pages.
  QStackedWidget* sidebar_ = new QStackedWidget;
  QMenu* exportMenu_ = nullptr;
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
