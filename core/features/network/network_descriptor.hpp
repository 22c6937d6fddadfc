#pragma once

#include "core/features/method.hpp"
#include "core/features/network/frozen_network.hpp"
#include "core/learners/matrix.hpp"

namespace lbpw {

/// A network's pooled blocks, each at unit length. They are centred and scaled so that the squared distance between two
/// samples is about 1, and a weighted mean of the blocks' distances.
class NetworkDescriptor : public Descriptor {
 public:
  NetworkDescriptor(FrozenNetwork network, RowVector mean, RowVector scales);
  /// Learns from these samples, and chooses by validation how much more the deeper layers count. Returns their
  /// features too.
  static std::pair<NetworkDescriptor, Matrix> learn(FrozenNetwork network, const TrainingSet& training,
                                                    const std::vector<int>& samples, const Job& job);
  static NetworkDescriptor restore(const nlohmann::json& saved);

  const FrozenNetwork& network() const { return network_; }
  RowVector featuresOf(const Picture& picture) const;

  std::vector<FeatureBlock> blocks() const override;
  FeatureVector describe(const Media& media, const Job& job) const override;
  nlohmann::json save() const override;
  LearnedSummary learned() const override { return {}; }

 private:
  FrozenNetwork network_;
  RowVector mean_;
  RowVector scales_;
};

}  // namespace lbpw
