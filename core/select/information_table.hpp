#pragma once

#include <cmath>

#include "core/base/error.hpp"
#include "core/pattern/histogram.hpp"
#include "core/pattern/neighbourhood.hpp"

namespace lbpw {

/// One outcome's term of an entropy, in bits.
inline double entropyTerm(double probability) { return probability > 0 ? -probability * std::log2(probability) : 0; }

/// Each sample has this mass, whatever its size. Whole numbers add up the same in any order, and so at any thread
/// count.
constexpr double kSampleMass = 0x1p36;

/// Throws where the mass of so many samples would overflow.
inline void requireMassFits(std::uint64_t samples) {
  if (samples >= 1U << 27) throw Error("A structure is learned from at most 134 million samples, and these are more.");
}

inline std::uint64_t massOf(std::uint64_t count, double massPerCount) {
  return std::uint64_t(std::int64_t(double(std::int64_t(count)) * massPerCount));
}

/// Scores closer than this are equal: it covers rounding, and nothing that data could show.
constexpr double kScoreTolerance = 1e-10;

/// Per class, the probability that bits i and j are both 1, for i ≤ j in the order of `pairIndex`.
struct PairProbabilities {
  std::vector<double> priors;
  std::vector<std::vector<double>> both;
};

/// The places of the neighbours among the pool's candidates.
std::vector<int> indicesOf(const Structure& structure, const Neighbourhood& pool);

/// What every candidate bit, and every pair, says about the class, in bits. Indices follow `candidates()`.
class InformationTable {
 public:
  InformationTable() = default;
  /// Where one structure serves several histograms (shared patches, ternary halves), each entry is their mean.
  InformationTable(const Neighbourhood& neighbourhood, std::span<const PairProbabilities> histograms);

  const Neighbourhood& neighbourhood() const { return neighbourhood_; }
  const std::vector<Neighbour>& candidates() const { return candidates_; }
  int size() const { return int(candidates_.size()); }

  /// I(xi; c)
  double relevance(int i) const { return pairRelevance(i, i); }
  /// I(xi, xj; c)
  double pairRelevance(int i, int j) const { return pairRelevance_[i * size() + j]; }
  /// I(xi; xj)
  double redundancy(int i, int j) const { return redundancy_[i * size() + j]; }
  /// I(xi; c | xj)
  double conditional(int i, int j) const { return pairRelevance(i, j) - relevance(j); }
  /// I(xi; xj; c) = I(xi; xj | c) − I(xi; xj): positive where two bits say more together than apart.
  double interaction(int i, int j) const { return conditional(i, j) - relevance(i); }
  double positiveInteractionShare() const;

 private:
  Neighbourhood neighbourhood_;
  std::vector<Neighbour> candidates_;
  std::vector<double> pairRelevance_;
  std::vector<double> redundancy_;
};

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
