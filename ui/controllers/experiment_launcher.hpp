#pragma once

#include <set>

#include "ui/controllers/job_slot.hpp"
#include "ui/models/workspace.hpp"

namespace lbpw::ui {

/// Queues experiments and studies on the open dataset, and files their results in the workspace as they come.
class ExperimentLauncher : public QObject {
  Q_OBJECT

 public:
  ExperimentLauncher(Workspace& workspace, JobQueue& jobs);

  /// On the open dataset; without one, these do nothing.
  void launch(const Experiment& experiment);
  /// The settings as they stand, and the information study where it bears on them.
  void compare();
  /// The settings with `method` in front and without sweeps, so that it meets the others on the same splits.
  void compareWith(const MethodSpec& method);
  void study(int bits, int trials);

  bool comparing() const { return !pending_.empty(); }
  bool studying() const { return study_.busy(); }

 signals:
  void launched();
  void activityChanged();

 private:
  void studyIfUseful();
  StudySettings studySettings(int bits, int trials) const;

  Workspace& workspace_;
  JobQueue& jobs_;
  std::set<JobId> pending_;
  JobSlot study_;
  std::optional<std::pair<StudySettings, Preprocessing>> studied_;
};

}  // namespace lbpw::ui
