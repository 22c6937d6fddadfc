#include "core/image/objects.hpp"

#include <numbers>

#include "tests/support/scenes.hpp"
#include "tests/support/scratch.hpp"

namespace lbpw::testing {
namespace {

using std::numbers::pi;

std::vector<MeasuredObject> objectsIn(const cv::Mat& labels, const ObjectSettings& settings = {},
                                      const PixelSize& size = {}) {
  return measureObjects(labels, 1, {{labels}}, size, settings).objects;
}

TEST(Objects, AnEllipseHasItsTrueMeasuresWhateverThePixelsShape) {
  for (const PixelSize& size : {PixelSize{1, 1, "um"}, PixelSize{0.5, 1.25, "um"}}) {
    cv::Mat1b labels = cv::Mat1b::zeros(130, 260);
    drawEllipse(labels, {62.3, 60.6}, {80, 40}, 30, {size.x, size.y});
    const std::vector<MeasuredObject> found = objectsIn(labels, {.split = true}, size);
    ASSERT_EQ(found.size(), 1U);
    EXPECT_NEAR(found[0].area, pi * 40 * 20, 10);
    EXPECT_NEAR(found[0].equivalentDiameter, std::sqrt(80 * 40), 0.1);
    EXPECT_NEAR(found[0].majorAxis, 80, 0.4);
    EXPECT_NEAR(found[0].minorAxis, 40, 0.4);
    EXPECT_NEAR(found[0].orientation, 30, 0.5);
    EXPECT_NEAR(found[0].perimeter, 193.77, 3);
    EXPECT_NEAR(found[0].centre.x * size.x, 62.3, 0.1);
    EXPECT_EQ(found[0].box, cv::boundingRect(labels));
    EXPECT_FALSE(found[0].touchesBorder);
  }
}

TEST(Objects, JoinAtCornersAndKnowTheBorderOfThePictureAndItsMask) {
  const cv::Mat1b labels = (cv::Mat1b(4, 9) << 1, 0, 0, 0, 0, 0, 0, 0, 0,  //
                            0, 1, 0, 1, 0, 0, 1, 0, 0,                     //
                            0, 0, 0, 1, 0, 0, 0, 0, 0,                     //
                            0, 0, 0, 0, 0, 0, 0, 0, 0);
  Picture picture{.frames = {labels * 3}, .mask = labels < 9, .unit = 257};
  picture.mask.col(7) = 0;
  const ObjectMap found = measureObjects(labels, 1, picture, {});
  using ::testing::Field;
  const auto has = [](int pixels, bool border) {
    return AllOf(Field(&MeasuredObject::pixels, pixels), Field(&MeasuredObject::touchesBorder, border),
                 Field(&MeasuredObject::meanLevel, 3 * 257));
  };
  EXPECT_THAT(found.objects, ::testing::ElementsAre(has(2, true), has(2, false), has(1, true)));
  EXPECT_EQ(found.numbers(2, 3), 2);
}

TEST(Objects, HolesAreFilledButBaysAreNotAndTheLeastAreaCountsAfterwards) {
  cv::Mat1b labels = cv::Mat1b::zeros(20, 30);
  labels({2, 2, 10, 10}) = 1;
  labels({4, 4, 3, 3}) = 0;
  labels({15, 10, 10, 10}) = 1;
  labels({17, 17, 3, 3}) = 0;
  EXPECT_EQ(objectsIn(labels).at(0).pixels, 91);
  const std::vector<MeasuredObject> kept = objectsIn(labels, {parseArea("1e-6 mm2"), true}, parsePixelSize("0.1um"));
  ASSERT_EQ(kept.size(), 1U);
  EXPECT_EQ(kept[0].pixels, 100);
  EXPECT_THAT([&] { objectsIn(labels, {parseArea("1um2")}); }, refusesWith("needs the pixel size"));
}

TEST(Objects, TouchingDiscsAreSplitAtTheirNeckAndNoPixelIsLost) {
  for (const double degrees : {0, 20, 45, 70, 90}) {
    cv::Mat1b labels = cv::Mat1b::zeros(90, 90);
    drawEllipse(labels, {30, 30}, {40, 40}, 0);
    drawEllipse(labels, {30 + 29 * std::cos(degrees * pi / 180), 30 + 29 * std::sin(degrees * pi / 180)}, {24, 24}, 0);
    ASSERT_EQ(objectsIn(labels).size(), 1U);
    const std::vector<MeasuredObject> parts = objectsIn(labels, {.split = true});
    ASSERT_EQ(parts.size(), 2U) << degrees;
    EXPECT_NEAR(parts[0].equivalentDiameter, 40, 1);
    EXPECT_NEAR(parts[1].equivalentDiameter, 24, 1);
    EXPECT_EQ(parts[0].pixels + parts[1].pixels, cv::countNonZero(labels));
  }
}

TEST(Objects, SplittingLeavesConvexShapesWhole) {
  cv::RNG random(1);
  for (int trial = 0; trial < 60; ++trial) {
    cv::Mat1b labels = cv::Mat1b::zeros(80, 80);
    const cv::Size2d axes(random.uniform(5.0, 70.0), random.uniform(5.0, 30.0));
    drawEllipse(labels, {40.3, 39.9}, axes, 3.0 * trial);
    EXPECT_EQ(objectsIn(labels, {.split = true}).size(), 1U) << axes << trial;
  }
  EXPECT_EQ(objectsIn(cv::Mat1b::ones(9, 9), {{}, true, true}).size(), 1U);
  EXPECT_EQ(objectsIn(cv::Mat1b::zeros(9, 9), {{}, true, true}).size(), 0U);
}

TEST(PixelSize, IsReadAsPeopleTypeItAndAsItIsShown) {
  for (const char* typed : {"0.5um", " 0.5 µm", "5e-1 Microns", "0.5x0.5um", "0.5um × 0.5um"})
    EXPECT_EQ(parsePixelSize(typed), (PixelSize{0.5, 0.5, "um"})) << typed;
  EXPECT_EQ(parsePixelSize(PixelSize{2, 3, "um"}.text()), (PixelSize{2, 3, "um"}));
  for (const char* typed : {"", "0.5", "um", "1,5um", "0um", "-1mm", "nanmm", "infm", "1px", "1mmx1um", "1x2x3um"})
    EXPECT_THAT([&] { parsePixelSize(typed); }, refusesWith("such as 0.5um")) << typed;

  EXPECT_EQ(parseArea("40"), (Area{40}));
  EXPECT_EQ(parseArea(parseArea("0.2mm^2").text()).pixels({10, 20, "um"}), 1000);
  for (const char* typed : {"", "-1", "2mm", "2x2", "inf"})
    EXPECT_THAT([&] { parseArea(typed); }, refusesWith("0.2mm2")) << typed;
}

TEST(PixelSize, AScaleBarHasARoundLengthInAHandyUnit) {
  const ScaleBar bar = scaleBarFor({9.2, 1, "nm"}, 256);
  EXPECT_EQ(bar.text, "2 µm");
  EXPECT_NEAR(bar.pixels, 2000 / 9.2, 1e-6);
  EXPECT_EQ(scaleBarFor({30, 30, "m"}, 200).text, "5 km");
  EXPECT_EQ(scaleBarFor({0.01, 0.01, "nm"}, 15).text, "0.1 nm");
}

}  // namespace
}  // namespace lbpw::testing
