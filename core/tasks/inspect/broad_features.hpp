#pragma once

#include "core/image/feature_maps.hpp"

// A large, faint defect changes no place much, but many alike. These features describe cells of 16×16 pixels.
namespace lbpw {

constexpr int kBroadCell = 16;

/// The logarithms of the energies at three scales, the level and the tints, from `energyFilters` in one list.
FeatureMaps broadPlanes(const FeatureMaps& energies, int bandCount);

/// A whole picture's `broadPlanes`, smoothed.
struct BroadFeatures {
  /// `mask` has a value for each pixel or cell, or is empty.
  BroadFeatures(const FeatureMaps& planes, const cv::Mat& mask);
  static int planeCount(int bandCount);

  FeatureMaps forTrees;    ///< The planes, and then less their medians in the picture.
  FeatureMaps forNovelty;  ///< The planes, and then less their medians in the cell's row and column.
  cv::Mat counted;
};

}  // namespace lbpw
