#include "app/lbpw/flags/model_flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/base/atomic_file.hpp"
#include "core/features/network/frozen_network.hpp"
#include "core/store/prediction_file.hpp"

namespace lbpw::cli {

AnyModel modelIn(const PathOption& file, const PathOption& network, std::optional<TaskKind> wanted) try {
  return readModelFile(file.get(), wanted, network.get()).model;
} catch (const MissingNetwork& cause) {
  throw Error("{}{}", cause.what(), network ? "" : " Say where the model's network is now with --network FILE.onnx.");
}

AnyModel ModelFlags::load(Run& run, std::optional<TaskKind> wanted) const {
  const AnyModel model = modelIn(file, network, wanted);
  protectTrainingFiles(model, run.files.reads(file.get()));
  return range ? withPixelRange(model, *range) : model;
}

Dataset FilesFlags::list(const AnyModel& model, Run& run) const {
  if (paths.empty()) throw UsageError("PATH is required: name the files or folders to answer for.");
  bool asClips = experimentOf(model).data.frames;
  applyEither(frames, noFrames, asClips);
  Dataset files = listFilesFor(model, {paths.begin(), paths.end()}, run.job.quiet(), asClips, stacks.options());
  run.files.reads(files);
  if (output) run.files.writes(*output);
  return files;
}

void FilesFlags::finish(const AnyModel& model, const Predictions& found, const std::optional<ReviewRule>& review,
                        Answer& answer) const {
  reportProblems(found.skipped, found.warnings, answer);
  if (found.predictions.empty()) {
    throw Error(fmt::format("There are no {} that this model can {} in {}.",
                            inputOf(model).grid            ? "volumes"
                            : inputOf(model).takesAnyStack ? "inputs"
                                                           : pluralOf(inputOf(model).kind),
                            nameOf(taskKindOf(model)), fmt::join(paths, ", ")));
  }
  if (output) writeAtomically(*output, predictionsCsv(model, found, review));
}

}  // namespace lbpw::cli
