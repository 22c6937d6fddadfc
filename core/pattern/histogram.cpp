#include "core/pattern/histogram.hpp"

#include <bit>
#include <cmath>

#include "core/base/lists.hpp"
#include "core/image/sums_kernel.hpp"
#include "core/pattern/tile.hpp"

namespace lbpw {
namespace {

struct LevelMoments {
  double count = 0;
  double sum = 0;
  double squares = 0;
};

void addMoments(const Picture& picture, const Box& box, LevelMoments& moments) {
  double sum = 0;
  double squares = 0;
  for (int t = box.t; t < box.t + box.frames; ++t) {
    const PixelSums own = pixelSums(picture.frames[t](cv::Rect(box.x, box.y, box.width, box.height)));
    sum += own.values;
    squares += own.squares;
  }
  const auto count = double(box.volume());
  moments.count += count;
  moments.sum += (sum - count * picture.black) / picture.step;
  moments.squares += (squares - picture.black * (2 * sum - count * picture.black)) / (picture.step * picture.step);
}

void addMaskedMoments(const Planes& planes, const Box& box, LevelMoments& moments) {
  const cv::Rect area(box.x, box.y, box.width, box.height);
  const double count = cv::countNonZero(planes.counted(area));
  for (int t = box.t; t < box.t + box.frames; ++t) {
    const cv::Mat levels = toLevels(planes.picture, planes.picture.frames[t](area));
    moments.count += count;
    moments.sum += count * cv::mean(levels, planes.counted(area))[0];
    moments.squares += cv::norm(levels, cv::NORM_L2SQR, planes.counted(area));
  }
}

}  // namespace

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

  auto tallies =
      mapped(indicesBelow(space.histogramCount()), [&](int index) { return CodeTally(int(testsOf(index).size())); });

  const auto wanted = [&](int patch) {
    const BitTests* own = &testsOf(patch * perPatch);
    return !std::all_of(own, own + perPatch, [](const BitTests& code) { return code.empty(); });
  };
  forEachPatchTile(media, space.layout, margin, wanted, job, [&](int patch, Tile& tile) {
    for (int index = patch * perPatch; index < (patch + 1) * perPatch; ++index) {
      if (!testsOf(index).empty()) tile.addCodesTo(tallies[index], testsOf(index));
    }
  });

  return mapped(tallies, &CodeTally::take);
}

std::vector<CodeCounts> countCodesAt(const Media& media, const PatternSpace& space, const Structure& structure,
                                     int index, const Job& job) {
  std::vector<Structure> structures(space.structureCount());
  structures.at(index) = structure;
  std::vector<CodeCounts> all = countCodes(media, space, structures, job);
  return mapped(space.histogramsOf(index), [&](int histogram) { return std::move(all[histogram]); });
}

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

std::vector<float> patchStatistics(const Media& media, const Layout& layout, const Neighbourhood& margin) {
  std::vector<LevelMoments> moments(layout.patches().size());
  const Neighbourhood grey{margin.radius, margin.timeRadius};
  forEachPatchBox(media, layout, grey, everyPatch, [&](int patch, const Planes& planes, const Box& box) {
    if (!planes.counted.empty()) return addMaskedMoments(planes, box, moments[patch]);
    addMoments(planes.picture, box, moments[patch]);
  });
  std::vector<float> statistics;
  for (const LevelMoments& patch : moments) {
    const double count = std::max(patch.count, 1.0);
    const double mean = patch.sum / count;
    statistics.push_back(float(mean));
    statistics.push_back(float(std::sqrt(std::max(0.0, patch.squares / count - mean * mean))));
  }
  return statistics;
}

}  // namespace lbpw
