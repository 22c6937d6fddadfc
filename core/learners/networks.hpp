#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>

#include "core/base/job.hpp"
#include "core/image/feature_maps.hpp"
#include "core/learners/examples.hpp"

namespace lbpw {

struct NetworkSettings {
  int hidden = 16;
  int steps = 150;      ///< Of Adam, whose rate falls evenly to 0.
  int batch = 128;      ///< The examples of a step.
  float decay = 0.01F;  ///< The penalty on the squares of the weights.
  float noise = 0.4F;   ///< σ of the noise that every input gets in training. It makes the network seek wide margins.
  /// The spread that each feature is scaled to. Under noise and decay, a faint feature is used only if it must be.
  std::vector<float> spreads;
  std::uint64_t seed = 1;
};

/// The mean of a few perceptrons, each with one hidden layer of rectified units and a softmax. It is applied to whole
/// planes of features, which are first cut to the range that training saw.
class Networks {
 public:
  /// The rows of `population` give each feature's mean and spread. A class without examples gets no probability.
  static Networks fit(const Examples& examples, const cv::Mat& population, int classCount,
                      std::span<const NetworkSettings> members, const Job& job);

  FeatureMaps probabilities(const FeatureMaps& features) const;

  nlohmann::json save() const;
  static Networks restore(const nlohmann::json& saved, int featureCount, int classCount);

 private:
  /// Affine maps, with their offsets in a last column.
  struct Member {
    cv::Mat hidden;
    cv::Mat output;
  };

  cv::Mat ranges_;  ///< A row for each feature: its least, mean and greatest value.
  std::vector<Member> members_;
};

}  // namespace lbpw
