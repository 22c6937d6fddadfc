#include "core/select/true_information.hpp"

#include <algorithm>
#include <deque>

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/pattern/histogram.hpp"

namespace lbpw {
namespace {

/// The joint histograms held at one time have at most this many cells, unless one structure alone has more.
constexpr double kMostCellsAtOnce = 32e6;

/// The distributions of one placed structure, one for each histogram that it serves.
using Distributions = std::deque<CodeDistribution>;

std::vector<Distributions> gatherDistributions(const TrainingSet& training, const PatternSpace& space,
                                               std::span<const PlacedStructure> placed, const Job& job) {
  // Structures in different places are counted in one sweep over a sample.
  struct Sweep {
    std::vector<Structure> structures;
    std::vector<std::size_t> members;
  };
  std::vector<Sweep> sweeps;
  std::vector<Distributions> distributions(placed.size());
  std::vector<std::vector<int>> histograms;
  for (std::size_t member = 0; member < placed.size(); ++member) {
    const auto& [structure, index] = placed[member];
    if (sweeps.empty() || !sweeps.back().structures[index].empty()) {
      sweeps.push_back({std::vector<Structure>(space.structureCount())});
    }
    sweeps.back().structures[index] = structure;
    sweeps.back().members.push_back(member);
    histograms.push_back(space.histogramsOf(index));
    while (distributions[member].size() < histograms.back().size())
      distributions[member].emplace_back(training.classCount());
  }
  parallelFor(training.size(), job, [&](std::size_t sample) {
    const Media media = training.media(int(sample), job);
    for (const Sweep& sweep : sweeps) {
      std::vector<CodeCounts> counts = countCodes(media, space, sweep.structures, job);
      for (const std::size_t member : sweep.members) {
        if (placed[member].structure.empty()) continue;
        for (std::size_t k = 0; k < histograms[member].size(); ++k) {
          distributions[member][k].add(training.label(int(sample)), std::move(counts[histograms[member][k]]));
        }
      }
    }
  });
  return distributions;
}

Information meanInformation(Distributions& distributions, const Job& job) {
  Information mean;
  for (CodeDistribution& distribution : distributions) {
    job.throwIfCancelled();
    const Information one = distribution.finish();
    mean.bits += one.bits / double(distributions.size());
    mean.bias += one.bias / double(distributions.size());
  }
  return mean;
}

}  // namespace

std::vector<Information> trueInformation(const TrainingSet& training, const PatternSpace& space,
                                         const std::vector<PlacedStructure>& placed, const Job& job) {
  const double cellsPerCode = double(space.histogramsOf(0).size()) * training.classCount();
  const auto cellsOf = [&](std::size_t member) {
    return std::ldexp(cellsPerCode, int(placed[member].structure.size()));
  };
  std::vector<Information> information(placed.size());
  for (std::size_t first = 0, end = 0; first < placed.size(); first = end) {
    double cells = cellsOf(end++);
    while (end < placed.size() && (cells += cellsOf(end)) <= kMostCellsAtOnce) ++end;
    const Job batch = job.part(double(first) / double(placed.size()), double(end) / double(placed.size()));
    auto distributions = gatherDistributions(training, space, std::span(placed).subspan(first, end - first), batch);
    parallelFor(end - first, job.quiet(),
                [&](std::size_t member) { information[first + member] = meanInformation(distributions[member], job); });
  }
  return information;
}

MeasuredInformation measureInformation(const TrainingSet& training, const PatternSpace& space,
                                       const PlacedStructure& placed, const Job& job) {
  if (placed.structure.empty()) return {};
  Distributions distributions = std::move(gatherDistributions(training, space, {&placed, 1}, job.part(0, 0.5)).front());
  const double bits = meanInformation(distributions, job).bits;

  std::vector<double> contributions(training.size());
  parallelFor(training.size(), job.part(0.5, 1), [&](std::size_t sample) {
    const auto counts = countCodesAt(training.media(int(sample), job), space, placed.structure, placed.index, job);
    for (std::size_t k = 0; k < counts.size(); ++k)
      contributions[sample] += distributions[k].contribution(training.label(int(sample)), counts[k]);
  });

  constexpr int kResamples = 1000;
  const std::vector<std::vector<int>> classes = training.byClass();
  std::vector<double> resampled(kResamples);
  Random random(deriveSeed(training.seed(), "resampling"));
  for (double& mean : resampled) {
    for (const std::vector<int>& members : classes) {
      for (std::size_t draw = 0; draw < members.size(); ++draw)
        mean += contributions[members[random.below(members.size())]];
    }
    mean = std::max(0.0, mean / (double(training.size()) * double(distributions.size())));
  }
  std::ranges::sort(resampled);
  return {bits, {resampled[kResamples / 40], resampled[kResamples - 1 - kResamples / 40]}};
}

}  // namespace lbpw
