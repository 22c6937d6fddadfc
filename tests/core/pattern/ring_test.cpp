#include "core/pattern/bit_test.hpp"

#include <gtest/gtest.h>

#include <map>
#include <numbers>

namespace lbpw {
namespace {

using PixelWeights = std::map<std::pair<int, int>, float>;

/// The probe's weights by pixel, after `move` has moved each pixel.
template <class Move>
PixelWeights weightsByPixel(const Probe& probe, Move move) {
  PixelWeights weights;
  for (int k = 0; k < 4; ++k) weights[move(probe.pixels[k].dx, probe.pixels[k].dy)] += probe.weights[k];
  return weights;
}

TEST(Ring, WeightsSumToExactlyOneAndCentreOnTheTruePoint) {
  for (int points = 2; points <= 32; ++points) {
    for (const double radius : {0.5, 1.0, 1.5, 2.0, 3.0, 7.3}) {
      const Ring ring = circle(points, radius);
      for (int p = 0; p < points; ++p) {
        double sum = 0;
        cv::Point2d centroid;
        for (int k = 0; k < 4; ++k) {
          ASSERT_GE(ring[p].weights[k], 0);
          sum += ring[p].weights[k];
          centroid += ring[p].weights[k] * cv::Point2d(ring[p].pixels[k].dx, ring[p].pixels[k].dy);
        }
        const double angle = 2 * std::numbers::pi * p / points;
        ASSERT_EQ(sum, 1);
        ASSERT_NEAR(centroid.x, radius * std::cos(angle), Probe::kWeightStep);
        ASSERT_NEAR(centroid.y, -radius * std::sin(angle), Probe::kWeightStep);
      }
    }
  }
}

TEST(Ring, WeightsAreBilinear) {
  const Probe probe = ringThrough({{1.25, -0.5}}).front();
  EXPECT_EQ(weightsByPixel(probe, [](int x, int y) { return std::pair(x, y); }),
            (PixelWeights{{{1, 0}, 0.375F}, {{1, -1}, 0.375F}, {{2, 0}, 0.125F}, {{2, -1}, 0.125F}}));
}

TEST(Ring, TurningOrMirroringACircleOnlyPermutesItsWeights) {
  const auto same = [](int x, int y) { return std::pair(x, y); };
  for (int points = 4; points <= 32; points += 4) {
    for (const double radius : {1.0, 1.5, 2.0, 3.0, 5.0, 1 + 0x1p-16}) {
      const Ring ring = circle(points, radius);
      for (int p = 0; p < points; ++p) {
        ASSERT_EQ(weightsByPixel(ring[p], [](int x, int y) { return std::pair(y, -x); }),
                  weightsByPixel(ring[(p + points / 4) % points], same));
        ASSERT_EQ(weightsByPixel(ring[p], [](int x, int y) { return std::pair(x, -y); }),
                  weightsByPixel(ring[(points - p) % points], same));
      }
    }
  }
}

TEST(Ring, TheMarginIsTheRadiusRoundedUp) {
  EXPECT_EQ(marginOf({circle(8, 1)}), (Neighbourhood{1, 0}));
  EXPECT_EQ(marginOf({circle(24, 3), circle(8, 1)}), (Neighbourhood{3, 0}));
  EXPECT_EQ(marginOf({circle(8, 2.1)}), (Neighbourhood{3, 0}));
  EXPECT_EQ(marginOf({ringThrough(ellipsePoints(8, 1, 2), RingPlane::YT)}), (Neighbourhood{1, 2}));
}

}  // namespace
}  // namespace lbpw
