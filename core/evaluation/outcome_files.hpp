#pragma once

#include "core/evaluation/result.hpp"

// A result's outcomes and splits as CSV, and other programs' outcomes on those splits. Trials count from 1.
namespace lbpw {

/// Columns: method, trial, path, label, predicted, confidence, and score_CLASS for each class. After `label`, a
/// segmenter has accuracy and mean_iou instead, and an inspector predicted and score.
std::string outcomesCsv(const ExperimentResult& result);

/// Columns: trial, path, label, split ("train" or "test") and unit.
std::string splitsCsv(const ExperimentResult& result);

/// The methods in a file like `outcomesCsv`, ready to join those of `result`, which need only be planned.
/// Only `path` and `predicted` are required, and `trial` where a sample is tested more than once. Throws, naming the
/// line, unless each method predicts exactly the test samples of every split.
std::vector<MethodResult> readOutsideMethods(const std::filesystem::path& file, const ExperimentResult& result);

/// Adds them under titles of their own, and tests them against the others.
void addMethods(std::vector<MethodResult> methods, ExperimentResult& result);

}  // namespace lbpw
