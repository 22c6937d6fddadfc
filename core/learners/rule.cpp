#include "core/learners/rule.hpp"

namespace lbpw {

std::map<int, std::vector<int>> HoldOut::placesByFold() const {
  std::map<int, std::vector<int>> places;
  for (int place = 0; place < int(samples.size()); ++place) places[folds[samples[place]]].push_back(place);
  return places;
}

HoldOut planHoldOut(std::vector<int> folds, std::span<const int> labels, int sampleCount, int wanted) {
  std::map<int, std::vector<int>> members;
  std::map<int, int> sizes;
  for (int sample = 0; sample < sampleCount; ++sample) {
    members[folds[sample]].push_back(sample);
    ++sizes[labels[sample]];
  }
  std::vector<int> taken;
  for (const auto& [fold, samples] : members) {
    if (int(taken.size()) >= wanted) break;
    std::map<int, int> left = sizes;
    for (const int sample : samples) {
      if (--left[labels[sample]] == 0) left.erase(labels[sample]);
    }
    std::ranges::copy_if(samples, std::back_inserter(taken), [&](int sample) {
      return (left.size() > 1 || sizes.size() == 1) && left.contains(labels[sample]);
    });
  }
  std::ranges::sort(taken);
  return {std::move(folds), evenlySpaced(taken, 2 * std::size_t(wanted))};
}

std::vector<int> evenlySpaced(const std::vector<int>& values, std::size_t most) {
  const std::size_t count = std::min(most, values.size());
  return mapped(indicesBelow(count), [&](std::size_t index) { return values[index * values.size() / count]; });
}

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
