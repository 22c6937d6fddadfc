#pragma once

#include <array>

#include "core/tasks/segment/segment_steps.hpp"

// Linear discriminants on the histograms of codes in a window around each place.
namespace lbpw {

/// The sides of the windows, in cells of 4 pixels.
inline constexpr std::array kTextureWindows{5, 9, 17};
constexpr int kStrokeWindow = 5;
/// σ in pixels of a blur that leaves regions of texture, and nothing smaller.
constexpr double kRegionSigma = 16;

/// σ in pixels of the Gaussian that stands for a window.
double windowSigma(int window);

/// The classes' probabilities on the histograms' grid, for each of `windows` in turn. `discriminants` holds those of
/// the windows one below the other.
FeatureMaps textureProbabilities(const CellHistograms& cells, const cv::Mat& discriminants,
                                 std::span<const int> windows);

/// Structures that tell the labelled pixels' classes apart.
TextureCodes learnCodes(const SegmentTraining& training, const Job& job);

/// Those of `kTextureWindows`, from masks.
cv::Mat windowDiscriminants(const SegmentTraining& training, const TextureCodes& codes, const Job& job);

/// That of `kStrokeWindow`, fitted again to the regions that it finds around the strokes with confidence. A stroke
/// shows little of how its texture varies; its region shows much more.
cv::Mat grownDiscriminant(const SegmentTraining& training, const TextureCodes& codes, const Job& job);

}  // namespace lbpw
