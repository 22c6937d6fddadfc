#pragma once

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

}  // namespace lbpw
