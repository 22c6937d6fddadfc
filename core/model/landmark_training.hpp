#pragma once

#include <span>

#include "core/model/model.hpp"

namespace lbpw {

/// Kernel ridge on any number of samples, in time linear in them and in bounded memory (Nyström's method).
///
/// A pilot model, trained on some of the samples, gives the features, the kernel and the landmarks: its own training
/// rows. With K the kernel between samples and landmarks, L that among the landmarks, W the classes' weights and T the
/// targets, the new weights solve (KᵀWK + λL) α = KᵀWT. Both products are sums over samples, so shards can be read
/// anywhere and in any order. Any thread may use it.
class LandmarkTraining {
 public:
  /// `classSizes` counts all samples, the pilot's too. Throws unless the pilot classifies by kernel ridge.
  LandmarkTraining(const Model& pilot, const std::vector<int>& classSizes);

  /// CV_64FC1: [KᵀWK | KᵀWT] of these samples, which are labelled as the pilot's are but are not among them. Only the
  /// lower triangle of the first part is filled. Throws for a sample that cannot be used.
  cv::Mat sumsOf(const Dataset& shard, const Job& job = {}) const;

  /// The model of the pilot's samples and of those behind both sums. Its probabilities are calibrated on the pilot's
  /// samples `heldOut`, by a fit without them and without `heldOutSums`, which has the rest of their groups.
  /// An empty matrix stands for no samples.
  Model finish(const cv::Mat& sums, const cv::Mat& heldOutSums, const std::vector<int>& heldOut,
               const Job& job = {}) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace lbpw
