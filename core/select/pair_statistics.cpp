#include "core/select/pair_statistics.hpp"

#include "core/base/lists.hpp"
#include "core/select/entropy.hpp"

namespace lbpw {

PairStatistics::PairStatistics(const PatternSpace& space, int classCount)
    : space_(space), pairs_(pairCount(space.neighbourhood.candidates().size())) {
  const std::size_t histograms = space.withOneStructure().histogramCount();
  classes_.assign(classCount,
                  {std::vector<std::uint64_t>(histograms * pairs_), std::vector<std::uint64_t>(histograms)});
}

void PairStatistics::add(int label, const PairCounts& sample) {
  auto& [masses, samples] = classes_.at(label);
  for (std::size_t histogram = 0; histogram < samples.size(); ++histogram) {
    if (sample.centres[histogram] == 0) continue;
    requireMassFits(++samples[histogram]);
    const double massPerCentre = kSampleMass / sample.centres[histogram];
    for (std::size_t at = histogram * pairs_; at < (histogram + 1) * pairs_; ++at) {
      masses[at] += massOf(sample.both[at], massPerCentre);
    }
  }
}

InformationTable PairStatistics::table(int index) const {
  std::vector<PairProbabilities> probabilities;
  for (const int histogram : space_.withOneStructure().histogramsOf(index / space_.perPatch)) {
    auto& [priors, both] = probabilities.emplace_back();
    for (const auto& [masses, samples] : classes_) {
      const auto size = double(samples[histogram]);
      if (size == 0) continue;
      priors.push_back(size);
      std::vector<double>& own = both.emplace_back(pairs_);
      for (std::size_t pair = 0; pair < pairs_; ++pair)
        own[pair] = double(masses[histogram * pairs_ + pair]) / (size * kSampleMass);
    }
    const double total = totalOf(priors);
    for (double& prior : priors) prior /= total;
  }
  return {space_.neighbourhood, probabilities};
}

}  // namespace lbpw
