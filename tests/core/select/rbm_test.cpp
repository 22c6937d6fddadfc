#include "core/select/rbm.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "core/base/random.hpp"
#include "tests/support/scratch.hpp"

namespace lbpw {
namespace {

/// Two prototypes of six bits, each bit flipped one time in seven.
std::vector<VisibleState> twoNoisyPrototypes() {
  Random random(1);
  std::vector<VisibleState> patterns(2000);
  for (VisibleState& pattern : patterns) {
    pattern = random.below(2) == 0 ? 0b000111 : 0b111000;
    for (int bit = 0; bit < 6; ++bit) pattern ^= unsigned(random.below(7) == 0) << bit;
  }
  return patterns;
}

double plainHiddenInput(const Rbm& rbm, std::size_t unit, VisibleState visible) {
  double input = rbm.hiddenBiases[unit];
  for (std::size_t i = 0; i < rbm.weights[unit].size(); ++i)
    input += double(int(visible >> i & 1)) * rbm.weights[unit][i];
  return input;
}

/// Σ over h of exp(−E(v, h)).
double unnormalisedProbability(const Rbm& rbm, VisibleState visible) {
  double product = 1;
  for (std::size_t i = 0; i < rbm.visibleBiases.size(); ++i)
    product *= std::exp(double(int(visible >> i & 1)) * rbm.visibleBiases[i]);
  for (std::size_t unit = 0; unit < rbm.weights.size(); ++unit)
    product *= 1 + std::exp(plainHiddenInput(rbm, unit, visible));
  return product;
}

double exactLogLikelihood(const Rbm& rbm, const std::vector<VisibleState>& patterns) {
  double partition = 0;
  for (unsigned visible = 0; visible < 1U << rbm.visibleBiases.size(); ++visible) {
    partition += unnormalisedProbability(rbm, visible);
  }
  double sum = 0;
  for (const VisibleState pattern : patterns) sum += std::log(unnormalisedProbability(rbm, pattern) / partition);
  return sum / double(patterns.size());
}

TEST(Rbm, TrainingRaisesTheExactLikelihoodAndLowersTheReconstructionError) {
  const std::vector<VisibleState> patterns = twoNoisyPrototypes();
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const Rbm untrained = trainRbm(patterns, {.visible = 6, .hidden = 3, .epochs = 0}, seed).rbm;
    const TrainedRbm trained = trainRbm(patterns, {.visible = 6, .hidden = 3}, seed);
    // Each bit is on half the time, so no bias can raise the likelihood: the gain is the weights'.
    EXPECT_GT(exactLogLikelihood(trained.rbm, patterns), exactLogLikelihood(untrained, patterns) + 0.8);
    ASSERT_EQ(trained.reconstructionErrors.size(), 100);
    EXPECT_LT(trained.reconstructionErrors.back(), 0.7 * trained.reconstructionErrors.front());
  }
}

TEST(Rbm, TheSeedAloneDecidesTheMachine) {
  const auto trained = [](std::uint64_t seed) {
    return trainRbm(twoNoisyPrototypes(), {.visible = 6, .hidden = 2, .epochs = 1, .batch = 33}, seed).rbm;
  };
  EXPECT_EQ(trained(1), trained(1));
  EXPECT_NE(trained(1), trained(2));
}

TEST(Rbm, DivergenceIsAnError) {
  EXPECT_THAT([] { trainRbm(twoNoisyPrototypes(), {.visible = 6, .batch = 10, .rate = 10, .decay = 1}, 1); },
              testing::refusesWith("diverged"));
}

TEST(HiddenLayer, TablesGiveThePlainSumsOfWeights) {
  Random random(2);
  for (const auto& [visible, hidden] : {std::pair(5, 1), {64, 12}, {100, 7}, {128, 24}}) {
    Rbm rbm{std::vector(hidden, std::vector<float>(visible)), {}, std::vector<float>(hidden, 0.25F)};
    for (std::vector<float>& row : rbm.weights) {
      for (float& weight : row) weight = float(random.below(33)) / 8 - 2;
    }
    const HiddenLayer layer(rbm.weights, rbm.hiddenBiases, visible);
    for (int trial = 0; trial < 50; ++trial) {
      const VisibleState high = random.next();
      const VisibleState pattern = (high << 64 | random.next()) >> (128 - visible);
      const HiddenLayer::Inputs inputs = layer.inputs(pattern);
      std::uint32_t state = 0;
      for (int unit = 0; unit < hidden; ++unit) {
        ASSERT_EQ(inputs[unit], plainHiddenInput(rbm, unit, pattern));
        state |= std::uint32_t(layer.probabilities(inputs)[unit] > 0.5) << unit;
      }
      ASSERT_EQ(layer.mostProbableState(inputs), state);
    }
  }
}

TEST(HiddenLayer, SampledStatesFollowTheProductOfTheUnitsProbabilities) {
  const std::vector<float> biases{-2, 0, 1, 0.5F, -0.3F};
  const HiddenLayer layer(std::vector(5, std::vector<float>(1)), biases, 1);
  constexpr int kDraws = 100'000;
  std::vector<int> counts(32);
  for (int draw = 0; draw < kDraws; ++draw) ++counts.at(layer.sampledState(layer.inputs(0), draw));
  for (int state = 0; state < 32; ++state) {
    double expected = kDraws;
    for (int unit = 0; unit < 5; ++unit)
      expected /= 1 + std::exp((state >> unit & 1) != 0 ? -biases[unit] : biases[unit]);
    EXPECT_NEAR(counts[state], expected, 4 * std::sqrt(expected)) << state;
  }
}

TEST(HiddenLayer, WeightsOfTheWrongShapeAreRefused) {
  EXPECT_THAT([] { return HiddenLayer({{1, 2}, {1}}, {0, 0}, 2); }, testing::refusesWith("do not fit"));
}

}  // namespace
}  // namespace lbpw
