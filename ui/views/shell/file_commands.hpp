#pragma once

#include <QWidget>

#include "ui/controllers/workbench.hpp"
#include "ui/views/widgets/message_bar.hpp"

namespace lbpw::ui {

/// Opening and saving as the user meets them: the dialogs, the question before work is lost, and what to do when a
/// file lets them down.
class FileCommands : public QObject {
  Q_OBJECT

 public:
  FileCommands(Workbench& bench, QWidget* window, MessageBar& problems);

  /// A dataset, a project or a model, by the extension of its path.
  void open(const DataSource& source);
  void chooseFolder();
  void chooseFile();
  void chooseLabelOptions(const DataSource& start);

  /// `then` is called once the project is safely written.
  void save(const std::function<void()>& then = {});
  void saveAs(const std::function<void()>& then = {});
  /// Calls `proceed` now if there is nothing to lose; else once the work is saved or given up; else never.
  void whenWorkIsSafe(const std::function<void()>& proceed);

  /// Says so in `bar` if a crash has left work behind.
  void offerRecovery(MessageBar& bar);

 signals:
  void modelChosen(const std::filesystem::path& file);
  void recentChanged();

 private:
  void remember(const DataSource& source);
  void locateDataset();
  QString startFolder() const;

  Workbench& bench_;
  QWidget* window_;
};

}  // namespace lbpw::ui
