#pragma once

#include "core/image/feature_maps.hpp"

namespace lbpw {

/// How much a picture changes from each cell to the next one on its right, and to the one below it: two planes. At the
/// last column or row they hold 0.
FeatureMaps edgeStrengths(const FeatureMaps& guides);

/// Averages each cell with those that it reaches without crossing an edge, up to 2^`levels` − 1 cells away.
/// Two neighbours are linked by exp(−(strength / `edge`)⁴), and cells farther apart by the product of the links between
/// them. Rows and columns are filtered in turn with three taps, whose distance halves from level to level: the domain
/// transform of Gastal and Oliveira (2011), with a finite reach so that tiles have no seams.
FeatureMaps smoothedWithinEdges(const FeatureMaps& planes, const FeatureMaps& strengths, double edge, int levels);

}  // namespace lbpw
