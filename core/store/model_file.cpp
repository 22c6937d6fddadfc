#include "core/store/model_file.hpp"

#include "core/base/json_arrays.hpp"
#include "core/store/container.hpp"
#include "core/tasks/task.hpp"

namespace lbpw {

void saveModel(const AnyModel& model, const std::filesystem::path& file, Overwrite overwrite, const ModelNotes& notes) {
  RunFiles run(overwrite);
  protectTrainingFiles(model, run);
  run.writes(file, OutputKind::Model);
  nlohmann::json saved = std::visit([](const auto& one) { return one.save(); }, model);
  saved.update({{"task", nameOf(taskKindOf(model))}, {"notes", notes}});
  writeContainer(kModelContainer, std::move(saved), file);
}

ModelFile readModelFile(const std::filesystem::path& file, std::optional<TaskKind> wanted) {
  std::optional<ModelFile> found;
  TaskKind task{};
  readContainer(kModelContainer, file, [&](nlohmann::json& saved, std::uint32_t version) {
    task = parseTask(saved.value("task", "classify"));
    if (wanted.value_or(task) != task) return;
    requireFiniteNumbers(saved);
    if (version < 4) saved[saved.contains("input") ? "input" : "experiment"]["preprocessing"]["earlier_reading"] = true;
    if (saved.contains("label_type")) saved["notes"]["label_type"] = saved["label_type"];
    found.emplace(ModelFile{taskOf(task).restore(saved), saved.value("notes", ModelNotes())});
    requireConsistent(experimentOf(found->model).taskKind() == task);
  });
  if (found) return std::move(*found);
  throw Error("{} is {}, not {}.", file.native(), taskOf(task).modelNoun, taskOf(wanted.value_or(task)).modelNoun);
}

}  // namespace lbpw
