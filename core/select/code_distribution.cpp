#include "core/select/code_distribution.hpp"

#include <algorithm>
#include <numbers>

#include "core/select/entropy.hpp"

namespace lbpw {
namespace {

double entropyOf(const CodeCounts& masses) {
  double sum = 0;
  for (const std::uint64_t mass : masses.counts) sum += entropyTerm(double(mass) / double(masses.total));
  return sum;
}

std::size_t occurringCodes(const CodeCounts& masses) {
  return masses.counts.size() - std::ranges::count(masses.counts, 0U);
}

}  // namespace

double chanceInformation(std::size_t cells, std::size_t codes, std::size_t classes, double centres) {
  return std::max(0.0, double(cells) - double(codes) - double(classes) + 1) / (2 * centres * std::numbers::ln2);
}

void CodeDistribution::add(int label, CodeCounts sample) {
  const std::uint64_t centres = sample.total;
  if (centres == 0) return;
  for (std::uint64_t& count : sample.counts) count = massOf(count, kSampleMass / double(centres));
  sample.total = std::uint64_t(kSampleMass);
  const std::scoped_lock lock(locks_[label]);
  requireMassFits(++samples_);
  sums_[label].add(std::move(sample));
  centres_[label] += centres;
}

Information CodeDistribution::finish() {
  CountSum all;
  for (CountSum& sum : sums_) all.add(byClass_.emplace_back(sum.take()));
  overall_ = all.take();
  double bits = entropyOf(overall_);
  std::size_t cells = 0;
  std::size_t classes = 0;
  double centres = 0;
  for (std::size_t label = 0; label < byClass_.size(); ++label) {
    if (byClass_[label].total == 0) continue;
    bits -= entropyOf(byClass_[label]) * double(byClass_[label].total) / double(overall_.total);
    cells += occurringCodes(byClass_[label]);
    centres += double(centres_[label]);
    ++classes;
  }
  if (classes == 0) return {};
  return {std::max(0.0, bits), chanceInformation(cells, occurringCodes(overall_), classes, centres)};
}

double CodeDistribution::contribution(int label, const CodeCounts& sample) const {
  if (sample.total == 0) return 0;
  const double prior = double(byClass_[label].total) / double(overall_.total);
  double sum = 0;
  for (std::size_t entry = 0; entry < sample.counts.size(); ++entry) {
    if (sample.counts[entry] == 0) continue;
    const std::uint32_t code = sample.code(entry);
    const double posterior = double(byClass_[label].countOf(code)) / double(overall_.countOf(code));
    sum += double(sample.counts[entry]) * std::log2(posterior / prior);
  }
  return sum / double(sample.total);
}

}  // namespace lbpw
