#include "core/tasks/any_model.hpp"

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/dataset/labels/label_export.hpp"
#include "core/tasks/task.hpp"

namespace lbpw {

const Experiment& experimentOf(const AnyModel& model) {
  return std::visit([](const auto& one) -> const Experiment& { return one.experiment(); }, model);
}

const InputSpec& inputOf(const AnyModel& model) {
  return std::visit([](const auto& one) -> const InputSpec& { return one.input(); }, model);
}

AnyModel withPixelRange(const AnyModel& model, const PixelRange& range) {
  InputSpec input = inputOf(model);
  input.preprocessing.range = range;
  return std::visit([&](const auto& one) -> AnyModel { return one.withInput(input); }, model);
}

void protectTrainingFiles(const AnyModel& model, RunFiles& run) {
  protectInputs(experimentOf(model), run);
  if (const auto* classifier = std::get_if<Model>(&model)) run.reads(classifier->trainingData());
}

AnyModel trainModel(const Experiment& experiment, const Corpus& corpus, const Job& job) {
  return taskOf(experiment).train(experiment, corpus, job);
}

InputReport trainingProblems(const AnyModel& model, const Corpus& corpus) {
  return std::visit(
      [&](const auto& one) -> InputReport {
        if constexpr (requires { one.trainingData(); }) {
          return {one.trainingData().skipped, one.trainingData().warnings};
        } else {
          InputReport report{corpus.dataset().skipped, corpus.dataset().warnings};
          std::ranges::copy(one.warnings(), std::back_inserter(report.warnings));
          return report;
        }
      },
      model);
}

std::vector<std::filesystem::path> planMaps(const AnyModel& model, const Dataset& files,
                                            const std::filesystem::path& folder, RunFiles& run) {
  const Task::Map kind = taskOf(taskKindOf(model)).map;
  if (kind == Task::Map::None) throw Error("A classifier makes no maps.");
  run.reads(files).writesInto(folder);
  std::vector<std::filesystem::path> images(files.samples.size());
  std::ranges::transform(files.samples, images.begin(), &Sample::path);
  std::vector<std::filesystem::path> maps = mapFiles(images, folder, kind == Task::Map::Scores);
  for (std::size_t index = 0; index < maps.size(); ++index) {
    if (std::error_code missing; equivalent(absolute(images[index]).parent_path(), folder, missing)) {
      throw Error(
          fmt::format("The maps would lie among the images in {}, and could overwrite them. Choose another folder.",
                      folder.native()));
    }
    run.writes(maps[index], OutputKind::Map);
  }
  return maps;
}

Predictions predictAll(const AnyModel& model, const Dataset& files, const Job& job,
                       const std::vector<std::filesystem::path>& maps) {
  if (!maps.empty()) makeFolder(maps.front().parent_path());
  return taskOf(taskKindOf(model)).predict(model, files, maps, job);
}

}  // namespace lbpw
