#include "core/tasks/task.hpp"

namespace lbpw {

const std::vector<Task>& allTasks() {
  static const std::vector<Task> tasks{classifyingTask(), segmentingTask(), inspectingTask(), regressingTask()};
  return tasks;
}

void requireTrainable(const Experiment& experiment, const Corpus& corpus, TaskKind task) {
  if (experiment.taskKind() != task || corpus.dataset().task != task) {
    throw Error("Training {} needs an experiment and a dataset for the task \"{}\".", taskOf(task).modelNoun,
                nameOf(task));
  }
  if (taskOf(task).methods(experiment, corpus.kind()).size() > 1)
    throw Error("A model has one method, not {}.", experiment.methods.size());
  if (corpus.options().preprocessing != experiment.preprocessing)
    throw Error("The corpus was not prepared with the experiment's preprocessing, which new samples would get.");
}

void protectInputs(const Experiment& experiment, RunFiles& run) {
  run.reads(experiment.data);
  Experiment visited = experiment;
  forEachSettingFile(visited, [&](const std::filesystem::path& file) { run.reads(file); });
}

}  // namespace lbpw
