#pragma once

#include <cstdint>
#include <vector>

#include "core/pattern/histogram.hpp"
#include "core/select/information_table.hpp"

namespace lbpw {

/// Per class and histogram, the sum over samples of the probability that two candidates' bits are both 1. The sums are
/// whole numbers, so they do not depend on the order of the samples.
class PairStatistics {
 public:
  PairStatistics(const PatternSpace& space, int classCount);

  /// Threads may add to different classes at once.
  void add(int label, const PairCounts& sample);

  /// Of structure number `index`.
  InformationTable table(int index) const;

 private:
  struct ClassSums {
    std::vector<std::uint64_t> masses;   ///< As in `PairCounts::both`.
    std::vector<std::uint64_t> samples;  ///< Per histogram, those with a centre in it.
  };

  PatternSpace space_;
  std::size_t pairs_;
  std::vector<ClassSums> classes_;
};

}  // namespace lbpw
