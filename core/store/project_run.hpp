#pragma once

#include "core/store/project_file.hpp"

// Running experiments inside a project that is saved as they go, so that they can go on after any kind of stop.
namespace lbpw {

/// Gives the project the study and its datasets, unless it has them. One experiment alone is no study, and adds only
/// its dataset. Throws if the project is for another task.
void addStudy(Project& project, const Study& study);

/// It takes the place of the project's results of the same experiment, and keeps their names, notes and imported
/// methods; or it becomes a new run.
void addResult(Project& project, const ExperimentResult& result);

/// What running the project means: its studies, and each other run as a study of one dataset. A project that has
/// neither runs its settings. The test of a saved model is not among them.
std::vector<Study> studiesToRun(const Project& project);

/// Whether every one of those has a finished result.
bool isFinished(const Project& project);

struct ProjectRunOptions {
  bool fresh = false;  ///< Nothing is taken from the project's results.
  std::size_t pixelBudget = kDefaultPixelBudget;
  bool withPainting = false;  ///< The project's strokes count as labels, as they do in the window.
  /// Called when the project has new results, but seldom enough to take little of the time; and after a stop.
  std::function<void(const Project&)> save;
  /// Called with each dataset's corpus, before anything is trained on it.
  std::function<void(const Experiment&, const Corpus&)> onCorpus;
};

/// Runs the study, adds its results to the project, and returns them.
std::vector<ExperimentResult> runInProject(Project& project, const Study& study, const ProjectRunOptions& options,
                                           const Job& job);

/// Where a study that has no project is kept until it is finished: a file among the user's caches, whose name follows
/// from the study. Those that nobody has come back to for a month are removed.
std::filesystem::path checkpointOf(const Study& study);

}  // namespace lbpw
