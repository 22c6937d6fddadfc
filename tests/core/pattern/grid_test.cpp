#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <numeric>

#include "core/pattern/code_map.hpp"
#include "core/pattern/histogram.hpp"
#include "tests/support/every_target.hpp"
#include "tests/support/method_runs.hpp"
#include "tests/support/plain_patterns.hpp"
#include "tests/support/scratch.hpp"

namespace lbpw {
namespace {

using CountsByCode = std::map<std::uint32_t, std::uint64_t>;

CountsByCode countsByCode(const CodeCounts& counts) {
  CountsByCode byCode;
  for (std::size_t entry = 0; entry < counts.counts.size(); ++entry) {
    if (counts.counts[entry] > 0) byCode[counts.code(entry)] = counts.counts[entry];
  }
  return byCode;
}

CountsByCode countsByCode(const std::vector<std::uint32_t>& codes) {
  CountsByCode byCode;
  for (const std::uint32_t code : codes) ++byCode[code];
  return byCode;
}

struct GridCase {
  PatternSpace space;
  Picture picture;
  Structure structure;
};

/// Any pool, coding, depth and grid, on odd sizes, with ties, saturated pixels or none that differ.
GridCase randomGridCase(std::uint64_t seed) {
  Random random(seed);
  const auto from = [&](int least, int most) { return least + int(random.below(most - least + 1)); };
  GridCase drawn;
  PatternSpace& space = drawn.space;
  space = {Neighbourhood::parse(Neighbourhood::names()[from(0, 5)]),
           {false, from(1, 2), from(1, 3)},
           Coding(from(0, 2)),
           from(1, 170) / 2.0,
           true};
  const bool clip = space.neighbourhood.timeRadius > 0;
  space.layout.slices = clip ? from(1, 2) : 1;
  const Shape least = space.leastShape();
  const cv::Size size(least.width + from(0, 70), least.height + from(0, 6));
  const int levels = from(1, 4);
  std::vector<cv::Mat> frames(least.frames + (clip ? from(0, 2) : 0));
  for (cv::Mat& frame : frames) frame = testing::tiedNoise(size, levels, 85, random.next());
  drawn.picture = testing::atDepth(frames, std::array{CV_8U, CV_16U, CV_32F}[from(0, 2)]);
  drawn.structure = space.neighbourhood.candidates();
  random.shuffle(drawn.structure);
  drawn.structure.resize(from(1, space.mostBits()));
  return drawn;
}

RC_GTEST_PROP(GridCodes, HistogramsEqualThePlainReferenceOnEveryTarget, (std::uint64_t seed)) {
  const GridCase drawn = randomGridCase(seed);
  std::vector<CountsByCode> expected(drawn.space.histogramCount());
  for (int k = 0; k < int(expected.size()); ++k)
    expected[k] = countsByCode(testing::plainCodes(drawn.picture, drawn.space, drawn.structure, k));
  testing::onEveryTarget([&] {
    const std::vector<CodeCounts> counted = countCodes(Media(drawn.picture), drawn.space, {drawn.structure});
    for (std::size_t k = 0; k < expected.size(); ++k) RC_ASSERT(countsByCode(counted.at(k)) == expected[k]);
  });
}

void expectPlainPairCounts(const Picture& picture, const PatternSpace& space, int histogram) {
  std::vector<std::vector<std::uint32_t>> bits;
  for (const Neighbour& offset : space.neighbourhood.candidates())
    bits.push_back(testing::plainCodes(picture, space, {offset}, histogram));
  std::vector<std::uint32_t> expected;
  for (std::size_t j = 0; j < bits.size(); ++j) {
    for (std::size_t i = 0; i <= j; ++i)
      expected.push_back(std::inner_product(bits[i].begin(), bits[i].end(), bits[j].begin(), 0U));
  }
  testing::onEveryTarget([&] {
    const PairCounts counts = countPairs(Media(picture), space);
    EXPECT_EQ(counts.centres[histogram], bits[0].size());
    EXPECT_TRUE(std::equal(expected.begin(), expected.end(), &counts.both[histogram * expected.size()]));
  });
}

TEST(GridCodes, PairCountsEqualThePlainReferenceOnEveryTarget) {
  for (std::uint64_t seed = 0; seed < 25; ++seed) {
    const GridCase drawn = randomGridCase(seed);
    expectPlainPairCounts(drawn.picture, drawn.space, int(seed) % drawn.space.histogramCount());
  }
}

TEST(GridCodes, PairCountsHoldWhereEveryBitIsSetAcrossSeveralBands) {
  expectPlainPairCounts({{cv::Mat(40, 1100, CV_8UC1, cv::Scalar(9))}}, {.neighbourhood = {1, 0}}, 0);
}

TEST(GridCodes, LongCodesOfALargeImageEqualThePlainReference) {
  const Picture picture{{testing::tiedNoise({1100, 260}, 3, 9, 1)}};
  for (const int bits : {14, 20}) {
    Structure structure = Neighbourhood{}.candidates();
    structure.resize(bits);
    const std::vector<std::uint32_t> plain = testing::plainCodes(picture, {}, structure, 0);
    EXPECT_EQ(countsByCode(countCodes(Media(picture), {}, {structure})[0]), countsByCode(plain));
    const cv::Mat map = codeMap(picture, PatternSpace{}.testsOf(structure), {2, 2, 1096, 256});
    EXPECT_TRUE(std::equal(plain.begin(), plain.end(), map.ptr<std::uint32_t>()));
  }
}

TEST(GridCodes, AStreamedClipCountsAsTheSameClipInMemory) {
  Random random(3);
  const Picture clip = testing::streakedNoise({13, 9, 11}, 1, random);
  const Media streamed(clip.shape(), [&](int overlap, const Media::RunVisitor& visit) {
    for (int first = 0; first + overlap < 11; first += 4 - overlap) {
      visit({{clip.frames.begin() + first, clip.frames.begin() + std::min(11, first + 4)}}, first);
    }
  });
  const PatternSpace space{{1, 1}, Layout::parse("1x2x3t"), Coding::Binary, 5, true};
  const std::vector<Structure> structure{{{0, 0, -1}, {1, 1, 1}, {-1, 0, 0}}};
  EXPECT_EQ(countCodes(streamed, space, structure), countCodes(Media(clip), space, structure));
  EXPECT_EQ(countPairs(streamed, space).both, countPairs(Media(clip), space).both);
}

TEST(GridCodes, AMaskedPictureCountsAsItsCrop) {
  const cv::Mat image = testing::tiedNoise({1500, 60}, 4, 9, 1);
  const cv::Rect region(37, 9, 1200, 41);
  cv::Mat mask = cv::Mat::zeros(image.size(), CV_8UC1);
  mask(region) = 255;
  const Media masked = Media(Picture{{image}}).masked(mask);
  const Media cropped(Picture{{image(region)}});
  for (const Structure& structure : {squareRing(), Neighbourhood{}.candidates()})
    EXPECT_EQ(countCodes(masked, {}, {structure}), countCodes(cropped, {}, {structure}));
  EXPECT_EQ(countPairs(masked, {}).both, countPairs(cropped, {}).both);
  EXPECT_THAT(patchStatistics(masked, {}, {}),
              ::testing::Pointwise(::testing::FloatNear(1e-3F), patchStatistics(cropped, {}, {})));
}

TEST(Pyramid, HasOneFiveAndTwentyFivePatchesFromTheImageShrunkToAQuarterAndAHalf) {
  const std::vector<CodeCounts> counts = countCodes(Media(Picture{{testing::tiedNoise({68, 68}, 4, 9, 1)}}),
                                                    {.layout = {.pyramid = true}, .shared = true}, {squareRing()});
  ASSERT_EQ(counts.size(), 31);
  EXPECT_EQ(counts[0].total, 13 * 13);
  for (int patch = 1; patch < 31; ++patch) EXPECT_EQ(counts[patch].total, patch < 6 ? 15 * 15 : 16 * 16) << patch;
}

TEST(Pyramid, GivesTheSameCodesAndStatisticsAtEveryDepth) {
  const std::vector<cv::Mat> bytes{testing::tiedNoise({47, 41}, 5, 3, 1)};
  const PatternSpace space{{}, {.pyramid = true}, Coding::Ternary, 2, true};
  const Media plain(testing::atDepth(bytes, CV_8U));
  for (const int depth : {CV_16U, CV_32F}) {
    const Media deep(testing::atDepth(bytes, depth));
    EXPECT_EQ(countCodes(deep, space, {squareRing()}), countCodes(plain, space, {squareRing()}));
    EXPECT_THAT(patchStatistics(deep, space.layout, {}),
                ::testing::Pointwise(::testing::FloatNear(1e-4F), patchStatistics(plain, space.layout, {})));
  }
}

TEST(PatchStatistics, AreTheMeanAndDeviationOfTheCentres) {
  const cv::Mat image = testing::tiedNoise({31, 17}, 6, 50, 2);
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(image(cv::Rect(2, 2, 27, 13)), mean, deviation);
  EXPECT_THAT(patchStatistics(Media(Picture{{image}}), {}, {}),
              ::testing::ElementsAre(::testing::FloatEq(mean[0]), ::testing::FloatEq(deviation[0])));
}

TEST(Layout, EveryPatchHasACentreFromTheLeastShapeOn) {
  for (const char* name : {"whole", "pyramid", "3x4", "2t", "2x1x3t"}) {
    const Layout layout = Layout::parse(name);
    EXPECT_EQ(layout.name(), name);
    const Shape least = leastShape(layout, 2, 1);
    for (int extra = 0; extra < 9; ++extra) {
      for (const Patch& patch : layout.patches()) {
        EXPECT_GT(centresOf(patch, {least.width + extra, least.height + extra, least.frames + extra}, 2, 1).volume(), 0)
            << name;
      }
    }
  }
}

TEST(Layout, RefusesWhatIsNoLayout) {
  EXPECT_EQ(Layout::parse(" 3×4 "), Layout::parse("3X4"));
  for (const char* name : {"", "t", "3", "0x2", "3x", "2x2x2", "99x99", "-1t"}) {
    EXPECT_THAT([&] { Layout::parse(name); }, testing::refusesWith("is not a layout")) << name;
  }
}

TEST(Neighbourhood, FindsEachCandidateAtItsPlace) {
  for (const std::string& name : Neighbourhood::names()) {
    const Neighbourhood pool = Neighbourhood::parse(name);
    const std::vector<Neighbour> candidates = pool.candidates();
    for (int index = 0; index < int(candidates.size()); ++index) EXPECT_EQ(pool.indexOf(candidates[index]), index);
    EXPECT_THROW(pool.indexOf({}), Error);
    EXPECT_THROW(pool.indexOf({5, 0}), Error);
  }
}

}  // namespace
}  // namespace lbpw
