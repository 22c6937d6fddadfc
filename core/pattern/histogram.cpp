#include "core/pattern/histogram.hpp"

#include "core/pattern/tiling.hpp"

namespace lbpw {

std::vector<CodeCounts> countCodes(const Media& media, const PatternSpace& space,
                                   const std::vector<Structure>& structures, const Job& job) {
  const int perPatch = space.codesPerCentre();
  std::vector<BitTests> tests(space.shared ? perPatch : space.histogramCount());
  Neighbourhood margin = space.neighbourhood;
  margin.colour = false;
  for (int code = 0; code < int(tests.size()); ++code) {
    tests[code] = space.testsOf(structures[code / space.halves()], code % space.halves());
    for (const BitTest& test : tests[code]) margin.colour = margin.colour || test.plane.channel != Channel::Grey;
  }
  const auto testsOf = [&](int histogram) -> const BitTests& { return tests[histogram % tests.size()]; };

  std::vector<CodeTally> tallies;
  const int histogramCount = space.histogramCount();
  tallies.reserve(histogramCount);
  for (int index = 0; index < histogramCount; ++index) tallies.emplace_back(testsOf(index).size());

  const auto wanted = [&](int patch) {
    const BitTests* own = &testsOf(patch * perPatch);
    return !std::all_of(own, own + perPatch, [](const BitTests& code) { return code.empty(); });
  };
  forEachPatchTile(media, space.layout, margin, wanted, job, [&](int patch, Tile& tile) {
    for (int index = patch * perPatch; index < (patch + 1) * perPatch; ++index) {
      if (!testsOf(index).empty()) tile.addCodesTo(tallies[index], testsOf(index));
    }
  });

  std::vector<CodeCounts> histograms;
  histograms.reserve(tallies.size());
  for (CodeTally& tally : tallies) histograms.push_back(tally.take());
  return histograms;
}

}  // namespace lbpw
