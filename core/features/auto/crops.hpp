#pragma once

#include "core/features/auto/layers.hpp"
#include "core/select/training_set.hpp"

namespace lbpw {

/// Each of `layers` in a few hundred training samples.
std::vector<LayerCrops> drawCrops(const TrainingSet& training, const std::vector<Layer>& layers, const Job& job);

}  // namespace lbpw
