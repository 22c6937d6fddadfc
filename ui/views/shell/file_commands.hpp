#pragma once

#include "ui/controllers/workbench.hpp"
#include "ui/models/recent_list.hpp"
#include "ui/views/widgets/message_bar.hpp"

namespace lbpw::ui {

/// Opening and saving as the user meets them, for every task: the dialogs, the questions before work is lost, and what
/// to do when a file lets them down.
class FileCommands : public QObject {
  Q_OBJECT

 public:
  FileCommands(Workbench& bench, QWidget* window, MessageBar& problems);

  /// A project, a model or data. Without a `task`, data goes to the task whose layout it has, or else the one in hand.
  void open(const DataSource& source, std::optional<TaskKind> task = {});
  void chooseFolder(std::optional<TaskKind> task = {});
  void chooseImages(TaskKind task);
  void chooseFile();
  void chooseModel();
  void chooseLabelOptions(const DataSource& start, bool adding = false, std::optional<TaskKind> task = {});
  /// Back to the start page.
  void close();

  /// `then` is called once the file is safely written.
  void save(const std::function<void()>& then = {});
  void saveAs(const std::function<void()>& then = {});
  void saveModel(const std::function<void()>& then = {});

  /// Each calls `proceed` now if there is nothing to lose; else once that is saved or given up; else never.
  void whenModelIsSafe(const std::function<void()>& proceed);
  /// Running jobs, the project and, unless it stays in hand, the model.
  void whenWorkIsSafe(bool keepsModel, const std::function<void()>& proceed);

  /// Says so in `bar` if a crash has left work behind.
  void offerRecovery(MessageBar& bar);

 signals:
  void modelOpened();
  void recentChanged();

 private:
  /// Calls `start` once the present work is safe, and stops what was being opened.
  void startAnew(const std::function<void()>& start, bool keepsModel = false);
  TaskKind taskFor(const DataSource& source) const;
  void takeModel(const AnyModel& model, const std::filesystem::path& file);
  void remember(const Recent& source);
  Remedy locating(const QString& label, const std::filesystem::path& lost);
  QString startFolder() const;

  Workbench& bench_;
  QWidget* window_;
};

}  // namespace lbpw::ui
