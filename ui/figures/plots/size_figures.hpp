#pragma once

#include "core/analysis/size_distribution.hpp"
#include "core/dataset/labels/pixel_labels.hpp"
#include "ui/figures/draw/figure.hpp"

namespace lbpw::figures {

/// For each distribution that has diameters: their histogram, and their cumulative shares with D10, D50 and D90.
std::vector<Figure> sizeFigures(const std::vector<SizeDistribution>& distributions, const ClassLegend& legend);

/// For each time-lapse series, a line for each class.
std::vector<Figure> sharesOverTimeFigures(std::span<const Prediction> predictions, const ClassLegend& legend);

}  // namespace lbpw::figures
