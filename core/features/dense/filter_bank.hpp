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
/// For each of them, about how many pixels across it sums up; 0 for a level or a band.
std::vector<int> shapeFilterWidths(int bandCount);
inline int shapeFilterCount(int bandCount) { return int(shapeFilterWidths(bandCount).size()); }
/// So many of them come first, and are levels and bands.
inline int levelFilterCount(int bandCount) { return 3 + 3 * bandCount; }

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
