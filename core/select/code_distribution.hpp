#pragma once

#include <atomic>
#include <mutex>

#include "core/pattern/code_counts.hpp"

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

}  // namespace lbpw
