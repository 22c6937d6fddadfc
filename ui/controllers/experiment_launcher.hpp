#pragma once

#include "core/evaluation/runner.hpp"
#include "ui/controllers/job_slot.hpp"
#include "ui/models/workspace.hpp"

namespace lbpw::ui {

/// Work that hands `use` the corpus that `experiment` needs, which is the open one if that will do. There must be one.
template <class Use>
auto withCorpus(const Workspace& workspace, const Experiment& experiment, const Use& use) {
  return [=, loaded = workspace.corpus(), budget = workspace.pixelBudget()](const Job& job) {
    return use(corpusFor(experiment, job.part(0, 0.05), loaded.get(), budget), job.part(0.05, 1));
  };
}

/// Queues the experiments of any task, and studies, on the open dataset, and files their results in the workspace as
/// they come.
class ExperimentLauncher : public QObject {
  Q_OBJECT

 public:
  ExperimentLauncher(Workspace& workspace, JobQueue& jobs);

  /// On the open dataset; without one, these do nothing.
  void launch(const Experiment& experiment);
  /// The settings as they stand on every dataset, and the information study where it bears on them.
  void compare();
  /// Measures what a study that was stopped still lacks, in the runs that it has begun.
  void resume(const Study& study);
  /// The settings with `method` in front and without sweeps, so that it meets the others on the same splits.
  void compareWith(const MethodSpec& method);
  void study(int bits, int trials, int patch = 0);
  void studyAccuracy(const StudySettings& settings);
  void auditLabels();
  /// Tests a saved model, as a run of its own.
  void score(const std::filesystem::path& modelFile);

  /// Adds another program's predictions to a run.
  void importPredictions(int run, const std::filesystem::path& file);
  void rename(int run, const std::string& name, const std::string& note);

  bool comparing() const { return !pending_.empty(); }
  bool studying() const { return study_.busy(); }
  bool studyingAccuracy() const { return accuracy_.busy(); }
  bool auditing() const { return audit_.busy(); }

 signals:
  void launched(bool study);
  void activityChanged();

 private:
  using RunWork = std::function<ExperimentResult(const Job& job, const PartialResultSink& onPartial)>;

  /// Queues work whose results, partial and whole, become those of `run`. Deleting the run cancels it.
  void start(int run, const QString& title, const RunWork& work);
  /// `runs` has the number of each dataset's run.
  void startStudy(const Study& study, const std::vector<int>& runs);
  void enqueue(const std::vector<int>& runs, const QString& title, JobWork work);
  /// Keeps the name and note that the user gave it meanwhile.
  void fileResult(int run, ExperimentResult result);
  void studyIfUseful();
  StudySettings studySettings(int bits, int trials, int patch) const;
  template <class Study, class Measure>
  void measure(JobSlot& slot, const QString& title, Watched<Measured<Study>>& part, const Measure& work);

  Workspace& workspace_;
  JobQueue& jobs_;
  std::map<JobId, std::vector<int>> pending_;  ///< With the runs of each.
  /// What the queue has finished since it was last empty. Only its jobs touch this, one after another.
  std::shared_ptr<EarlierResults> finished_;
  JobSlot study_{jobs_, Lane::Queued};
  JobSlot accuracy_{jobs_, Lane::Queued};
  JobSlot audit_{jobs_, Lane::Queued};
};

}  // namespace lbpw::ui
