#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/base/job.hpp"

namespace lbpw {

/// The states of the visible units; bit i is unit i.
using VisibleState = __uint128_t;
constexpr int kMostVisibleUnits = 128;
constexpr int kMostHiddenUnits = 24;

/// A restricted Boltzmann machine of binary units, with energy E(v, h) = −p·v − q·h − vᵀWh.
struct Rbm {
  std::vector<std::vector<float>> weights;  ///< Per hidden unit, one for each visible unit.
  std::vector<float> visibleBiases;
  std::vector<float> hiddenBiases;
  bool operator==(const Rbm&) const = default;
};

/// The defaults are those of Liang et al., section 4.1.
struct RbmSettings {
  int visible = 64;
  int hidden = 8;
  int epochs = 5;
  int batch = 100;
  double rate = 0.1;
  double momentum = 0.95;
  double decay = 1e-5;
};

struct TrainedRbm {
  Rbm rbm;
  std::vector<double> reconstructionErrors;  ///< Mean squared, per visible unit, at even steps through all epochs.
};

/// One-step contrastive divergence (CD-1): a Gibbs sample of the hidden units, and from it one of the visible units.
/// The gradient takes the hidden units' probabilities, which lowers its noise.
TrainedRbm trainRbm(std::vector<VisibleState> patterns, const RbmSettings& settings, std::uint64_t seed,
                    const Job& job = {});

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
