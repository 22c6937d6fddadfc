#pragma once

#include "core/dataset/corpus.hpp"
#include "core/pattern/pattern_space.hpp"
#include "core/select/joint_selection.hpp"
#include "core/select/true_information.hpp"

namespace lbpw {

struct LearnedStructure {
  Selection selection;
  double trueInformation = 0;
  double bias = 0;  ///< Roughly how much of `trueInformation` is owed to having few pixels for so many codes.
};

/// Where a structure stands among random ones of its size.
struct RandomRanking {
  double information = 0;
  std::vector<double> random;  ///< Ascending.
  int beaten = 0;
};

/// What is asked about the class: of one pixel's code, as the paper does, or of a sample's whole histogram.
enum class Criterion { Pixel, Sample };

/// `corpus`, read again with its colour if `space` can test it and it was not kept.
Corpus withColourFor(const PatternSpace& space, const Corpus& corpus, const Job& job = {});

/// The statistics of one dataset in one pattern space, from which structures are learned and measured.
/// `index` is below `space().structureCount()`. Copies are cheap, and any thread may call anything.
class StructureLab {
 public:
  /// One pass over the corpus's learnable samples, leaving out those too small for `space`.
  StructureLab(const Corpus& corpus, const PatternSpace& space, std::uint64_t seed, const Job& job = {});

  const Corpus& corpus() const;         ///< With the too-small samples among its skipped files.
  const PatternSpace& space() const;    ///< A wide one has its thresholds.
  const TrainingSet& training() const;  ///< The samples that every number is measured on.
  const WhiteLevel& white() const { return training().white(); }
  /// Shared by copies, and by no other lab.
  std::uint64_t id() const;
  const InformationTable& table(int index) const;

  /// Takes microseconds, except with a selector that needs pixels.
  Selection select(Selector selector, int bits, int index, const Job& job = {}) const;
  SelectionHistory history(Selector selector, int bits, int index, const Job& job = {}) const;
  /// Every structure with its true information: one more pass.
  std::vector<LearnedStructure> learn(Selector selector, int bits, const Job& job = {}) const;

  /// Draws the pixels that `estimate` uses: one more pass, the first time.
  void prepareEstimates(const Job& job = {}) const;
  /// The true information from a sample of the pixels, in milliseconds once prepared.
  double estimate(const Structure& structure, int index) const;
  /// What Sample-MI maximises. The first call for a patch draws its pixels.
  double sampleInformation(const Structure& structure, int index, const Job& job = {}) const;
  /// What each candidate outside `structure` would add as its next bit, from a sample of the pixels.
  std::vector<CandidateScore> gains(const Structure& structure, int index, Criterion criterion,
                                    const Job& job = {}) const;
  MeasuredInformation measure(const Structure& structure, int index, const Job& job = {}) const;
  /// The true information of the first 1, 2, … neighbours.
  std::vector<double> informationCurve(const Structure& structure, int index, const Job& job = {}) const;
  RandomRanking rankAmongRandom(const Structure& structure, int index, int count, const Job& job = {}) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace lbpw
