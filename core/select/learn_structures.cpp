#include "core/select/learn_structures.hpp"

#include <mutex>
#include <unordered_map>

#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/pattern/tile.hpp"
#include "core/select/joint_selection.hpp"
#include "core/select/sample_selection.hpp"

namespace lbpw {
namespace {

constexpr int kMostCalibrationSamples = 200;
constexpr std::size_t kCalibrationCentres = 4000;
constexpr int kSpotSide = 16;
constexpr int kCentresInSpot = 8;
/// In flat data the quantile is 0, and a bit must still tell a step from none.
constexpr double kLeastThreshold = 1e-3;

/// Per test, what it measures at random centres of a few small spots.
std::vector<std::vector<float>> measureSpots(const Media& media, const Neighbourhood& margin, const BitTests& tests,
                                             std::size_t centres, Random random, const Job& job) {
  std::vector<std::vector<float>> values(tests.size());
  forEachPatchBox(media, {}, margin, everyPatch, [&](int, const Planes& planes, const Box& all) {
    // A streamed clip comes in several boxes, each of which gets its share.
    const std::size_t spots = centres * all.frames / media.shape().frames / kCentresInSpot + 1;
    for (std::size_t spot = 0; spot < spots; ++spot) {
      Box box{.width = std::min(all.width, kSpotSide), .height = std::min(all.height, kSpotSide), .frames = 1};
      box.x = all.x + int(random.below(all.width - box.width + 1));
      box.y = all.y + int(random.below(all.height - box.height + 1));
      box.t = all.t + int(random.below(all.frames));
      forEachTile(planes, box, margin, job, [&](Tile& tile) {
        for (int draw = 0; draw < kCentresInSpot; ++draw) {
          const int x = int(random.below(box.width));
          const int y = int(random.below(box.height));
          for (std::size_t k = 0; tile.counts(box.x + x, box.y + y) && k < tests.size(); ++k)
            if (tests[k].rule != BitRule::NotBelow)
              values[k].push_back(float(tile.measure(tests[k], tile.rowStart(y) + x)));
        }
      });
    }
  });
  return values;
}

PatternSpace withThresholds(PatternSpace space, std::size_t count, const std::function<Media(std::size_t)>& media,
                            std::uint64_t seed, const Job& job) {
  const Structure candidates = space.neighbourhood.candidates();
  space.thresholds.assign(candidates.size(), 0);
  const BitTests tests = space.candidateTests().front();
  std::vector<std::vector<std::vector<float>>> values(count);
  parallelFor(count, job, [&](std::size_t sample) {
    values[sample] = measureSpots(media(sample), space.neighbourhood, tests, kCalibrationCentres / count,
                                  Random(deriveSeed(seed, "thresholds", sample)), job);
  });
  parallelFor(tests.size(), job.quiet(), [&](std::size_t k) {
    if (tests[k].rule == BitRule::NotBelow) return;
    std::vector<float> sizes;
    for (const auto& sample : values) sizes.insert(sizes.end(), sample[k].begin(), sample[k].end());
    if (sizes.empty()) sizes.push_back(0);
    // Of colours, the rare fifth is the low one: the green of plants, the blue of water.
    const double rare = candidates[k].kind == BitKind::Level ? 0.2 : 0.8;
    const double share = candidates[k].strong ? rare : 0.5;
    const auto quantile = sizes.begin() + std::ptrdiff_t(share * double(sizes.size()));
    std::ranges::nth_element(sizes, quantile);
    space.thresholds[k] = std::max<float>(*quantile, kLeastThreshold);
  });
  return space;
}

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

PatternSpace calibrated(PatternSpace space, const TrainingSet& training, const Job& job) {
  space.neighbourhood.voxels = training.grid();
  if (!space.neighbourhood.wide) return space;
  space = space.suitedTo(training.kind());
  const TrainingSet some = training.subset(training.balancedSubset(kMostCalibrationSamples));
  space.neighbourhood.colour = some.isMostlyInColour();
  return withThresholds(
      space, some.size(), [&](std::size_t sample) { return some.media(int(sample), job); }, training.seed(), job);
}

PatternSpace calibrated(PatternSpace space, std::span<const Picture> pictures, std::uint64_t seed, const Job& job) {
  if (!space.neighbourhood.wide) return space;
  space = space.suitedTo(pictures.front().frames.size() > 1 ? MediaKind::Clip : MediaKind::Image);
  const auto coloured = std::ranges::count_if(pictures, [](const Picture& one) { return !one.bands.empty(); });
  space.neighbourhood.colour = space.neighbourhood.timeRadius == 0 && 2 * coloured > std::ssize(pictures);
  return withThresholds(
      space, pictures.size(), [&](std::size_t sample) { return Media(pictures[sample]); }, seed, job);
}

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
