#pragma once

#include <QTimer>

#include "ui/controllers/job_slot.hpp"
#include "ui/controllers/recovery_file.hpp"
#include "ui/models/workspace.hpp"

namespace lbpw::ui {

/// Opens and saves the workspace as a project, and keeps a copy of unsaved work to recover after a crash.
class ProjectKeeper : public QObject {
  Q_OBJECT

 public:
  ProjectKeeper(Workspace& workspace, JobQueue& jobs);

  void open(const std::filesystem::path& file);
  /// Takes over work that another window left behind. It counts as unsaved.
  void recover(const std::shared_ptr<RecoveryFile>& orphan);
  /// Gives up on a project that is being opened.
  void abandon() { opening_.cancel(); }
  /// `then` is called only once the file is safely written.
  void save(const std::filesystem::path& file, const std::function<void()>& then = {});
  /// The workspace as it stands is new work, without a file and with nothing to lose.
  void startAfresh();

  /// Empty until the work has been saved or opened.
  const std::filesystem::path& file() const { return file_; }
  bool hasUnsavedWork() const;
  bool saving() const { return !saves_.empty(); }

 signals:
  void changed();
  void opened();
  void saved();

 private:
  struct Save {
    std::filesystem::path file;
    std::function<Project()> snapshot;
    int revision = 0;
    int work = 0;
    std::function<void()> then;
  };

  void writeNext();
  void updateRecovery();

  Workspace& workspace_;
  JobQueue& jobs_;
  JobSlot opening_;
  JobSlot backup_;
  std::deque<Save> saves_;  ///< One at a time, so that an older state never lands on a newer one.
  std::filesystem::path file_;
  int work_ = 0;  ///< Counts the projects held, to tell whether a finished save was of the present one.
  int savedRevision_ = 0;
  QTimer lull_;
  std::shared_ptr<RecoveryFile> recovery_;
};

}  // namespace lbpw::ui
