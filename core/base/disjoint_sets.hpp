#pragma once

#include <numeric>
#include <vector>

namespace lbpw {

/// Disjoint sets of the numbers below a count.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parent_(count) { std::iota(parent_.begin(), parent_.end(), 0); }

  /// Each new member is a set of its own.
  void growTo(std::size_t count) {
    while (parent_.size() < count) parent_.push_back(int(parent_.size()));
  }

  /// The least member of the set.
  int find(int member) {
    while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
    return member;
  }

  void join(int a, int b) {
    a = find(a);
    b = find(b);
    a < b ? parent_[b] = a : parent_[a] = b;
  }

 private:
  std::vector<int> parent_;
};

}  // namespace lbpw
