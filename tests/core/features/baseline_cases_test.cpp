// A case of each baseline, worked from its definition.
#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>

#include "core/base/json_arrays.hpp"
#include "core/select/codebook.hpp"
#include "tests/support/method_runs.hpp"

namespace lbpw {
namespace {

using testing::denseFeatures;
using testing::descriptorNamed;
using testing::featuresNamed;
using ::testing::FloatNear;
using testing::onesAt;
using ::testing::Pointwise;
using Bytes = cv::Mat_<std::uint8_t>;

/// On the circle of radius 1, anticlockwise from the right, sample − centre is
/// 10, 24.1, 20, 3.6, −5, −16.6, −30 and −3.1: a diagonal point is ½ its corner, 0.207 each side and 0.086 the centre.
cv::Mat workedPatch() { return Bytes({3, 3}, {51, 70, 86, 45, 50, 60, 31, 20, 52}); }

TEST(BaselineCase, LbpOnTheSquareRunsClockwiseFromTheTopLeft) {
  EXPECT_EQ(featuresNamed("lbp", workedPatch()), onesAt(256, {0b00011111}));
  EXPECT_EQ(featuresNamed("lbp:mapping=riu2", workedPatch()), onesAt(10, {5}));
}

TEST(BaselineCase, LbpOnTheCircleInterpolates) {
  EXPECT_EQ(featuresNamed("lbp:p=8:r=1", workedPatch()), onesAt(256, {0b00001111}));
  EXPECT_EQ(featuresNamed("lbp:P=8:R=1:mapping=u2", workedPatch()), onesAt(59, {1 + 3 * 8}));
  EXPECT_EQ(featuresNamed("lbp:r=1:mapping=ri", workedPatch()), onesAt(36, {8}));  // After 0, 1, 3, … 13.
  EXPECT_EQ(featuresNamed("lbp-riu2", workedPatch()), onesAt(10, {4}));
}

TEST(BaselineCase, LtpCountsADifferenceEqualToTheThreshold) {
  EXPECT_EQ(featuresNamed("ltp", workedPatch()), onesAt(512, {0b00001110, 256 + 0b11100000}));
  EXPECT_EQ(featuresNamed("ltp:r=1", workedPatch()), onesAt(512, {0b00000111, 256 + 0b01110000}));
  EXPECT_EQ(featuresNamed("ltp:r=1:threshold=20", workedPatch()), onesAt(512, {0b00000110, 256 + 0b01000000}));
}

TEST(BaselineCase, ClbpJoinsSignMagnitudeAndCentre) {
  // The mean magnitude is 14.05, which points 1, 2, 5 and 6 pass: not uniform. The centre is below the mean, 51.7.
  EXPECT_EQ(featuresNamed("clbp:p=8:r=1", workedPatch()), onesAt(200, {(4 * 10 + 9) * 2 + 0}));
  // Inverted, the signs are again an arc of four and the centre is above the mean.
  EXPECT_EQ(featuresNamed("clbp:p=8:r=1", 255 - workedPatch()), onesAt(200, {(4 * 10 + 9) * 2 + 1}));
}

TEST(BaselineCase, LbpHfTakesTheMagnitudesOverEachArcsRotations) {
  // With four points, one centre has only its left neighbour as bright, and the other has its left and upper ones…
  const Bytes image({3, 5}, {0, 0, 0, 7, 0, 9, 8, 7, 6, 0, 0, 0, 0, 0, 0});
  // …so one 1 has the histogram (0, 0, ⅔, 0), and two 1s (0, 0, 0, ⅓): a single peak has a flat spectrum.
  const std::vector<float> peaks{2 / 3.F, 2 / 3.F, 2 / 3.F, 1 / 3.F, 1 / 3.F, 1 / 3.F, 0, 0, 0, 0, 0, 0};
  EXPECT_THAT(featuresNamed("lbp-hf:p=4", image), Pointwise(FloatNear(1e-6), peaks));
  // In a valley one centre looks left and one right, which cancel at frequency 1; the floor has both: not uniform.
  const Bytes valley({3, 5}, {0, 0, 0, 0, 0, 9, 8, 7, 8, 9, 0, 0, 0, 0, 0});
  const std::vector<float> opposed{2 / 3.F, 0, 2 / 3.F, 0, 0, 0, 0, 0, 0, 0, 0, 1 / 3.F};
  EXPECT_THAT(featuresNamed("lbp-hf:p=4", valley), Pointwise(FloatNear(1e-6), opposed));
}

TEST(BaselineCase, DlbpKeepsAsManyFrequenciesAsCoverTheTrainingImages) {
  const auto strip = [](const std::vector<std::uint8_t>& row) {
    Bytes image(3, int(row.size()), std::uint8_t{0});
    std::ranges::copy(row, image[1]);
    return image;
  };
  // Five centres each. The slope has one pattern; the other has three slopes, a valley and a peak, so 80% takes two.
  const Bytes slope = strip({9, 8, 7, 6, 5, 4, 3});
  const Bytes mixed = strip({9, 8, 7, 8, 9, 8, 7});
  const DescriptorPtr dlbp = descriptorNamed("dlbp:p=4:r=1", testing::trainingOn({slope, mixed}));
  EXPECT_EQ(denseFeatures(*dlbp, Media(Picture{{mixed}})), (std::vector{0.6F, 0.2F}));  // ⌈(1 + 2) / 2⌉ of them.
  EXPECT_EQ(denseFeatures(*dlbp, Media(Picture{{slope}})), (std::vector{1.0F, 0.0F}));
}

TEST(BaselineCase, OlbpMergesItsEllipsesButTellsTheirAxesApart) {
  // One bright pixel two to the right: the end of the long axis of the first ellipse, and no point of the upright one.
  Bytes image(5, 5, std::uint8_t{0});
  image(2, 2) = 5;
  image(2, 4) = 9;
  // The uniform classes of four points, by least code: 0, 1, 2, 3, 7, 11, 15; then the rest.
  EXPECT_EQ(featuresNamed("olbp:p=4:a=2:b=1:n=2", image), (std::vector<float>{0.5, 0.5, 0, 0, 0, 0, 0, 0}));
  image(2, 3) = 9;  // The end of the upright ellipse's short axis.
  EXPECT_EQ(featuresNamed("olbp:p=4:a=2:b=1:n=2", image), (std::vector<float>{0, 0.5, 0.5, 0, 0, 0, 0, 0}));
}

TEST(BaselineCase, LqpCountsTheNearestWordOfEachTernaryCode) {
  const ResolvedMethod lqp = resolve(MethodSpec::parse("lqp:words=2"), {}, MediaKind::Image);
  const Word topRow{255, 255, 255, 255, 255};
  const auto saved =
      nlohmann::json::array({packArray(std::vector{Word{}, topRow}), packArray(std::vector{Word{}, topRow})});
  const DescriptorPtr descriptor = lqp.method->restore(lqp.arguments, saved);
  Bytes image(5, 5, 100);
  // Three of the top five are lighter by the threshold and two darker: a majority only in the upper code.
  Bytes({1, 5}, {105, 95, 105, 95, 105}).copyTo(image.row(0));
  EXPECT_EQ(denseFeatures(*descriptor, Media(Picture{{image}})), onesAt(4, {1, 2}));
  EXPECT_EQ(denseFeatures(*descriptor, Media(Picture{{200 - image}})), onesAt(4, {0, 3}));
  image(0, 0) = 104;
  EXPECT_EQ(denseFeatures(*descriptor, Media(Picture{{image}})), onesAt(4, {0, 2}));
}

TEST(BaselineCase, LqpsTableGivesWhatASearchAtEveryPixelWould) {
  const DescriptorPtr lqp = descriptorNamed("lqp:words=30");
  const Bytes image = testing::tiedNoise({36, 36}, 3, 5, 8);
  std::vector<float> expected(60);
  for (const int half : {0, 1}) {
    const Codebook codebook(unpackArray<Word>(lqp->save().at(half)));
    for (int centre = 0; centre < 32 * 32; ++centre) {
      const cv::Point at(2 + centre % 32, 2 + centre / 32);
      std::uint32_t code = 0;
      int bit = 0;
      for (const Neighbour& offset : Neighbourhood{2, 0}.candidates()) {
        const int difference = image(at.y + offset.dy, at.x + offset.dx) - image(at);
        code |= std::uint32_t(half == 0 ? difference >= 5 : difference <= -5) << bit++;
      }
      expected[half * 30 + codebook.nearest(code).word] += 1.0F / (32 * 32);
    }
  }
  EXPECT_EQ(denseFeatures(*lqp, Media(Picture{{image}})), expected);
  EXPECT_EQ(denseFeatures(*lqp, Media(Picture{{image}})), expected) << "once the table is filled";
}

TEST(BaselineCase, WldBinsExcitationAndGradientDirection) {
  // atan(3 × 15 / 55) is 39.3°: step 86 of 120 from −90°, so step 6 of range 4. The gradient (15, −50) is at 287°.
  EXPECT_EQ(featuresNamed("wld", workedPatch()), onesAt(960, {(4 * 8 + 6) * 20 + 6}));
}

TEST(BaselineCase, WldEqualsItsFormulaAtEveryScale) {
  const cv::Mat_<int> image = testing::tiedNoise({40, 37}, 256, 1, 7);
  const std::array weights{0.2688, 0.0852, 0.0955, 0.1, 0.1018, 0.3487};
  std::vector<float> expected;
  for (int r = 1; r <= 3; ++r) {
    std::vector<double> histogram(960);
    double total = 0;
    for (int y = r; y < image.rows - r; ++y) {
      for (int x = r; x < image.cols - r; ++x) {
        const auto square = [&](int half) {
          return cv::sum(image({x - half, y - half, 2 * half + 1, 2 * half + 1}))[0];
        };
        const double excitation = std::atan(3 * (square(r) - square(r - 1) - 8 * r * image(y, x)) / (image(y, x) + 5));
        const double angle = std::atan2(image(y + r, x) - image(y - r, x), image(y, x + r) - image(y, x - r));
        const int level = int((excitation / std::numbers::pi + 0.5) * 120 + 1e-9);
        const int orientation = int(angle / std::numbers::pi * 4 + 8.5) % 8;
        histogram[(level / 20 * 8 + orientation) * 20 + level % 20] += weights[level / 20];
        total += weights[level / 20];
      }
    }
    for (const double weight : histogram) expected.push_back(float(weight / total));
  }
  EXPECT_THAT(featuresNamed("wld:scales=3", Bytes(image)), Pointwise(FloatNear(1e-6), expected));
}

TEST(BaselineCase, ColourWldDescribesEachChannelAndAcceptsGreyFiles) {
  const std::vector<cv::Mat> channels{workedPatch(), workedPatch().t(), 255 - workedPatch()};
  Picture picture{{workedPatch()}};
  std::vector<float> expected;
  for (const cv::Mat& channel : channels)
    std::ranges::copy(featuresNamed("wld", channel), std::back_inserter(expected));
  const DescriptorPtr colour = descriptorNamed("wld:colour=yes");
  EXPECT_EQ(denseFeatures(*colour, Media(picture)), onesAt(2880, {766, 960 + 766, 1920 + 766}));
  cv::merge(channels, picture.bands);
  EXPECT_EQ(denseFeatures(*colour, Media(picture)), expected);
  EXPECT_TRUE(resolve(MethodSpec::parse("wld:colour=yes"), {}, MediaKind::Image).needs.colour);
}

/// The worked patch, after a dark frame with one bright pixel on the right and before a bright frame.
Media workedClip() {
  return Media(Picture{{Bytes({3, 3}, {0, 0, 0, 0, 0, 200, 0, 0, 0}), workedPatch(), Bytes(3, 3, 200)}});
}

TEST(BaselineCase, LbpTopHasARingInEachPlane) {
  // In XT and YT the earlier frame is the top row and the later one the bottom row.
  EXPECT_EQ(denseFeatures(*descriptorNamed("lbp-top"), workedClip()),
            onesAt(768, {0b00011111, 256 + 0b01111100, 512 + 0b11110000}));
  // The circle's second point in XT, towards the bright pixel, blends to 117.
  EXPECT_EQ(denseFeatures(*descriptorNamed("lbp-top:r=1"), workedClip()),
            onesAt(768, {0b00001111, 256 + 0b11100011, 512 + 0b11110000}));
}

TEST(BaselineCase, VlbpWindsThroughThreeFrames) {
  EXPECT_EQ(denseFeatures(*descriptorNamed("vlbp"), workedClip()), onesAt(1 << 14, {0b1'1111'0011'0001'0}));
}

}  // namespace
}  // namespace lbpw
