#include "core/learners/rule.hpp"

#include <algorithm>
#include <numeric>

namespace lbpw {

int winnerOf(const ClassRatings& ratings) {
  const auto standing = [&](int label) {
    return std::pair(ratings.votes.empty() ? 0 : ratings.votes[label], ratings.logits[label]);
  };
  int winner = 0;
  for (int label = 1; label < int(ratings.logits.size()); ++label) {
    if (standing(label) > standing(winner)) winner = label;
  }
  return winner;
}

std::vector<int> nearestFirst(const RowVector& distances, int count) {
  std::vector<int> order(distances.size());
  std::iota(order.begin(), order.end(), 0);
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
