#pragma once

#include "core/evaluation/feature_map.hpp"
#include "ui/figures/draw/figure.hpp"

namespace lbpw::figures {

/// Parts: Point, whose `index` is the sample in the map's dataset.
Figure featureMapFigure(const FeatureMap& map);

}  // namespace lbpw::figures
