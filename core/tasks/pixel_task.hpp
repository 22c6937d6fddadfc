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

/// Fills in a prediction that has its paths and its pixel size, and returns what writes the files that it names.
using PixelPredictor = std::function<std::function<void()>(const Media&, Prediction&, const Job&)>;

/// `Task::predict`: each file is read, judged and written before the next, but for a few small ones at once.
Predictions predictPixels(const AnyModel& model, const Dataset& files, const PixelRequest& request,
                          const PixelPredictor& predict, const Job& job);

/// `Task::test`, where `judge` fills in an outcome from its picture and its labels.
TrialResult testPixels(const PixelModel& model, const Corpus& corpus, const std::vector<int>& samples,
                       const std::function<void(const Picture&, const cv::Mat& labels, Outcome&, const Job&)>& judge,
                       const Job& job);

}  // namespace lbpw
