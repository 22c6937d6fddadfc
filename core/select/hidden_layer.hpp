#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/select/rbm.hpp"

namespace lbpw {

/// An RBM's hidden units, arranged to be evaluated at every pixel. In a hidden state, bit j is unit j.
class HiddenLayer {
 public:
  /// The input q + Wᵀv of each unit; the entries beyond the units mean nothing.
  using Inputs = std::array<float, kMostHiddenUnits>;

  /// `weights` holds a row of `visibleUnits` for each bias; throws if it does not.
  HiddenLayer(const std::vector<std::vector<float>>& weights, const std::vector<float>& biases, int visibleUnits);

  Inputs inputs(VisibleState visible) const;
  std::vector<double> probabilities(const Inputs& inputs) const;
  std::uint32_t mostProbableState(const Inputs& inputs) const;
  /// A Gibbs sample that depends on nothing but the inputs and `key`. Probabilities are resolved to 2⁻¹².
  std::uint32_t sampledState(const Inputs& inputs, std::uint64_t key) const;

 private:
  static constexpr int kGroupUnits = 8;
  struct alignas(32) Group : std::array<float, kGroupUnits> {};

  int units_;
  int groups_;
  int bytes_;
  /// For each group of units, each byte of the visible state and each of its 256 values: the sum of its weights.
  /// The first byte's sums include the biases.
  std::vector<Group> sums_;
  std::vector<float> logisticQuantiles_;
};

}  // namespace lbpw
