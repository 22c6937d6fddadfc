#pragma once

#include "core/features/method.hpp"
#include "core/features/network/frozen_network.hpp"

namespace lbpw {

/// The finished `bank` with a network's features as one more part, whose share of the kernel is chosen by validation.
/// Its first `turned` augmentations are turned ones, of each sample in order.
Fitted withNetworkPart(Fitted bank, int turned, FrozenNetwork network, const TrainingSet& training, const Job& job);
DescriptorPtr restoreWithNetworkPart(const nlohmann::json& saved);

}  // namespace lbpw
