#include "core/store/model_file.hpp"

#include "core/base/json_arrays.hpp"
#include "core/features/network/frozen_network.hpp"
#include "core/store/container.hpp"
#include "core/tasks/task.hpp"
#include "version.inc"

namespace lbpw {
namespace {

/// Points a saved model that has a network to where that lies now.
void locateNetwork(nlohmann::json& saved, const std::filesystem::path& model, const std::filesystem::path& given) {
  nlohmann::json& owner = saved.contains("descriptor") ? saved["descriptor"] : saved;
  if (!owner.contains("network")) {
    if (!given.empty()) throw Error("{} uses no network.", model.string());
    return;
  }
  nlohmann::json& network = owner["network"];
  const auto isAt = [&](const std::filesystem::path& place) {
    network["file"] = absolute(place).string();
    FrozenNetwork::restore(network);
  };
  const std::filesystem::path stored = network.at("file").get<std::string>();
  try {
    isAt(given.empty() ? stored : given);
  } catch (const MissingNetwork&) {
    const std::filesystem::path beside = model.parent_path() / stored.filename();
    if (std::error_code unreachable; !given.empty() || !exists(beside, unreachable)) throw;
    isAt(beside);
  }
  nlohmann::json& text = saved.at("experiment").at("methods").at(0);
  MethodSpec method = MethodSpec::parse(text.get<std::string>());
  for (auto& [name, value] : method.values) {
    if (namesFile(name)) value = network["file"];
  }
  text = method.text();
}

}  // namespace

void saveModel(const AnyModel& model, const std::filesystem::path& file, Overwrite overwrite, const ModelNotes& notes) {
  RunFiles run(overwrite);
  protectTrainingFiles(model, run);
  run.writes(file, OutputKind::Model);
  nlohmann::json saved = std::visit([](const auto& one) { return one.save(); }, model);
  saved.update({{"task", nameOf(taskKindOf(model))}, {"notes", notes}});
  saved["program"] = kProgramVersion;
  writeContainer(kModelContainer, std::move(saved), file);
}

ModelFile readModelFile(const std::filesystem::path& file, std::optional<TaskKind> wanted,
                        const std::filesystem::path& network) {
  std::optional<ModelFile> found;
  std::exception_ptr networkFailure;  // No fault of the model's file.
  TaskKind task{};
  readContainer(kModelContainer, file, [&](nlohmann::json& saved, std::uint32_t version) {
    task = parseTask(saved.value("task", "classify"));
    if (wanted.value_or(task) != task) return;
    requireFiniteNumbers(saved);
    if (version < 4) saved[saved.contains("input") ? "input" : "experiment"]["preprocessing"]["earlier_reading"] = true;
    if (saved.contains("label_type")) saved["notes"]["label_type"] = saved["label_type"];
    try {
      locateNetwork(saved, file, network);
    } catch (const Error&) {
      networkFailure = std::current_exception();
      return;
    }
    found.emplace(ModelFile{taskOf(task).restore(saved), saved.value("notes", ModelNotes())});
    requireConsistent(experimentOf(found->model).taskKind() == task);
  });
  if (networkFailure) std::rethrow_exception(networkFailure);
  if (found) return std::move(*found);
  throw Error("{} is {}, not {}.", file.string(), taskOf(task).modelNoun, taskOf(wanted.value_or(task)).modelNoun);
}

}  // namespace lbpw
