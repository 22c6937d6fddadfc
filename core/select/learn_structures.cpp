#include "core/select/learn_structures.hpp"

#include <mutex>
#include <unordered_map>

#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/select/joint_selection.hpp"
#include "core/select/sample_selection.hpp"

namespace lbpw {
namespace {

constexpr std::size_t kPairMemoBytes = std::size_t{256} << 20;
constexpr int kMostWideTableSamples = 500;
constexpr std::size_t kWideTableWords = 4'000'000;

using PairCountsBySample = std::unordered_map<int, PairCounts>;

/// Where the counts of each training sample are, or are to be, kept; null where they are not.
std::vector<PairCounts*> pairCountSlots(const TrainingSet& training, const PatternSpace& space, std::size_t entries) {
  std::vector<PairCounts*> slots(training.size());
  if (training.memo() == nullptr) return slots;
  auto& kept = training.memo()->at<PairCountsBySample>(fmt::format(
      "pairs {} {} {} {}", space.neighbourhood.name(), space.layout.name(), nameOf(space.coding), space.threshold));
  auto& keptBytes = training.memo()->at<std::size_t>("bytes of pairs");
  for (int index = 0; index < training.size(); ++index) {
    if (!kept.contains(training.identity(index))) {
      if (keptBytes >= kPairMemoBytes) continue;
      keptBytes += entries * sizeof(std::uint32_t);
    }
    slots[index] = &kept[training.identity(index)];
  }
  return slots;
}

}  // namespace

std::vector<InformationTable> informationTables(const TrainingSet& training, const PatternSpace& space,
                                                const Job& job) {
  std::vector<InformationTable> tables(space.structureCount());
  const auto fill = [&](const Job& part, const std::function<InformationTable(int)>& tableOf) {
    parallelFor(tables.size() / space.perPatch, part, [&](std::size_t patch) {
      std::fill_n(&tables[patch * space.perPatch], space.perPatch, tableOf(int(patch) * space.perPatch));
    });
  };
  if (space.neighbourhood.wide) {
    const PixelPool pool(training.subset(training.balancedSubset(kMostWideTableSamples)), space, job.part(0, 0.6),
                         kWideTableWords * (space.layout == Layout{} ? 1 : 4));
    fill(job.part(0.6, 1), [&](int index) { return pool.table(index, job); });
    return tables;
  }

  const std::size_t entries =
      space.withOneStructure().histogramCount() * pairCount(space.neighbourhood.candidates().size());
  const std::vector<PairCounts*> slots = pairCountSlots(training, space, entries);
  PairStatistics statistics(space, training.classCount());
  std::vector<std::mutex> locks(training.classCount());
  parallelFor(training.size(), job.part(0, 0.95), [&](std::size_t index) {
    PairCounts fresh;
    PairCounts& counts = slots[index] != nullptr ? *slots[index] : fresh;
    if (counts.both.empty()) counts = countPairs(training.media(int(index), job), space, job);
    const int label = training.label(int(index));
    const std::scoped_lock lock(locks[label]);
    statistics.add(label, counts);
  });
  fill(job.part(0.95, 1), [&](int index) { return statistics.table(index); });
  return tables;
}

std::uint64_t randomSelectorSeed(std::uint64_t seed, int index) { return deriveSeed(seed, "random structure", index); }

void validate(const PatternSpace& space, Selector selector, int bits) {
  validateBits(space, bits);
  if (space.perPatch > kMostPerPatch) throw Error("A patch has at most {} structures.", kMostPerPatch);
  if (space.perPatch > 1 && selector != Selector::SampleMi && selector != Selector::Random) {
    throw Error(infoOf(selector).title + " makes one structure for a patch. Use sample-mi for several.");
  }
}

std::vector<Structure> learnStructures(const TrainingSet& training, const PatternSpace& space, Selector selector,
                                       int bits, const Job& job) {
  if (!infoOf(selector).needsPixels && selector != Selector::Random)
    return mapped(informationTables(training, space, job),
                  [&](const auto& table) { return structureOf(select(table, selector, bits, 0)); });
  std::vector<Structure> structures(space.structureCount());
  if (selector == Selector::Joint) {
    const PixelPool pool(training, space, job.part(0, 0.3));
    parallelFor(structures.size(), job.part(0.3, 1), [&](std::size_t index) {
      structures[index] = structureOf(searchJointly(pool, int(index), bits, job.quiet()).selection);
    });
  } else if (selector == Selector::SampleMi) {
    const int patches = space.structureCount() / space.perPatch;
    for (int patch = 0; patch < patches; ++patch) {
      const int first = patch * space.perPatch;
      std::ranges::transform(selectBySamples(training, space, first, bits, job.step(patch, patches)),
                             &structures[first], structureOf);
    }
  } else {
    for (int index = 0; index < int(structures.size()); ++index)
      structures[index] = randomStructure(space.neighbourhood, bits, randomSelectorSeed(training.seed(), index));
  }
  return structures;
}

}  // namespace lbpw
