#include "core/select/wide_pool.hpp"

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/pattern/tile.hpp"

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

}  // namespace

PatternSpace calibrated(PatternSpace space, const TrainingSet& training, const Job& job) {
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

}  // namespace lbpw
