#include "core/select/pair_statistics.hpp"

#include <numeric>

#include "core/base/json_arrays.hpp"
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

void PairStatistics::merge(const PairStatistics& other) {
  if (space_ != other.space_ || classes_.size() != other.classes_.size()) {
    throw Error("Statistics of different patterns or classes cannot be merged.");
  }
  for (std::size_t label = 0; label < classes_.size(); ++label) {
    auto& [masses, samples] = classes_[label];
    std::ranges::transform(samples, other.classes_[label].samples, samples.begin(), std::plus{});
    requireMassFits(std::ranges::max(samples));
    std::ranges::transform(masses, other.classes_[label].masses, masses.begin(), std::plus{});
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
    const double total = std::accumulate(priors.begin(), priors.end(), 0.0);
    for (double& prior : priors) prior /= total;
  }
  return {space_.neighbourhood, probabilities};
}

nlohmann::json PairStatistics::save() const {
  nlohmann::json saved = nlohmann::json::array();
  for (const auto& [masses, samples] : classes_)
    saved.push_back({{"masses", packArray(masses)}, {"samples", packArray(samples)}});
  return saved;
}

PairStatistics PairStatistics::restore(const nlohmann::json& saved, const PatternSpace& space) {
  PairStatistics statistics(space, int(saved.size()));
  for (std::size_t label = 0; label < saved.size(); ++label) {
    ClassSums sums{unpackArray<std::uint64_t>(saved[label].at("masses")),
                   unpackArray<std::uint64_t>(saved[label].at("samples"))};
    ClassSums& own = statistics.classes_[label];
    requireConsistent(sums.masses.size() == own.masses.size() && sums.samples.size() == own.samples.size());
    own = std::move(sums);
  }
  return statistics;
}

}  // namespace lbpw
