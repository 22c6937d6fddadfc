#pragma once

#include "core/tasks/task.hpp"

// What the tasks that answer for each pixel share.
namespace lbpw {

/// The codes of a method, where "auto" stands for those that serve the task best.
CodeSettings codeSettingsOf(const MethodSpec& method, TaskKind task);

/// `Task::methods`, where a method is a `CodeSettings`.
std::vector<TaskMethod> pixelMethods(const Experiment& experiment, MediaKind kind);

/// For each sample, the files that a request asks for. A list is empty where its folder is.
struct MapFiles {
  std::vector<std::filesystem::path> maps, probabilities;
};
MapFiles mapFilesOf(const AnyModel& model, const Dataset& files, const PixelRequest& request);

/// The one that is `stated`, or else what the sample's file says.
PixelSize pixelSizeOf(const Sample& sample, const std::optional<PixelSize>& stated);

/// Fills in a prediction that has its paths and its pixel size. What it throws skips the sample. It returns the rest of
/// the work, which writes the files that the prediction names, and whose failure ends the run.
template <class Input>
using PixelPredictor = std::function<std::function<void()>(const Input&, Prediction&, const Job&)>;

/// `Task::predict`: each file is read, judged and written before the next, but for a few small ones at once.
/// An image's rest is only done if there are files to write.
Predictions predictPixels(const AnyModel& model, const Dataset& files, const PixelRequest& request,
                          const PixelPredictor<Media>& predict, const Job& job);
Predictions predictVoxels(const AnyModel& model, const Dataset& files, const PixelRequest& request,
                          const PixelPredictor<Volume>& predict, const Job& job);

/// `Task::test`, where `judge` fills in an outcome that names its sample.
TrialResult testPixels(const PixelModel& model, const Corpus& corpus, const std::vector<int>& samples,
                       const std::function<void(Outcome&, const Job&)>& judge, const Job& job);

}  // namespace lbpw
