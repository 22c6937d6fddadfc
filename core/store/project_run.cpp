#include "core/store/project_run.hpp"

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/random.hpp"
#include "core/base/system.hpp"
#include "core/evaluation/outcome_files.hpp"
#include "core/tasks/settings_json.hpp"

namespace lbpw {
namespace {

bool testsSavedModel(const ExperimentResult& result) {
  return !result.methods.empty() && result.methods.front().outside;
}

/// `absolute` comes from `withAbsolutePaths`.
bool isRunOf(const ExperimentResult& result, const Experiment& absolute) {
  return !testsSavedModel(result) && withAbsolutePaths(result.experiment) == absolute;
}

Corpus paintedCorpusOf(Painting painting, const Experiment& experiment, std::size_t pixelBudget, const Job& job) {
  const LoadOptions options{experiment.preprocessing, true, pixelBudget, true, experiment.taskKind()};
  const Corpus data = Corpus::fromSamples(listPainting(experiment.data, options.task, painting, job.quiet()), options,
                                          job.part(0, 0.8));
  fitPainting(data, painting);
  return comparedCorpus(data, painting, job.part(0.8, 1));
}

void replaceRun(ExperimentResult& stored, ExperimentResult result) {
  std::vector<MethodResult> imported = filtered(stored.methods, [](const MethodResult& one) { return one.outside; });
  if (!imported.empty() && !result.finished) return;
  std::erase_if(imported, [&](const MethodResult& one) {
    return std::ranges::count(result.methods, one.name, &MethodResult::name) > 0;
  });
  result.experiment = stored.experiment;
  result.name = stored.name;
  result.note = stored.note;
  if (stored.fingerprint == result.fingerprint && stored.splits == result.splits) {
    if (!imported.empty()) addMethods(std::move(imported), result);
  } else if (!imported.empty()) {
    result.dataset.warnings.emplace_back("The imported methods are left out, as their samples have changed.");
  }
  stored = std::move(result);
}

}  // namespace

void addResult(Project& project, const ExperimentResult& result) {
  const Experiment absolute = withAbsolutePaths(result.experiment);
  bool filed = false;
  for (ExperimentResult& stored : project.results) {
    if (!isRunOf(stored, absolute)) continue;
    replaceRun(stored, result);
    filed = true;
  }
  if (filed) return;
  if (!project.runNumbers.empty()) project.runNumbers.push_back(std::ranges::max(project.runNumbers) + 1);
  Experiment& kept = project.results.emplace_back(result).experiment = absolute;
  // A study finds its results by their experiments, as it spells them.
  for (const Study& study : project.studies) {
    const auto own = std::ranges::find(study.experiments, absolute, withAbsolutePaths);
    if (own != study.experiments.end()) kept = *own;
  }
}

void addStudy(Project& project, const Study& study) {
  const Study kept{mapped(study.experiments, withAbsolutePaths)};
  const TaskKind task = kept.experiments.at(0).taskKind();
  if (task != project.settings.taskKind()) {
    throw Error("The project is for the task \"{}\", and this run for \"{}\". Choose another project.",
                nameOf(project.settings.taskKind()), nameOf(task));
  }
  std::vector<DataSource> datasets = mapped(kept.experiments, &Experiment::data);
  if (!project.settings.data.path.empty()) datasets.insert(datasets.begin(), withAbsolutePaths(project.settings).data);
  for (const DataSource& data : datasets) {
    if (std::ranges::count(project.datasets, data) == 0) project.datasets.push_back(data);
  }
  if (kept.experiments.size() > 1 && std::ranges::count(project.studies, kept) == 0) project.studies.push_back(kept);
}

std::vector<Study> studiesToRun(const Project& project) {
  std::vector<Study> studies = project.studies;
  for (const ExperimentResult& result : project.results) {
    const auto hasIt = [&](const Study& study) { return std::ranges::count(study.experiments, result.experiment) > 0; };
    if (!testsSavedModel(result) && std::ranges::none_of(studies, hasIt)) studies.push_back({{result.experiment}});
  }
  if (!studies.empty() || !project.results.empty()) return studies;
  return {project.datasets.size() > 1 ? studyOn(project.settings, project.datasets) : Study{{project.settings}}};
}

bool isFinished(const Project& project) {
  for (const Study& study : studiesToRun(project)) {
    for (const Experiment& experiment : mapped(study.experiments, withAbsolutePaths)) {
      const auto finishesIt = [&](const ExperimentResult& result) {
        return result.finished && isRunOf(result, experiment);
      };
      if (std::ranges::none_of(project.results, finishesIt)) return false;
    }
  }
  return true;
}

std::vector<ExperimentResult> runInProject(Project& project, const Study& study, const ProjectRunOptions& options,
                                           const Job& job) {
  const EarlierResults earlier = options.fresh ? EarlierResults() : sharedResults(project.results);
  const CorpusSource source = [&](const Experiment& experiment, const Job& reading) {
    const Corpus corpus = options.withPainting && labelsPixels(experiment.taskKind())
                              ? paintedCorpusOf(project.painting, experiment, options.pixelBudget, reading)
                              : corpusFor(experiment, reading, nullptr, options.pixelBudget);
    if (options.onCorpus) options.onCorpus(experiment, corpus);
    return corpus;
  };

  constexpr double kWorkPerSave = 20;
  const Stopwatch clock;
  double nextSave = 0;
  bool unsaved = false;
  const auto save = [&] {
    if (!options.save || !std::exchange(unsaved, false)) return;
    const double start = clock.seconds();
    options.save(project);
    nextSave = clock.seconds() + kWorkPerSave * (clock.seconds() - start);
  };
  std::vector<ExperimentResult> results;
  const StudySink sink = [&](std::size_t /*dataset*/, const ExperimentResult& result) {
    addResult(project, result);
    if (result.finished) results.push_back(result);
    unsaved = true;
    if (clock.seconds() >= nextSave) save();
  };
  try {
    runStudy(study, sink, job, earlier, source);
  } catch (...) {
    save();
    throw;
  }
  save();
  return results;
}

fs::path checkpointOf(const Study& study) {
  const fs::path folder = userCacheFolder() / "studies";
  std::error_code ignored;
  for (const fs::path& file : fs::directory_iterator(folder, ignored)) {
    const auto age = fs::file_time_type::clock::now() - fs::last_write_time(file, ignored);
    if (!ignored && file.extension() == kProjectExtension && age > std::chrono::months(1)) fs::remove(file, ignored);
  }
  const auto bytes = nlohmann::json::to_msgpack(mapped(study.experiments, withAbsolutePaths));
  return folder / fmt::format("{:016x}{}", deriveSeed(0, std::string(bytes.begin(), bytes.end())), kProjectExtension);
}

}  // namespace lbpw
