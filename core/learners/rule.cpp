#include "core/learners/rule.hpp"

#include <algorithm>

namespace lbpw {

std::vector<int> nearestFirst(const RowVector& distances, int count) {
  std::vector<int> order = indicesBelow(distances.size());
  const auto end = order.begin() + std::min<Eigen::Index>(count, distances.size());
  std::ranges::partial_sort(order, end, {}, [&](int index) { return std::pair(distances[index], index); });
  return {order.begin(), end};
}

double usualGamma(const Matrix& mutualDistances) {
  const auto count = double(mutualDistances.rows());
  const double mean = mutualDistances.rowwise().sum().cast<double>().sum() / std::max(1.0, count * (count - 1));
  return 2 / std::max(mean, 1e-9);
}

}  // namespace lbpw
