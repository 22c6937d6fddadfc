#include "ui/controllers/experiment_launcher.hpp"

#include <algorithm>

#include "core/descriptor/method.hpp"
#include "core/evaluation/runner.hpp"
#include "ui/models/settings_summary.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui {

ExperimentLauncher::ExperimentLauncher(Workspace& workspace, JobQueue& jobs)
    : workspace_(workspace), jobs_(jobs), study_(jobs, Lane::Queued) {
  connect(&study_, &JobSlot::ended, this, &ExperimentLauncher::activityChanged);
  connect(&study_, &JobSlot::failed, this, [this] { studied_.reset(); });
  connect(&workspace_, &Workspace::replaced, this, [this] {
    for (const JobId job : pending_) jobs_.cancel(job);
    study_.cancel();
    studied_.reset();
    if (workspace_.study()) studied_ = {workspace_.study()->settings, workspace_.settings().preprocessing};
  });
}

void ExperimentLauncher::compare() {
  launch(workspace_.settings());
  studyIfUseful();
}

void ExperimentLauncher::compareWith(const MethodSpec& method) {
  Experiment experiment = workspace_.settings();
  std::erase(experiment.methods, method);
  experiment.methods.insert(experiment.methods.begin(), method);
  experiment.sweeps.clear();
  launch(experiment);
}

void ExperimentLauncher::launch(const Experiment& experiment) {
  if (!workspace_.corpus()) return;
  const int id = workspace_.reserveRunId();
  const auto work = [this, id, experiment, loaded = *workspace_.corpus()](const Task& task) {
    const auto file = [&](ExperimentResult result) {
      const Run run{id, std::make_shared<const ExperimentResult>(std::move(result))};
      task.post([this, run] { workspace_.putRun(run); });
    };
    const double reading = 0.02;
    const Corpus corpus = corpusFor(experiment, task.part(0, reading), &loaded);
    file(runExperiment(experiment, corpus, task.part(reading, 1), file));
  };
  const QString title = tr("Run %1: %2").arg(id).arg(methodsSummary(experiment));
  pending_.insert(jobs_.start(title, Lane::Queued, this, work, [this](const JobStatus& status) {
    pending_.erase(status.id);
    emit activityChanged();
  }));
  emit launched();
  emit activityChanged();
}

StudySettings ExperimentLauncher::studySettings(int bits, int trials) const {
  PatternSpace space = gridSettingsOf(workspace_.settings(), workspace_.corpus()->kind()).space;
  space.layout = {};
  space.shared = false;
  return {space, std::min(bits, space.mostBits()), trials, workspace_.settings().seed};
}

void ExperimentLauncher::studyIfUseful() {
  const Experiment& settings = workspace_.settings();
  const auto approximates = [](const MethodSpec& spec) { return spec.name == "mcmi" || spec.name == "mmcmi"; };
  if (!workspace_.corpus() || std::ranges::none_of(settings.methods, approximates)) return;
  const StudySettings last = studied_ ? studied_->first : StudySettings{};
  if (studied_ != std::pair{studySettings(last.bits, last.trials), settings.preprocessing})
    study(last.bits, last.trials);
}

void ExperimentLauncher::study(int bits, int trials) {
  if (!workspace_.corpus()) return;
  const StudySettings settings = studySettings(bits, trials);
  const Experiment pixels{.data = workspace_.settings().data, .preprocessing = workspace_.settings().preprocessing};
  studied_ = {settings, pixels.preprocessing};
  const auto work = [settings, pixels, loaded = *workspace_.corpus()](const Job& job) {
    return studyInformation(corpusFor(pixels, job.part(0, 0.02), &loaded), settings, job.part(0.02, 1));
  };
  study_.run(tr("Information study"), work, [this](InformationStudy study) { workspace_.setStudy(std::move(study)); });
  emit activityChanged();
}

}  // namespace lbpw::ui
