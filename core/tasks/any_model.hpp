#pragma once

#include <variant>

#include "core/dataset/run_files.hpp"
#include "core/tasks/classify/model.hpp"
#include "core/tasks/inspect/inspector.hpp"
#include "core/tasks/regress/regressor.hpp"
#include "core/tasks/segment/segmenter.hpp"

namespace lbpw {

/// In the order of `TaskKind`.
using AnyModel = std::variant<Model, Segmenter, Inspector, Regressor>;

inline TaskKind taskKindOf(const AnyModel& model) { return TaskKind(model.index()); }
/// A classifier, or what a regressor wraps. Null for a model that labels pixels.
const Model* sampleModelOf(const AnyModel& model);
const Experiment& experimentOf(const AnyModel& model);
const InputSpec& inputOf(const AnyModel& model);
AnyModel withPixelRange(const AnyModel& model, const PixelRange& range);
/// Names the files that the model was trained from as inputs, as far as it knows them.
void protectTrainingFiles(const AnyModel& model, RunFiles& run);

/// Trains the experiment's one method, for its task, on the corpus's learnable samples. It tunes on those first.
AnyModel trainModel(const Experiment& experiment, const Corpus& corpus, const Job& job = {});

/// What to tell the user after training on `corpus`.
InputReport trainingProblems(const AnyModel& model, const Corpus& corpus);

/// `listFiles` for a model: folders and series are taken as at its training, where `frames` and `stated` do not say.
Dataset listFilesFor(const AnyModel& model, const std::vector<std::filesystem::path>& paths, const Job& job = {},
                     std::optional<bool> frames = {}, const StackOptions& stated = {});
/// A labelled dataset as the model reads it.
DataSource sourceFor(const AnyModel& model, DataSource data);

/// The maps and probabilities that `predictAll` will write. They become outputs of `run`, and `files` its inputs.
std::vector<std::filesystem::path> planMaps(const AnyModel& model, const Dataset& files, const PixelRequest& request,
                                            RunFiles& run);

/// Streams the samples of `files` (see `listFiles`) through the model, in bounded memory. If `request` names folders,
/// call `planMaps` first.
Predictions predictAll(const AnyModel& model, const Dataset& files, const Job& job = {},
                       const PixelRequest& request = {});

/// The label of the class with this name. Throws, listing the names, if there is none.
int labelNamed(const ClassLegend& legend, const std::string& name);

}  // namespace lbpw
