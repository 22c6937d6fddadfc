#pragma once

#include <cstdint>
#include <vector>

namespace lbpw {

/// Kernel ridge can then still be solved exactly for them and for `auto`'s augmentations.
constexpr int kMostLandmarks = 22'000;
void requireLandmarksFit(int count);

/// What each sample of a large set does for `LandmarkRidge`. All lists ascend.
struct LandmarkPlan {
  std::vector<int> landmarks;
  std::vector<int> heldOut;  ///< The places among `landmarks` of those that calibrate the probabilities.
  std::vector<int> others;   ///< The samples that are only summed,
  std::vector<int> waiting;  ///< and those that share a unit with a held-out one, so are summed after calibration.
};

/// How many of `count` landmarks each class gets: half are shared evenly, and half by the classes' sizes.
/// Throws if they are too few for the classes, or too many to solve for.
std::vector<int> landmarkQuotas(const std::vector<int>& classSizes, int count);

/// Draws up to its quota from each class, and holds out about a fifth of them in whole `units`, such as groups.
/// It does not depend on how classes or units are numbered.
LandmarkPlan planLandmarks(const std::vector<int>& labels, const std::vector<int>& units, std::vector<int> quotas,
                           std::uint64_t seed);

}  // namespace lbpw
