#include "core/select/true_information.hpp"

#include <deque>

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/pattern/histogram.hpp"
#include "core/select/information_table.hpp"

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
