#pragma once

#include "core/tasks/task.hpp"

// What the tasks that answer for each pixel share.
namespace lbpw {

/// `Task::methods`, where a method is a `CodeSettings`.
std::vector<TaskMethod> pixelMethods(const Experiment& experiment, MediaKind kind);

/// Fills in a prediction from its picture, and returns what writes its map.
using PixelPredictor = std::function<std::function<void()>(const Picture&, Prediction&, const Job&)>;

/// `Task::predict`: each file is read, judged and written before the next, but for a few small ones at once.
Predictions predictPixels(const InputSpec& input, const Dataset& files, const std::vector<std::filesystem::path>& maps,
                          const PixelPredictor& predict, const Job& job);

/// `Task::test`, where `judge` fills in an outcome from its picture and its labels.
TrialResult testPixels(const PixelModel& model, const Corpus& corpus, const std::vector<int>& samples,
                       const std::function<void(const Picture&, const cv::Mat& labels, Outcome&, const Job&)>& judge,
                       const Job& job);

}  // namespace lbpw
