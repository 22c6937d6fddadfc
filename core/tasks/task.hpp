#pragma once

#include "core/tasks/any_model.hpp"
#include "core/tasks/outcome.hpp"

namespace lbpw {

/// One method of an experiment, as its task reads it.
struct TaskMethod {
  std::string name;   ///< As typed.
  std::string title;  ///< As shown.
  Needs needs;
  double effort = 1;  ///< Its time beside the others', roughly.
};

/// One training on a split, and its tests.
struct Trial {
  Split split;
  std::size_t number = 0;  ///< From 0.
  /// It has a result for the test samples as each of these has them; as they are, if null.
  std::vector<const Corpus*> tested{nullptr};
  bool answersOnly = false;  ///< Nobody reads the outcomes' probabilities, so they need no calibration.
};

using TrialFunction = std::function<std::vector<TrialResult>(const Trial&, const Job&)>;

/// A task's one declaration: how it learns, how it answers, and how its outcomes are tallied. Listing, loading,
/// splitting, intervals, tests, storing and reporting are the same for all.
struct Task {
  enum class Map { None, Labels, Scores };

  TaskKind kind;
  std::string modelNoun;  ///< For instance "a segmenter".
  Map map = Map::None;
  std::vector<TaskMetric> metrics;  ///< Methods are compared by the first.

  /// Throws, with the reason, for settings that cannot run on this kind of sample.
  std::function<std::vector<TaskMethod>(const Experiment&, MediaKind)> methods;
  std::function<AnyModel(const Experiment&, const Corpus&, const Job&)> train;
  /// An outcome for each of these samples, of a corpus that is prepared as the model's input.
  std::function<TrialResult(const AnyModel&, const Corpus&, const std::vector<int>&, const Job&)> test;
  std::function<Predictions(const AnyModel&, const Dataset&, const PixelRequest&, const Job&)> predict;
  std::function<AnyModel(const nlohmann::json&)> restore;
  /// The trials of an experiment's one method, where they can share work. If absent, each calls `train` and `test`.
  std::function<TrialFunction(const Experiment&, const Corpus&, std::shared_ptr<Memo>)> trials;
};

Task classifyingTask();
Task segmentingTask();
Task inspectingTask();
Task regressingTask();

/// In the order of `TaskKind`.
const std::vector<Task>& allTasks();
inline const Task& taskOf(TaskKind kind) { return allTasks().at(std::size_t(kind)); }
inline const Task& taskOf(const Experiment& experiment) { return taskOf(experiment.taskKind()); }

/// Throws unless the experiment is one method of `task`, and the corpus is listed and prepared for it.
void requireTrainable(const Experiment& experiment, const Corpus& corpus, TaskKind task);

/// Names the files and folders that the experiment's settings refer to as inputs.
void protectInputs(const Experiment& experiment, RunFiles& run);

}  // namespace lbpw
