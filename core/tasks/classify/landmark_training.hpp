#pragma once

#include "core/tasks/classify/model.hpp"

// `LandmarkRidge` in steps that may run on different machines. The pilot is a model of a `LandmarkPlan`'s landmarks,
// and `classSizes` counts all samples of each of its classes.
namespace lbpw {

/// The sums of samples that are labelled as the pilot's are, but are not among them. Throws for one that cannot be
/// used.
cv::Mat sumsOfShard(const Model& pilot, const std::vector<int>& classSizes, const Dataset& shard, const Job& job = {});

/// The model of all samples, from the added sums of the plan's other samples and those of its waiting ones. An empty
/// matrix stands for no samples.
Model modelFromSums(const Model& pilot, const std::vector<int>& classSizes, const cv::Mat& others,
                    const cv::Mat& waiting, const std::vector<int>& heldOut, const Job& job = {});

}  // namespace lbpw
