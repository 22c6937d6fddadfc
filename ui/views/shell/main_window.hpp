#pragma once

#include <QMainWindow>

#include "ui/views/export/export_commands.hpp"
#include "ui/views/shell/file_commands.hpp"
#include "ui/views/widgets/tabbed_page.hpp"

namespace lbpw::ui {

class ModelPage;

/// The frame around the pages: menus, the sidebar, messages and jobs.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  explicit MainWindow(Workbench& bench);

  /// A dataset, a project or a model.
  void open(const std::filesystem::path& path) { files_.open({path}); }

 protected:
  bool event(QEvent* event) override;
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void addFileMenu();
  void addEditMenu();
  void addRunMenu();
  void addViewMenu();
  void addHelpMenu();
  void layOut();
  void listRecent(QMenu* menu);
  void showState();
  void reportFailure(const JobStatus& status);
  void announce(const QString& news);

  Workbench& bench_;
  MessageBar* problems_ = new MessageBar("problems", MessageBar::Tone::Warning);
  FileCommands files_;
  ExportCommands exports_;
  ModelPage* model_;
  TabbedPage* pages_;
  QWidget* sidebar_ = nullptr;
  QMenu* exportMenu_ = nullptr;
  QAction* compare_ = nullptr;
  QAction* findBest_ = nullptr;
  QAction* showSettings_ = nullptr;
  QAction* showJobs_ = nullptr;
  std::vector<QAction*> needWork_;  ///< Enabled once a dataset or project is open.
  bool mayClose_ = false;
};

}  // namespace lbpw::ui
