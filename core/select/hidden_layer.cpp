#include "core/select/hidden_layer.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/random.hpp"

namespace lbpw {
namespace {

constexpr int kNoiseBits = 12;
constexpr int kUnitsPerDraw = 4;
constexpr int kNoiseLevels = 1 << kNoiseBits;

}  // namespace

HiddenLayer::HiddenLayer(const std::vector<std::vector<float>>& weights, const std::vector<float>& biases,
                         int visibleUnits)
    : units_(int(biases.size())), groups_((units_ + kGroupUnits - 1) / kGroupUnits), bytes_((visibleUnits + 7) / 8) {
  const auto isWholeRow = [&](const std::vector<float>& row) { return int(row.size()) == visibleUnits; };
  if (units_ > kMostHiddenUnits || weights.size() != biases.size() || !std::ranges::all_of(weights, isWholeRow)) {
    throw Error("The RBM's weights do not fit its units.");
  }
  sums_.resize(groups_ * bytes_ * 256);
  for (int unit = 0; unit < units_; ++unit) {
    for (int byte = 0; byte < bytes_; ++byte) {
      const int bits = std::min(8, visibleUnits - 8 * byte);
      for (int value = 0; value < 256; ++value) {
        float sum = byte == 0 ? biases[unit] : 0;
        for (int bit = 0; bit < bits; ++bit) sum += float(value >> bit & 1) * weights[unit][8 * byte + bit];
        sums_[(unit / kGroupUnits * bytes_ + byte) * 256 + value][unit % kGroupUnits] = sum;
      }
    }
  }
  for (int level = 0; level < kNoiseLevels; ++level) {
    logisticQuantiles_.push_back(float(std::log((level + 0.5) / (kNoiseLevels - level - 0.5))));
  }
}

HiddenLayer::Inputs HiddenLayer::inputs(VisibleState visible) const {
  using Sum = Eigen::Array<float, kGroupUnits, 1>;
  Inputs inputs;
  const Group* table = sums_.data();
  for (int group = 0; group < groups_; ++group) {
    Sum sum = Sum::Zero();
    VisibleState rest = visible;
    for (int byte = 0; byte < bytes_; ++byte, table += 256, rest >>= 8)
      sum += Sum::Map(table[std::uint8_t(rest)].data());
    Sum::Map(&inputs[group * kGroupUnits]) = sum;
  }
  return inputs;
}

std::vector<double> HiddenLayer::probabilities(const Inputs& inputs) const {
  return mapped(indicesBelow(units_), [&](int unit) { return 1 / (1 + std::exp(-double(inputs[unit]))); });
}

std::uint32_t HiddenLayer::mostProbableState(const Inputs& inputs) const {
  std::uint32_t state = 0;
  for (int unit = 0; unit < units_; ++unit) state |= std::uint32_t(inputs[unit] > 0) << unit;
  return state;
}

// A unit is on with probability σ(input) if it is on whenever its input exceeds logistic noise: no exponential needed.
std::uint32_t HiddenLayer::sampledState(const Inputs& inputs, std::uint64_t key) const {
  Random random(key);
  std::uint32_t state = 0;
  for (int first = 0; first < units_; first += kUnitsPerDraw) {
    const std::uint64_t noise = random.next();
    std::uint32_t group = 0;
#pragma GCC unroll 4
    for (int unit = 0; unit < kUnitsPerDraw; ++unit) {
      const float bar = logisticQuantiles_[(noise >> (unit * kNoiseBits)) % kNoiseLevels];
      group |= std::uint32_t(inputs[first + unit] > bar) << unit;
    }
    state |= group << first;
  }
  return state & ((1U << units_) - 1);
}

}  // namespace lbpw
