#include "core/analysis/overlay.hpp"
#include "core/analysis/size_distribution.hpp"
#include "core/image/bands.hpp"
#include "core/tasks/any_model.hpp"
#include "tests/support/scenes.hpp"
#include "tests/support/scratch.hpp"

namespace lbpw::testing {
namespace {

cv::Mat noisyParticles(const cv::Mat1b& labels, int seed) {
  cv::Mat noise(labels.size(), CV_8U);
  cv::RNG(seed).fill(noise, cv::RNG::NORMAL, 70, 12);
  return noise + 90 * labels;
}

/// A row of discs and ellipses, so close that some lie on any seam. Returns their diameters from left to right.
std::vector<double> drawParticleRow(cv::Mat1b& labels, double y, double x) {
  std::vector<double> diameters;
  for (int index = 0; x + 44 < labels.cols; ++index) {
    const double length = 16 + 7 * (index % 4);
    const cv::Size2d axes(length, index % 3 == 0 ? length : 0.7 * length);
    drawEllipse(labels, {x + length / 2, y}, axes, 37.0 * index);
    diameters.push_back(std::sqrt(axes.area()));
    x += length + 7.3;
  }
  return diameters;
}

TEST(Measuring, GeneratedParticlesAreAllCountedAndSizedAcrossTheSeamsOfTiles) {
  cv::Mat1b taught = cv::Mat1b::zeros(56, 400);
  drawParticleRow(taught, 27, 9);
  const Experiment experiment = experimentFor(TaskKind::Segment);
  const AnyModel model = trainModel(
      experiment, corpusOf(experiment, toSegment(datasetOf({PixelArray{{noisyParticles(taught, 1)}}}), {{{taught}}})));

  cv::Mat1b truth = cv::Mat1b::zeros(56, 3200);
  const std::vector<double> diameters = drawParticleRow(truth, 28.4, 5);
  const PixelRequest request{.pixelSize = PixelSize{2, 2, "um"}, .objects = ObjectSettings(), .objectClasses = {1}};
  std::vector<MeasuredObject> found =
      predictAll(model, datasetOf({PixelArray{{noisyParticles(truth, 2)}}}), {}, request).predictions.at(0).objects;
  ASSERT_EQ(found.size(), diameters.size());
  std::ranges::sort(found, {}, [](const MeasuredObject& object) { return object.centre.x; });
  for (std::size_t index = 0; index < found.size(); ++index)
    EXPECT_NEAR(found[index].equivalentDiameter / (2 * diameters[index]), 1, 0.05) << index;
}

TEST(SizeDistribution, PoolsUnitsAndLeavesOutWhatTheBorderCuts) {
  const auto image = [](const char* unit, const std::vector<double>& diameters) {
    Prediction one{.pixelSize = {1, 1, unit}, .objects = {{.equivalentDiameter = 99, .touchesBorder = true}}};
    for (const double diameter : diameters) one.objects.push_back({.equivalentDiameter = diameter});
    return one;
  };
  const auto found = sizeDistributions(std::vector{image("px", {7}), image("um", {4, 1, 3}), image("nm", {2000})});
  ASSERT_EQ(found.size(), 2U);
  EXPECT_EQ(found[0].byNumber(0.9), 7);
  EXPECT_EQ(found[1].unit, "um");
  EXPECT_EQ(found[1].atBorder, 2);
  EXPECT_DOUBLE_EQ(found[1].byNumber(0.1), 1.3);
  EXPECT_DOUBLE_EQ(found[1].byNumber(0.5), 2.5);
  EXPECT_DOUBLE_EQ(found[1].byArea(0.1), 2);  // Of the areas 1, 4, 9 and 16.
  EXPECT_DOUBLE_EQ(found[1].byArea(0.5), 4);
}

cv::Mat3b wholeView(const ViewedPicture& picture) { return picture.view({{}, picture.size()}, picture.size()); }

TEST(Display, HotPixelsAndMaskedOnesDoNotDarkenADeepPicture) {
  cv::Mat1w pixels(300, 300);
  cv::RNG(1).fill(pixels, cv::RNG::UNIFORM, 1000, 2000);
  pixels({0, 0, 20, 1}) = 65535;
  pixels.rowRange(200, 300) = 60000;
  const ViewedPicture picture({.frames = {pixels}, .mask = pixels != 60000});
  EXPECT_NEAR(picture.range(0).black, 1005, 3);
  EXPECT_NEAR(picture.range(0).white, 1995, 3);
  EXPECT_NEAR(cv::mean(wholeView(picture).rowRange(0, 200))[1], 127, 2);

  pixels = 0;
  pixels({9, 9, 5, 5}) = 300;
  pixels(0, 0) = 65535;
  EXPECT_EQ(ViewedPicture(Picture{{pixels}}).range(0), (PixelRange{0, 300}));
}

TEST(Display, ChannelsCountAsInTheFileAndTheirColoursAddUp) {
  ViewedPicture colour(greyPicture(cv::Mat3b(4, 4, {10, 20, 200})));
  EXPECT_EQ(wholeView(colour)(0, 0), cv::Vec3b(10, 20, 200));
  colour.setDisplay({.channels = {{true, 0x00ffff}, {true, 0x0000ff, PixelRange{0, 102}}, {false}}});
  EXPECT_EQ(wholeView(colour)(0, 0), cv::Vec3b(250, 200, 0));

  cv::Mat five;
  cv::merge(std::vector<cv::Mat>{cv::Mat1b(8, 8, 1), cv::Mat1b(8, 8, 2), cv::Mat1b(8, 8, 3), cv::Mat1b(8, 8, 4),
                                 cv::Mat1b(8, 8, 5)},
            five);
  EXPECT_EQ(cv::Mat3b(ViewedPicture(greyPicture(five)).view({0, 0, 8, 8}, {3, 3}))(0, 0), cv::Vec3b(3, 2, 1));
}

}  // namespace
}  // namespace lbpw::testing
