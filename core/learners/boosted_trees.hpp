#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>

#include "core/base/job.hpp"
#include "core/image/feature_maps.hpp"
#include "core/learners/examples.hpp"

namespace lbpw {

struct BoostingSettings {
  int rounds = 25;             ///< Each adds a tree for every class, or one tree where there are two classes.
  double rate = 0.35;          ///< The share of each tree's correction that is applied.
  double featureShare = 0.5;   ///< Of the features that a tree may use.
  double leastLeafWeight = 1;  ///< The least sum of second derivatives in a leaf.
  std::uint64_t seed = 1;
};

/// Gradient-boosted trees. XGBoost grows them; they are kept as plain arrays, which every later version can read, and
/// which are applied to whole planes of features.
class BoostedTrees {
 public:
  static BoostedTrees fit(const Examples& examples, int classCount, const BoostingSettings& settings, const Job& job);

  /// A plane for each class, whose softmax is its probability. Of two classes, the first has zeros.
  FeatureMaps scores(const FeatureMaps& features) const;
  FeatureMaps probabilities(const FeatureMaps& features) const;

  nlohmann::json save() const;
  static BoostedTrees restore(const nlohmann::json& saved, int featureCount, int classCount);

 private:
  /// Every tree is complete, in the order of a heap. A branch that ended early goes on to leaves of one value.
  static constexpr int kDepth = 6;
  static constexpr int kLeaves = 1 << kDepth;

  void addBranch(const nlohmann::json& tree, int node, int place);

  int classCount_ = 0;
  std::vector<std::int32_t> features_;  ///< `kLeaves` for each tree, with the root at 1.
  std::vector<float> thresholds_;       ///< Likewise; a value under it goes left.
  std::vector<float> leaves_;
};

}  // namespace lbpw
