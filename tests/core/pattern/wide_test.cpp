#include <gmock/gmock.h>

#include <map>
#include <opencv2/core.hpp>

#include "core/base/random.hpp"
#include "core/pattern/code_map.hpp"
#include "core/pattern/histogram.hpp"
#include "tests/support/every_target.hpp"
#include "tests/support/method_runs.hpp"

namespace lbpw {
namespace {

/// One value of a plane in stored units, straight from the definition.
double plainPlaneValue(const Picture& picture, Channel channel, int scale, cv::Point3i at) {
  const int depth = picture.frames[0].depth();
  const bool whole = depth != CV_32F;
  if (scale > 1) {
    const auto mean = [&](double a, double b) { return whole ? std::ceil((a + b) / 2) : (a + b) / 2; };
    const auto finer = [&](int dx, int dy) {
      return plainPlaneValue(picture, channel, scale / 2, at + cv::Point3i(dx, dy, 0) * (scale / 2));
    };
    const auto across = [&](int dy) { return mean(mean(finer(-1, dy), finer(1, dy)), finer(0, dy)); };
    return mean(mean(across(-1), across(1)), across(0));
  }
  const auto value = [&](const cv::Mat& pixels, int band) {
    const int x = at.x * pixels.channels() + band;
    if (depth == CV_8U) return double(pixels.ptr(at.y)[x]);
    return whole ? double(pixels.ptr<std::uint16_t>(at.y)[x]) : double(pixels.ptr<float>(at.y)[x]);
  };
  if (channel == Channel::Grey) return value(picture.frames[at.z], 0);
  const cv::Mat& bgr = picture.bands;
  return 128 * picture.step + (channel == Channel::RedGreen ? value(bgr, 2) - value(bgr, 1)
                                                            : (value(bgr, 2) + value(bgr, 1)) / 2 - value(bgr, 0));
}

bool plainWideBit(const Picture& picture, const Neighbour& one, double threshold, cv::Point3i at) {
  const double centre = plainPlaneValue(picture, one.channel, one.scale, at);
  if (one.isRing()) {
    const double t = threshold * picture.step;
    int passing = 0;
    for (const cv::Point3i axis : {cv::Point3i(1, 0, 0), {0, 1, 0}, {1, 1, 0}, {1, -1, 0}}) {
      const double a = plainPlaneValue(picture, one.channel, one.scale, at + axis * one.dx * one.scale) - centre;
      const double b = plainPlaneValue(picture, one.channel, one.scale, at - axis * one.dx * one.scale) - centre;
      const std::map<BitKind, bool> holds{
          {BitKind::Edge, std::abs(a - b) >= t}, {BitKind::Lighter, a >= t || b >= t},
          {BitKind::Darker, a <= -t || b <= -t}, {BitKind::Ridge, a <= -t && b <= -t},
          {BitKind::Valley, a >= t && b >= t},   {BitKind::Clutter, std::abs(a) >= t || std::abs(b) >= t}};
      passing += holds.at(one.kind) ? 1 : 0;
    }
    return passing >= (one.kind == BitKind::Clutter ? 4 : 1);
  }
  const cv::Point3i step(one.dx * one.scale, one.dy * one.scale, one.dt);
  const double d = plainPlaneValue(picture, one.channel, one.scale, at + step) - centre;
  if (one.kind == BitKind::Sign) return d >= 0;
  return (one.kind == BitKind::Level ? centre : (one.kind == BitKind::Above ? d : std::abs(d))) >=
         threshold * picture.step;
}

PatternSpace wideSpaceWithAnyThresholds(MediaKind kind, Random& random) {
  PatternSpace space = PatternSpace{Neighbourhood::parse("wide")}.suitedTo(kind);
  space.neighbourhood.colour = kind == MediaKind::Image;
  for (const Neighbour& one : space.neighbourhood.candidates())
    space.thresholds.push_back(one.kind == BitKind::Level ? 128 : float(1 + random.below(12)) / 2);
  return space;
}

/// Even levels, so that yellow is a whole number at every depth.
Picture colourNoise(cv::Size size, int frames, int depth, Random& random) {
  std::vector<cv::Mat> planes(frames + 3);
  for (cv::Mat& plane : planes) plane = testing::tiedNoise(size, 9, 6, random.next());
  Picture picture = testing::atDepth(planes, depth);
  if (frames == 1) cv::merge(&picture.frames[1], 3, picture.bands);
  picture.frames.resize(frames);
  return picture;
}

TEST(WideCodes, HistogramsEqualThePlainReferenceOnEveryTargetAndDepth) {
  Random random(1);
  for (int round = 0; round < 12; ++round) {
    const bool clip = round % 4 == 3;
    const PatternSpace space = wideSpaceWithAnyThresholds(clip ? MediaKind::Clip : MediaKind::Image, random);
    const cv::Size size(round == 0 ? 320 : 23 + 7 * round, 24);
    const Picture picture = colourNoise(size, clip ? 4 : 1, std::array{CV_8U, CV_16U, CV_32F}[round % 3], random);
    Structure structure = space.neighbourhood.candidates();
    const Neighbour last = structure.back();
    random.shuffle(structure);
    structure.resize(round % 2 == 0 ? 7 : 10);
    structure.push_back(last);
    structure[0] = {1 + round / 6, 0, 0, 1 << round % 3, BitKind(int(BitKind::Edge) + round / 2)};
    structure[1] = {2, 0, 0, 2, BitKind(int(BitKind::Edge) + (round / 2 + 3) % 6), Channel::Grey, true};

    std::vector<std::uint64_t> expected(1U << structure.size());
    for (int t = clip ? 1 : 0; t < (clip ? 3 : 1); ++t) {
      for (int place = 0; place < 2 * (size.width - 22); ++place) {
        std::uint32_t code = 0;
        for (std::size_t k = 0; k < structure.size(); ++k) {
          const double threshold = space.thresholds[space.neighbourhood.indexOf(structure[k])];
          code |= std::uint32_t{plainWideBit(picture, structure[k], threshold, {11 + place / 2, 11 + place % 2, t})}
                  << k;
        }
        ++expected[code];
      }
    }
    testing::onEveryTarget(
        [&] { EXPECT_EQ(countCodes(Media(picture), space, {structure})[0].counts, expected) << round; });
  }
}

TEST(CodeMap, OfAnyAreaEqualsThatPartOfTheWholeMap) {
  Random random(2);
  const PatternSpace space = wideSpaceWithAnyThresholds(MediaKind::Image, random);
  const Picture picture = colourNoise({400, 130}, 1, CV_8U, random);
  Structure structure = space.neighbourhood.candidates();
  random.shuffle(structure);
  structure.resize(8);
  const cv::Mat whole = codeMap(picture, space.testsOf(structure), {0, 0, 400, 130});
  for (const cv::Rect area : {cv::Rect(0, 0, 1, 1), cv::Rect(250, 3, 150, 100), cv::Rect(30, 40, 20, 9)})
    EXPECT_EQ(cv::countNonZero(codeMap(picture, space.testsOf(structure), area) != whole(area)), 0) << area;
}

TEST(CodeMap, JoinsBlendedTestsOfDifferentRules) {
  const Picture picture{{testing::tiedNoise({30, 20}, 9, 6, 3)}};
  BitTests tests = testsOn(circle(8, 1));
  std::ranges::copy(testsOn(circle(5, 2), BitRule::Apart, 7), std::back_inserter(tests));
  const cv::Mat_<int> map = codeMap(picture, tests, {2, 2, 26, 16});
  for (auto code = map.begin(); code != map.end(); ++code)
    ASSERT_EQ(*code, int(codeAt(picture, code.pos() + cv::Point(2, 2), tests)));
}

}  // namespace
}  // namespace lbpw
