#include "core/learners/features.hpp"

namespace lbpw {

std::vector<float> denseValues(const FeatureVector& features, std::size_t dimension) {
  std::vector<float> dense(dimension);
  for (std::size_t entry = 0; entry < features.values.size(); ++entry) {
    dense.at(features.index(entry)) = features.values[entry];
  }
  return dense;
}

std::size_t dimensionOf(const std::vector<FeatureBlock>& blocks) {
  std::size_t dimension = 0;
  for (const FeatureBlock& block : blocks) dimension += block.size;
  return dimension;
}

}  // namespace lbpw
