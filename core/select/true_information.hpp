#pragma once

#include <atomic>
#include <mutex>

#include "core/base/number_text.hpp"
#include "core/pattern/code_counts.hpp"
#include "core/pattern/pattern_space.hpp"
#include "core/select/training_set.hpp"

namespace lbpw {

/// I(code; class) as counted, in bits.
struct Information {
  double bits = 0;
  /// What chance alone would give with so few centres for the cells that occur (Miller and Madow).
  double bias = 0;
};

double chanceInformation(std::size_t cells, std::size_t codes, std::size_t classes, double centres);

/// The joint histogram of code and class, in which every sample has the same mass.
class CodeDistribution {
 public:
  explicit CodeDistribution(int classCount) : sums_(classCount), locks_(classCount), centres_(classCount) {}

  /// Any thread may add.
  void add(int label, CodeCounts sample);
  /// Ends the adding.
  Information finish();
  /// The mean of log p(class | code) / p(class) over one sample's centres, after `finish`. Its mean over the samples
  /// is the information.
  double contribution(int label, const CodeCounts& sample) const;

 private:
  std::atomic<std::uint64_t> samples_ = 0;
  std::vector<CountSum> sums_;
  std::vector<std::mutex> locks_;
  std::vector<std::uint64_t> centres_;
  std::vector<CodeCounts> byClass_;
  CodeCounts overall_;
};

/// A structure in the place of structure number `index` of a pattern space.
struct PlacedStructure {
  Structure structure;
  int index = 0;
};

/// I(code; class) of each structure, from every centre of every sample. Where a structure serves several histograms,
/// it is their mean.
std::vector<Information> trueInformation(const TrainingSet& training, const PatternSpace& space,
                                         const std::vector<PlacedStructure>& placed, const Job& job);

struct MeasuredInformation {
  double bits = 0;
  Interval interval;  ///< From resampling whole samples.
};

/// Pixels of one sample are far from independent, so the interval resamples each class's samples, each with its
/// contribution to the information (a bootstrap to first order).
MeasuredInformation measureInformation(const TrainingSet& training, const PatternSpace& space,
                                       const PlacedStructure& placed, const Job& job);

}  // namespace lbpw
