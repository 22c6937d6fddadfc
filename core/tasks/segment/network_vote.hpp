#pragma once

#include "core/features/network/frozen_network.hpp"
#include "core/select/training_set.hpp"

namespace lbpw {

/// A pretrained network's say in a segmenter: ridge regression of the classes on its cells. They are too coarse to
/// place a boundary, so the vote only tilts the probabilities of the other steps.
class NetworkVote {
 public:
  NetworkVote(FrozenNetwork network, const TrainingSet& training, int classCount, const Job& job);
  NetworkVote(const nlohmann::json& saved, int classCount);
  void save(nlohmann::json& saved) const;

  const FrozenNetwork& network() const { return network_; }
  /// `probabilities` are those of `area` in the whole image or section.
  void tilt(FeatureMaps& probabilities, const Picture& picture, cv::Rect area, const Job& job) const;

 private:
  FrozenNetwork network_;
  cv::Mat weights_;  ///< A row for each class, with its offset in a last column.
};

}  // namespace lbpw
