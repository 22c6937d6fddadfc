#pragma once

#include "core/image/feature_maps.hpp"
#include "core/image/picture.hpp"

// Filter responses on a pyramid, so that a wide filter costs no more than a narrow one. The picture's sides are
// multiples of `kTileGrid`.
namespace lbpw {

/// How many pixels away a pixel can change a response of either bank.
constexpr int kFilterReach = 144;

/// The side in pixels of a cell of `shapeFilters`.
constexpr int kShapeCell = 2;

/// What places a boundary, whatever its direction: levels and bands, and at five scales the differences of Gaussians,
/// the gradient's length, and the eigenvalues of the Hessian and of the structure tensor, with its coherence.
FeatureMaps shapeFilters(const Picture& picture);
/// For each of them, the level of the pyramid that it sums up, from 0.
std::vector<int> shapeFilterScales(int bandCount);
inline int shapeFilterCount(int bandCount) { return int(shapeFilterScales(bandCount).size()); }
/// The same for a learner that adds its inputs up: the structure tensor's eigenvalues, whose tails are long, give way
/// to their fourth roots.
FeatureMaps evenShapeFilters(const Picture& picture);
/// Of either's planes, the level and each band's difference from it.
FeatureMaps levelsAmong(const FeatureMaps& shapeFilters, int bandCount);

/// What tells single pixels apart, at the picture's own size: the level, its differences from two blurs, and each
/// band's difference from it.
FeatureMaps pixelFilters(const Picture& picture);
inline int pixelFilterCount(int bandCount) { return 3 + bandCount; }

/// The side in pixels of a cell of `energyFilters`.
constexpr int kEnergyCell = 4;
constexpr int kEnergyScales = 4;
/// The place, within a scale, of the band-pass filter's energy.
constexpr int kBandEnergyFilter = 3;

/// What a flaw changes in a surface: at each scale, finest first, the local mean and extremes of a band-pass filter and
/// the energies of derivatives in four directions, the level, and last the tint of each band. They are taken of
/// logarithms, so exposure does not change them.
std::vector<FeatureMaps> energyFilters(const Picture& picture);
int energyFiltersPerScale(int bandCount);

}  // namespace lbpw
