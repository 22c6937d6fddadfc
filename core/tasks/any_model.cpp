#include "core/tasks/any_model.hpp"

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/codecs/names.hpp"
#include "core/tasks/pixel_task.hpp"
#include "core/tasks/sweeps.hpp"
#include "core/tasks/tuning.hpp"

namespace lbpw {

const Model* sampleModelOf(const AnyModel& model) {
  const auto* regressor = std::get_if<Regressor>(&model);
  return regressor ? &regressor->model() : std::get_if<Model>(&model);
}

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
  if (const Model* kept = sampleModelOf(model)) run.reads(kept->trainingData());
}

AnyModel trainModel(const Experiment& experiment, const Corpus& corpus, const Job& job) {
  requireTrainable(experiment, corpus, experiment.taskKind());
  const double tuning = experiment.tunings.empty() ? 0 : 0.8;
  const ParameterValues tuned = chooseTunedValues(experiment, corpus, job.part(0, tuning));
  return taskOf(experiment)
      .train(aloneWith(experiment, experiment.methods.front(), tuned), corpus, job.part(tuning, 1));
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

DataSource sourceFor(const AnyModel& model, DataSource data) {
  const InputSpec& input = inputOf(model);
  const std::optional<bool> asked = data.stack.volumes ? data.stack.volumes : experimentOf(model).data.stack.volumes;
  data.stack = input.stackOptions(data.stack);
  if (std::error_code absent; data.target.empty() && is_regular_file(data.path, absent))
    data.target = experimentOf(model).data.target;
  // Numbered images are only sections where the user has said so, now or then.
  if (input.grid && asked != true) data.stack.volumes.reset();
  if (input.takesAnyStack && asked == true) data.stack.volumes = true;
  return data;
}

Dataset listFilesFor(const AnyModel& model, const std::vector<std::filesystem::path>& paths, const Job& job,
                     std::optional<bool> frames, const StackOptions& stated) {
  const DataSource& trained = experimentOf(model).data;
  const DataSource source = sourceFor(model, {.frames = frames.value_or(trained.frames), .stack = stated});
  // A segmenter that was trained without volumes takes the files of a series one by one.
  StackOptions listing = source.stack;
  if (!listing.volumes && trained.stack.volumes == false) listing.volumes = false;
  Dataset files = listFiles(paths, source.frames, job, listing);
  for (Sample& sample : files.samples) sample.region.stack.volumes = source.stackOptions().volumes;
  return files;
}

std::vector<std::filesystem::path> planMaps(const AnyModel& model, const Dataset& files, const PixelRequest& request,
                                            RunFiles& run) {
  const auto [maps, probabilities] = mapFilesOf(model, files, request);
  std::vector<std::filesystem::path> all;
  for (const auto& [folder, own] : {std::tie(request.maps, maps), std::tie(request.probabilities, probabilities)}) {
    if (folder.empty()) continue;
    run.reads(files).writesInto(folder);
    for (std::size_t index = 0; index < own.size(); ++index) {
      if (std::error_code missing; equivalent(absolute(files.samples[index].path).parent_path(), folder, missing)) {
        throw Error(
            fmt::format("The maps would lie among the images in {}, and could overwrite them. Choose another folder.",
                        folder.string()));
      }
      run.writes(all.emplace_back(own[index]), OutputKind::Map);
    }
  }
  return all;
}

Predictions predictAll(const AnyModel& model, const Dataset& files, const Job& job, const PixelRequest& request) {
  return taskOf(taskKindOf(model)).predict(model, files, request, job);
}

int labelNamed(const ClassLegend& legend, const std::string& name) {
  const auto found = std::ranges::find(legend.classes, name, &PixelClass::name);
  if (found == legend.classes.end())
    throw Error(fmt::format("The model has no class '{}', but {}.", name, someNames(legend.names())));
  return int(found - legend.classes.begin());
}

}  // namespace lbpw
