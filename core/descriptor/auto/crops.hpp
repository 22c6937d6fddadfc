#pragma once

#include "core/descriptor/auto/layers.hpp"
#include "core/learn/training_set.hpp"

namespace lbpw {

/// At most about `most` training samples, ascending: as many of each class as of the others, as far as it has them.
std::vector<int> balancedSubset(const TrainingSet& training, int most);

/// Each of `layers` in a few hundred training samples.
std::vector<LayerCrops> drawCrops(const TrainingSet& training, const std::vector<Layer>& layers, const Job& job);

}  // namespace lbpw
