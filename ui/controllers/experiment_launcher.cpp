#include "ui/controllers/experiment_launcher.hpp"

#include <algorithm>

#include "core/evaluation/model_scoring.hpp"
#include "core/evaluation/outcome_files.hpp"
#include "core/features/method.hpp"
#include "core/store/model_file.hpp"
#include "ui/models/learned_structures.hpp"
#include "ui/models/settings_summary.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui {

ExperimentLauncher::ExperimentLauncher(Workspace& workspace, JobQueue& jobs)
    : workspace_(workspace), jobs_(jobs), study_(jobs, Lane::Queued) {
  connect(&study_, &JobSlot::ended, this, &ExperimentLauncher::activityChanged);
  connect(&study_, &JobSlot::failed, this, [this] { studied_.reset(); });
  connect(&workspace_, &Workspace::replaced, this, [this] {
    for (const auto& [job, run] : std::map(pending_)) jobs_.cancel(job);
    study_.cancel();
    studied_.reset();
    if (workspace_.study()) studied_ = {workspace_.study()->settings, workspace_.studied()};
  });
  connect(&workspace_, &Workspace::runRemoved, this, [this](int removed) {
    for (const auto& [job, run] : std::map(pending_)) {
      if (run == removed) jobs_.cancel(job);
    }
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
  EarlierResults earlier(workspace_.runs().size());
  std::ranges::transform(workspace_.runs(), earlier.begin(), &Run::result);
  if (!finished_) finished_ = std::make_shared<EarlierResults>();
  start(id, tr("Run %1: %2").arg(id).arg(methodsSummary(experiment)),
        [experiment, earlier, finished = finished_, loaded = *workspace_.corpus(), budget = workspace_.pixelBudget()](
            const Job& job, const PartialResultSink& onPartial) {
          EarlierResults known = earlier;
          known.insert(known.end(), finished->begin(), finished->end());
          const double reading = 0.02;
          const Corpus corpus = corpusFor(experiment, job.part(0, reading), &loaded, budget);
          ExperimentResult result = runExperiment(experiment, corpus, job.part(reading, 1), onPartial, known);
          finished->push_back(std::make_shared<ExperimentResult>(result));
          return result;
        });
  emit launched();
}

void ExperimentLauncher::score(const std::filesystem::path& modelFile) {
  if (!workspace_.corpus()) return;
  const int id = workspace_.reserveRunId();
  start(id, tr("Run %1: %2").arg(id).arg(shown(modelFile.filename())),
        [modelFile, data = workspace_.settings().data](const Job& job, const PartialResultSink&) {
          return scoreModel(loadModel(modelFile), modelFile.filename(), data, job);
        });
}

void ExperimentLauncher::importPredictions(int run, const std::filesystem::path& file) {
  if (workspace_.findRun(run) == nullptr) return;
  const auto read = [file, result = workspace_.findRun(run)->result](const Job&) {
    return readOutsideMethods(file, *result);
  };
  // Queued, so that a run that is still growing is whole by then.
  const auto add = [this, run](std::vector<MethodResult> methods) {
    if (workspace_.findRun(run) == nullptr) return;
    ExperimentResult result = *workspace_.findRun(run)->result;
    addMethods(std::move(methods), result);
    fileResult(run, std::move(result));
  };
  enqueue(run, tr("Importing %1").arg(shown(file.filename())), thenDeliver(read, add));
}

void ExperimentLauncher::rename(int run, const std::string& name, const std::string& note) {
  if (workspace_.findRun(run) == nullptr) return;
  const auto result = std::make_shared<ExperimentResult>(*workspace_.findRun(run)->result);
  result->name = name;
  result->note = note;
  workspace_.putRun({run, result});
}

void ExperimentLauncher::start(int run, const QString& title, const RunWork& work) {
  enqueue(run, title, [this, run, work](const Task& task) {
    const auto deliver = [&](ExperimentResult result) {
      task.post([this, run, held = std::make_shared<ExperimentResult>(std::move(result))] {
        fileResult(run, std::move(*held));
      });
    };
    deliver(work(task, deliver));
  });
}

void ExperimentLauncher::enqueue(int run, const QString& title, JobWork work) {
  const auto ended = [this](const JobStatus& status) {
    pending_.erase(status.id);
    if (pending_.empty()) finished_.reset();
    emit activityChanged();
  };
  pending_.emplace(jobs_.start(title, Lane::Queued, this, std::move(work), ended), run);
  emit activityChanged();
}

void ExperimentLauncher::fileResult(int run, ExperimentResult result) {
  if (const Run* before = workspace_.findRun(run)) {
    result.name = before->result->name;
    result.note = before->result->note;
  }
  workspace_.putRun({run, std::make_shared<const ExperimentResult>(std::move(result))});
}

StudySettings ExperimentLauncher::studySettings(int bits, int trials, int patch) const {
  const Experiment& settings = workspace_.settings();
  return studyOf(gridSettingsOf(settings, workspace_.corpus()->kind()).space, patch, bits, trials, settings.seed);
}

void ExperimentLauncher::studyIfUseful() {
  const Experiment& settings = workspace_.settings();
  const auto approximates = [](const MethodSpec& spec) { return spec.name == "mcmi" || spec.name == "mmcmi"; };
  if (!workspace_.corpus() || std::ranges::none_of(settings.methods, approximates)) return;
  const int bits = gridSettingsOf(settings, workspace_.corpus()->kind()).bits;
  const int trials = studied_ ? studied_->first.trials : StudySettings{}.trials;
  // The Overview sets the study beside the structures of the first patch.
  if (studied_ != std::pair{studySettings(bits, trials, 0), settings.preprocessing}) study(bits, trials);
}

void ExperimentLauncher::study(int bits, int trials, int patch) {
  if (!workspace_.corpus()) return;
  const StudySettings settings = studySettings(bits, trials, patch);
  const Experiment pixels{.data = workspace_.settings().data, .preprocessing = workspace_.settings().preprocessing};
  studied_ = {settings, pixels.preprocessing};
  const auto work = [settings, pixels, loaded = *workspace_.corpus(),
                     budget = workspace_.pixelBudget()](const Job& job) {
    return studyInformation(corpusFor(pixels, job.part(0, 0.02), &loaded, budget), settings, job.part(0.02, 1));
  };
  study_.run(tr("Information study"), work,
             [this, pixels](InformationStudy study) { workspace_.setStudy(std::move(study), pixels.preprocessing); });
  emit activityChanged();
}

}  // namespace lbpw::ui
