#include "core/pattern/pair_counts.hpp"

#include <bit>

#include "core/pattern/band.hpp"

namespace lbpw {

PairCounts countPairs(const Media& media, const PatternSpace& space, const Job& job) {
  const std::vector<Neighbour> candidates = space.neighbourhood.candidates();
  const std::size_t pairs = pairCount(candidates.size());
  const int halves = space.codesPerCentre();
  std::vector<std::uint64_t> centres(space.histogramCount());
  std::vector<std::uint64_t> both(centres.size() * pairs);
  forEachPatchBand(media, space, everyPatch, job, [&](int patch, Band& band) {
    for (int half = 0; half < halves; ++half) {
      const int histogram = patch * halves + half;
      countBitPairs(band.codePlanes(candidates, space, half), band.planeStride(), band.length(), int(candidates.size()),
                    &both[histogram * pairs]);
      centres[histogram] += band.centres().volume();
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
