#pragma once

#include "core/descriptor/auto/layers.hpp"
#include "core/learn/training_set.hpp"

namespace lbpw {

/// Each of `layers` in a few hundred training samples.
std::vector<LayerCrops> drawCrops(const TrainingSet& training, const std::vector<Layer>& layers, const Job& job);

}  // namespace lbpw
