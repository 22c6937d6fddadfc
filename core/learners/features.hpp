#pragma once

#include <cstdint>
#include <opencv2/core/types.hpp>
#include <vector>

namespace lbpw {

/// One sample's features: all of them, or only those that are not zero.
struct FeatureVector {
  std::vector<float> values;
  std::vector<std::uint32_t> indices;  ///< Ascending places of `values`; empty where the vector is dense.
  bool operator==(const FeatureVector&) const = default;

  std::uint32_t index(std::size_t entry) const { return indices.empty() ? std::uint32_t(entry) : indices[entry]; }
};

inline std::vector<float> denseValues(const FeatureVector& features, std::size_t dimension) {
  std::vector<float> dense(dimension);
  for (std::size_t entry = 0; entry < features.values.size(); ++entry) {
    dense.at(features.index(entry)) = features.values[entry];
  }
  return dense;
}

/// A stretch of a feature vector that is projected and weighted as one.
struct FeatureBlock {
  enum class Kind {
    Histogram,   ///< Not negative; square-rooted before PCA and the linear and RBF kernels.
    Statistics,  ///< Standardised; left out of χ².
    Measures,    ///< Each in its own unit, however small. Standardised for every classifier.
    Plain,       ///< Used as it is.
  };
  std::uint32_t size = 0;
  float weight = 1;
  Kind kind = Kind::Histogram;
  cv::Rect2f area{0, 0, 1, 1};    ///< The part of the sample that it describes, in shares of its width and height.
  std::vector<cv::Rect2f> cells;  ///< If its features keep their places: those that they describe in turn, repeating.
};

inline std::size_t dimensionOf(const std::vector<FeatureBlock>& blocks) {
  std::size_t dimension = 0;
  for (const FeatureBlock& block : blocks) dimension += block.size;
  return dimension;
}

}  // namespace lbpw
