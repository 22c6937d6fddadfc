#include "ui/controllers/experiment_launcher.hpp"

#include <algorithm>

#include "core/evaluation/model_scoring.hpp"
#include "core/evaluation/outcome_files.hpp"
#include "core/features/method.hpp"
#include "core/store/model_file.hpp"
#include "core/tasks/regress/binned_corpus.hpp"
#include "ui/models/learned_structures.hpp"
#include "ui/models/settings_summary.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui {

ExperimentLauncher::ExperimentLauncher(Workspace& workspace, JobQueue& jobs) : workspace_(workspace), jobs_(jobs) {
  for (JobSlot* slot : {&study_, &accuracy_, &audit_}) {
    connect(slot, &JobSlot::ended, this, &ExperimentLauncher::activityChanged);
    connect(&workspace_, &Workspace::replaced, slot, &JobSlot::cancel);
  }
  connect(&workspace_, &Workspace::replaced, this, [this] {
    for (const auto& [job, run] : std::map(pending_)) jobs_.cancel(job);
  });
  connect(&workspace_.runs, &RunList::removed, this, [this](int removed) {
    for (const auto& [job, runs] : std::map(pending_)) {
      if (std::ranges::count(runs, removed) > 0) jobs_.cancel(job);
    }
  });
}

void ExperimentLauncher::compare() {
  if (const std::vector<DataSource> datasets = workspace_.allDatasets(); datasets.size() > 1) {
    const Study study = studyOn(workspace_.settings(), datasets);
    workspace_.studies.change([&](std::vector<Study>& all) {
      // Adding or removing a dataset changes a study, and makes no other.
      std::erase_if(all, [&](const Study& earlier) { return studyOn(earlier.experiments.front(), datasets) == study; });
      all.push_back(study);
    });
    startStudy(study, mapped(datasets, [this](const DataSource&) { return workspace_.runs.reserveId(); }));
  } else {
    launch(workspace_.settings());
  }
  studyIfUseful();
}

void ExperimentLauncher::resume(const Study& study) {
  Study rest;
  std::vector<int> runs;
  for (const Experiment& experiment : study.experiments) {
    const auto begun =
        filtered(workspace_.runs(), [&](const Run& run) { return run.result->experiment == experiment; });
    if (!begun.empty() && begun.back().result->finished) continue;
    rest.experiments.push_back(experiment);
    runs.push_back(begun.empty() ? workspace_.runs.reserveId() : begun.back().id);
  }
  if (!runs.empty()) startStudy(rest, runs);
}

void ExperimentLauncher::startStudy(const Study& study, const std::vector<int>& runs) {
  const auto work = [this, study, runs, earlier = mapped(workspace_.runs(), &Run::result), loaded = workspace_.corpus(),
                     budget = workspace_.pixelBudget()](const RunningJob& task) {
    const auto deliver = [&](std::size_t dataset, const ExperimentResult& result) {
      task.post([this, run = runs[dataset], held = std::make_shared<ExperimentResult>(result)] {
        fileResult(run, std::move(*held));
      });
    };
    runStudy(study, deliver, task, earlier, [&](const Experiment& experiment, const Job& job) {
      return corpusFor(experiment, job, loaded.get(), budget);
    });
  };
  enqueue(runs, tr("Study: %1").arg(qt(datasetNames(study)).join(", ")), work);
  emit launched(true);
}

void ExperimentLauncher::compareWith(const MethodSpec& method) {
  Experiment experiment = workspace_.settings();
  std::erase(experiment.methods, method);
  experiment.methods.insert(experiment.methods.begin(), method);
  experiment.sweeps.clear();
  experiment.cross = false;
  launch(experiment);
}

void ExperimentLauncher::launch(const Experiment& experiment) {
  if (!workspace_.corpus()) return;
  const int id = workspace_.runs.reserveId();
  const EarlierResults earlier = mapped(workspace_.runs(), &Run::result);
  if (!finished_) finished_ = std::make_shared<EarlierResults>();
  start(id, tr("Run %1: %2").arg(id).arg(methodsSummary(experiment)),
        [experiment, earlier, finished = finished_, loaded = workspace_.corpus(), painting = workspace_.painting(),
         budget = workspace_.pixelBudget()](const Job& job, const PartialResultSink& onPartial) {
          EarlierResults known = earlier;
          known.insert(known.end(), finished->begin(), finished->end());
          const Job reading = job.part(0, 0.02);
          const Corpus corpus = !labelsPixels(experiment.taskKind())
                                    ? corpusFor(experiment, reading, loaded.get(), budget)
                                    : comparedCorpus(*loaded, painting, reading);
          ExperimentResult result = runExperiment(experiment, corpus, job.part(0.02, 1), onPartial, known);
          finished->push_back(std::make_shared<ExperimentResult>(result));
          return result;
        });
  emit launched(false);
}

void ExperimentLauncher::score(const std::filesystem::path& modelFile) {
  if (!workspace_.corpus()) return;
  const int id = workspace_.runs.reserveId();
  start(id, tr("Run %1: %2").arg(id).arg(shown(modelFile.filename())),
        [modelFile, settings = workspace_.settings(), budget = workspace_.pixelBudget()](const Job& job,
                                                                                         const PartialResultSink&) {
          return scoreModel(readModelFile(modelFile, settings.taskKind()).model, modelFile.filename().string(),
                            settings.data, job, budget);
        });
}

void ExperimentLauncher::importPredictions(int run, const std::filesystem::path& file) {
  if (workspace_.runs.find(run) == nullptr) return;
  const auto read = [file, result = workspace_.runs.find(run)->result](const Job&) {
    return readOutsideMethods(file, *result);
  };
  // Queued, so that a run that is still growing is whole by then.
  const auto add = [this, run](std::vector<MethodResult> methods) {
    if (workspace_.runs.find(run) == nullptr) return;
    ExperimentResult result = *workspace_.runs.find(run)->result;
    addMethods(std::move(methods), result);
    fileResult(run, std::move(result));
  };
  enqueue({run}, tr("Importing %1").arg(shown(file.filename())), thenDeliver(read, add));
}

void ExperimentLauncher::rename(int run, const std::string& name, const std::string& note) {
  if (workspace_.runs.find(run) == nullptr) return;
  const auto result = std::make_shared<ExperimentResult>(*workspace_.runs.find(run)->result);
  result->name = name;
  result->note = note;
  workspace_.runs.put({run, result});
}

void ExperimentLauncher::start(int run, const QString& title, const RunWork& work) {
  enqueue({run}, title, [this, run, work](const RunningJob& task) {
    const auto deliver = [&](ExperimentResult result) {
      task.post([this, run, held = std::make_shared<ExperimentResult>(std::move(result))] {
        fileResult(run, std::move(*held));
      });
    };
    deliver(work(task, deliver));
  });
}

void ExperimentLauncher::enqueue(const std::vector<int>& runs, const QString& title, JobWork work) {
  const auto ended = [this](const JobStatus& status) {
    pending_.erase(status.id);
    if (pending_.empty()) finished_.reset();
    emit activityChanged();
  };
  pending_.emplace(jobs_.start(title, Lane::Queued, this, std::move(work), ended), runs);
  emit activityChanged();
}

void ExperimentLauncher::fileResult(int run, ExperimentResult result) {
  if (const Run* before = workspace_.runs.find(run)) {
    result.name = before->result->name;
    result.note = before->result->note;
  }
  workspace_.runs.put({run, std::make_shared<const ExperimentResult>(std::move(result))});
}

StudySettings ExperimentLauncher::studySettings(int bits, int trials, int patch) const {
  const Experiment& settings = workspace_.settings();
  return studyOf(gridSettingsOf(settings, workspace_.corpus()->kind()).space, patch, bits, trials, settings.seed);
}

void ExperimentLauncher::studyIfUseful() {
  const Experiment& settings = workspace_.settings();
  const auto approximates = [](const MethodSpec& spec) { return spec.name == "mcmi" || spec.name == "mmcmi"; };
  if (!workspace_.corpus() || labelsPixels(workspace_.task()) || std::ranges::none_of(settings.methods, approximates))
    return;
  const int bits = gridSettingsOf(settings, workspace_.corpus()->kind()).bits;
  const auto& [found, pixels] = workspace_.study();
  const int trials = found ? found->settings.trials : StudySettings{}.trials;
  // The Overview shows the study next to the structures of the first patch.
  const StudySettings wanted = studySettings(bits, trials, 0);
  if (!found || found->learned.empty() || !workspace_.hasPixels(pixels) || found->settings.bits != wanted.bits ||
      !measuresTheSame(found->settings, wanted))
    study(bits, trials);
}

template <class Study, class Measure>
void ExperimentLauncher::measure(JobSlot& slot, const QString& title, Watched<Measured<Study>>& part,
                                 const Measure& work) {
  const Experiment pixels{.data = workspace_.settings().data,
                          .preprocessing = workspace_.settings().preprocessing,
                          .task = workspace_.settings().task};
  const auto use = [=](const Corpus& corpus, const Job& job) {
    return Measured<Study>{work(binnedCorpus(corpus), job), {pixels.preprocessing, corpus.fingerprint()}};
  };
  slot.run(title, withCorpus(workspace_, pixels, use), [&part](Measured<Study> made) { part.set(std::move(made)); });
  emit activityChanged();
}

void ExperimentLauncher::study(int bits, int trials, int patch) {
  if (!workspace_.corpus()) return;
  measure(study_, tr("Information study"), workspace_.study,
          [settings = studySettings(bits, trials, patch)](const Corpus& corpus, const Job& job) {
            return studyInformation(corpus, settings, job);
          });
}

void ExperimentLauncher::studyAccuracy(const StudySettings& settings) {
  if (!workspace_.corpus()) return;
  measure(accuracy_, tr("Information against accuracy"), workspace_.accuracyStudy,
          [settings, classifier = workspace_.settings().classifier](const Corpus& corpus, const Job& job) {
            return lbpw::studyAccuracy(corpus, settings, classifier, job);
          });
}

void ExperimentLauncher::auditLabels() {
  if (!workspace_.corpus()) return;
  const Experiment& settings = workspace_.settings();
  const Experiment experiment{.data = settings.data,
                              .preprocessing = settings.preprocessing,
                              .methods = {automaticMethod()},
                              .seed = settings.seed};
  const auto use = [experiment](const Corpus& corpus, const Job& job) {
    return std::make_shared<const LabelAudit>(lbpw::auditLabels(experiment, corpus, job));
  };
  audit_.run(tr("Checking labels"), withCorpus(workspace_, experiment, use),
             [this](const auto& audit) { workspace_.audit.set(audit); });
  emit activityChanged();
}

}  // namespace lbpw::ui
