#pragma once

#include <QWidget>

#include "ui/controllers/workbench.hpp"
#include "ui/models/recent_list.hpp"
#include "ui/views/shell/activity.hpp"
#include "ui/views/widgets/message_bar.hpp"

namespace lbpw::ui {

/// Opening and saving as the user meets them: the dialogs, the question before work is lost, and what to do when a
/// file lets them down.
class FileCommands : public QObject {
  Q_OBJECT

 public:
  FileCommands(Workbench& bench, QWidget* window, MessageBar& problems);

  /// The first is the one that classifies.
  void addActivity(Activity& activity) { activities_.emplace_back(activity.offer().task, &activity); }
  /// Null if there is none for `task`.
  Activity* activityFor(const std::string& task) const;

  /// A project, a model or data. Without a `task`, data goes to the job that recognises it, or else the job in hand.
  void open(const DataSource& source, const std::string& task = {});
  void chooseFolder(const std::string& task = {});
  void chooseImages(const std::string& task);
  /// Calls `start` once the present work is safe, and stops what was being opened.
  void startAnew(const std::function<void()>& start);
  void chooseFile();
  void chooseLabelOptions(const DataSource& start);

  /// `then` is called once the project is safely written.
  void save(const std::function<void()>& then = {});
  void saveAs(const std::function<void()>& then = {});
  /// Calls `proceed` now if there is nothing to lose; else once the work is saved or given up; else never.
  /// `stopsWork` says that proceeding ends what is running in the queue, which the user must agree to first.
  void whenWorkIsSafe(bool stopsWork, const std::function<void()>& proceed);

  /// Says so in `bar` if a crash has left work behind.
  void offerRecovery(MessageBar& bar);

 signals:
  void modelChosen(const std::filesystem::path& file);
  void recentChanged();

 private:
  std::string taskFor(const std::filesystem::path& path) const;
  bool agreesToStop();
  void remember(const Recent& source);
  void locateDataset();
  QString startFolder() const;

  Workbench& bench_;
  QWidget* window_;
  std::vector<std::pair<std::string, Activity*>> activities_;
  std::optional<Recent> awaited_;  ///< What another job than classifying is opening.
};

}  // namespace lbpw::ui
