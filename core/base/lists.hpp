#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

namespace lbpw {

/// 0 … `count` − 1.
inline std::vector<int> indicesBelow(std::size_t count) {
  std::vector<int> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

template <class T>
std::vector<T> filtered(std::vector<T> items, const auto& holds) {
  std::erase_if(items, std::not_fn(holds));
  return items;
}

std::vector<int> indicesWhere(std::size_t count, const auto& holds) { return filtered(indicesBelow(count), holds); }

inline bool areIndices(const std::vector<int>& values, int count) {
  return std::ranges::all_of(values, [&](int value) { return value >= 0 && value < count; });
}

/// What `make`, a function or a member, gives for each item in turn.
auto mapped(auto&& items, const auto& make) {
  std::vector<std::decay_t<decltype(std::invoke(make, *std::begin(items)))>> made;
  made.reserve(std::size(items));
  for (auto&& item : items) made.push_back(std::invoke(make, item));
  return made;
}

template <class T>
std::vector<T> valuesAt(const std::vector<T>& values, const std::vector<int>& indices) {
  return mapped(indices, [&](int index) { return values[index]; });
}

template <class T>
double totalOf(const std::vector<T>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

/// For each class, the places that have its label.
inline std::vector<std::vector<int>> membersOfClasses(const std::vector<int>& labels, int classCount) {
  std::vector<std::vector<int>> members(classCount);
  for (int place = 0; place < int(labels.size()); ++place) members[labels[place]].push_back(place);
  return members;
}

/// The inverse: for each of `count` places, the list that holds it.
inline std::vector<int> labelsOfMembers(const std::vector<std::vector<int>>& members, int count) {
  std::vector<int> labels(count);
  for (int label = 0; label < int(members.size()); ++label) {
    for (const int place : members[label]) labels[place] = label;
  }
  return labels;
}

inline std::vector<int> sizesOfClasses(const std::vector<int>& labels, int classCount) {
  return mapped(membersOfClasses(labels, classCount), [](const auto& members) { return int(members.size()); });
}

}  // namespace lbpw
