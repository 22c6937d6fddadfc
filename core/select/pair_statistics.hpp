#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "core/pattern/pair_counts.hpp"
#include "core/select/information_table.hpp"

namespace lbpw {

/// Per class and histogram, the sum over samples of the probability that two candidates' bits are both 1. The sums are
/// whole numbers, so statistics of any shards, merged in any order, equal those of the whole.
class PairStatistics {
 public:
  PairStatistics(const PatternSpace& space, int classCount);

  bool operator==(const PairStatistics&) const = default;

  /// Threads may add to different classes at once.
  void add(int label, const PairCounts& sample);
  /// Throws if the two are of different spaces or classes.
  void merge(const PairStatistics& other);

  /// Of structure number `index`.
  InformationTable table(int index) const;

  nlohmann::json save() const;
  static PairStatistics restore(const nlohmann::json& saved, const PatternSpace& space);

 private:
  struct ClassSums {
    std::vector<std::uint64_t> masses;   ///< As in `PairCounts::both`.
    std::vector<std::uint64_t> samples;  ///< Per histogram, those with a centre in it.

    bool operator==(const ClassSums&) const = default;
  };

  PatternSpace space_;
  std::size_t pairs_;
  std::vector<ClassSums> classes_;
};

}  // namespace lbpw
