#include "core/select/information_table.hpp"

#include "core/base/lists.hpp"

namespace lbpw {
namespace {

/// H(xi, xj), from the probabilities that bits are 1 together; H(xi) where i = j.
double pairEntropy(const std::vector<double>& both, int i, int j) {
  const double together = both[pairIndex(i, j)];
  const double onlyFirst = both[pairIndex(i, i)] - together;
  const double onlySecond = both[pairIndex(j, j)] - together;
  return entropyTerm(together) + (entropyTerm(onlyFirst) + entropyTerm(onlySecond)) +
         entropyTerm(1 - together - (onlyFirst + onlySecond));
}

}  // namespace

std::vector<int> indicesOf(const Structure& structure, const Neighbourhood& pool) {
  return mapped(structure, [&](const Neighbour& neighbour) { return pool.indexOf(neighbour); });
}

InformationTable::InformationTable(const Neighbourhood& neighbourhood, std::span<const PairProbabilities> histograms)
    : neighbourhood_(neighbourhood),
      candidates_(neighbourhood.candidates()),
      pairRelevance_(candidates_.size() * candidates_.size()),
      redundancy_(pairRelevance_.size()) {
  const auto count = double(histograms.size());
  for (const auto& [priors, both] : histograms) {
    std::vector<double> overall(pairCount(size()));
    for (std::size_t label = 0; label < priors.size(); ++label) {
      for (std::size_t pair = 0; pair < overall.size(); ++pair) overall[pair] += priors[label] * both[label][pair];
    }
    for (int j = 0; j < size(); ++j) {
      for (int i = 0; i <= j; ++i) {
        const double joint = pairEntropy(overall, i, j);
        double withinClasses = 0;
        for (std::size_t label = 0; label < priors.size(); ++label) {
          withinClasses += priors[label] * pairEntropy(both[label], i, j);
        }
        pairRelevance_[j * size() + i] = pairRelevance_[i * size() + j] += (joint - withinClasses) / count;
        redundancy_[j * size() + i] = redundancy_[i * size() + j] +=
            (pairEntropy(overall, i, i) + pairEntropy(overall, j, j) - joint) / count;
      }
    }
  }
}

double InformationTable::positiveInteractionShare() const {
  int positive = 0;
  for (int j = 0; j < size(); ++j) {
    for (int i = 0; i < j; ++i) positive += interaction(i, j) > kScoreTolerance ? 1 : 0;
  }
  return positive / double(pairCount(size() - 1));
}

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
