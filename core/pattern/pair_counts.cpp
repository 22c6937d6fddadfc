#include "core/pattern/pair_counts.hpp"

#include <bit>

#include "core/pattern/tiling.hpp"

namespace lbpw {

PairCounts countPairs(const Media& media, const PatternSpace& space, const Job& job) {
  const std::vector<BitTests> tests = space.candidateTests();
  const int candidates = int(tests.front().size());
  const std::size_t pairs = pairCount(candidates);
  std::vector<std::uint64_t> centres(space.layout.patches().size() * tests.size());
  std::vector<std::uint64_t> both(centres.size() * pairs);
  forEachPatchTile(media, space.layout, space.neighbourhood, everyPatch, job, [&](int patch, Tile& tile) {
    for (std::size_t half = 0; half < tests.size(); ++half) {
      const std::size_t histogram = patch * tests.size() + half;
      countBitPairs(tile.codeBytes(tests[half]), tile.planeStride(), tile.length(), candidates,
                    &both[histogram * pairs]);
      centres[histogram] += tile.countedCentres();
    }
  });

  PairCounts counts{std::vector<std::uint32_t>(both.size()), std::vector<std::uint32_t>(centres.size())};
  for (std::size_t histogram = 0; histogram < centres.size(); ++histogram) {
    const auto excess = std::bit_width(centres[histogram] >> 32);
    counts.centres[histogram] = centres[histogram] >> excess;
    for (std::size_t at = histogram * pairs; at < (histogram + 1) * pairs; ++at) counts.both[at] = both[at] >> excess;
  }
  return counts;
}

}  // namespace lbpw
