#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/features/methods/ellipses.hpp"
#include "tests/support/method_runs.hpp"
#include "tests/support/scratch.hpp"

namespace lbpw {
namespace {

using testing::denseFeatures;
using testing::descriptorNamed;
using testing::tiedNoise;
using Blocks = std::vector<std::uint32_t>;

RbmSummary rbmSummaryOf(const Descriptor& descriptor) { return descriptor.learned().rbm.value_or(RbmSummary{}); }

TEST(RbmLbp, EllipsesStepByHalfATurnOrWithoutEncodingByAFullOne) {
  EllipseSampling sampling{.ellipses = 4};
  EXPECT_EQ(samplingPoints(sampling)[0][0], cv::Point2d(5, 0));
  EXPECT_EQ(samplingPoints(sampling)[0][2], cv::Point2d(0, 1));
  EXPECT_EQ(samplingPoints(sampling)[2][0], cv::Point2d(0, 5));
  sampling.encoding = EllipseSampling::Encoding::Origin;
  EXPECT_EQ(samplingPoints(sampling)[2][0], cv::Point2d(-5, 0));
  EXPECT_EQ(samplingMargin(sampling), 5);
}

TEST(RbmLbp, ATraceFollowsAPixelThroughEachStep) {
  // The lying ellipse has its left end bright; the upright one has its top end and its left side bright.
  cv::Mat_<std::uint8_t> image(5, 5, 10);
  image(2, 2) = 50;
  image(2, 0) = image(0, 2) = image(2, 1) = 90;
  const RbmSummary rbm{.sampling = {.points = 4, .a = 2, .b = 1, .ellipses = 2},
                       .weights = {{1, 1, 0, 0, 0, 0, 0, 0}, {0, 0, 0, 0, -3, 5, 0, 0}},
                       .hiddenBiases = {-1, 1}};
  const PixelTrace trace = tracePixel(testing::atDepth({image}, CV_16U), {0, 9}, rbm);
  EXPECT_EQ(trace.pixel, cv::Point(2, 2));
  EXPECT_EQ(trace.centre, 50);
  EXPECT_EQ(trace.samples, (std::vector<std::vector<double>>{{10, 10, 90, 10}, {10, 90, 90, 10}}));
  EXPECT_EQ(trace.patterns, (Blocks{0b0100, 0b0110}));
  EXPECT_EQ(trace.encoded, (Blocks{0b0001, 0b0011}));
  EXPECT_EQ(trace.shift, 1);
  EXPECT_EQ(trace.shifted, (Blocks{0b0011, 0b0001}));
  EXPECT_THAT(trace.hiddenProbabilities, ::testing::ElementsAre(1 / (1 + std::exp(-1)), 1 / (1 + std::exp(2))));
  EXPECT_EQ(trace.mostProbableState, 0b01);
  EXPECT_THAT([&] { tracePixel({{image.rowRange(0, 4)}}, {}, rbm); }, testing::refusesWith("at least 5×5"));
}

TEST(RbmLbp, HistogramsAreThoseOfTheTracedPixels) {
  const Picture picture{{tiedNoise({19, 15}, 4, 9, 1)}};
  for (const std::string settings : {":hidden=4", ":hidden=4:encoding=origin:p=9:n=9"}) {
    const DescriptorPtr mostProbable = descriptorNamed("rbm-lbp:most-probable=yes" + settings);
    const RbmSummary rbm = rbmSummaryOf(*mostProbable);
    std::vector<float> modes(16);
    std::vector<float> expectation(16);
    for (int centre = 0; centre < 45; ++centre) {
      const PixelTrace trace = tracePixel(picture, {5 + centre % 9, 5 + centre / 9}, rbm);
      modes[trace.mostProbableState] += 1.0F / 45;
      for (int state = 0; state < 16; ++state) {
        double probability = 1.0 / 45;
        for (int unit = 0; unit < 4; ++unit) {
          probability *=
              (state >> unit & 1) != 0 ? trace.hiddenProbabilities[unit] : 1 - trace.hiddenProbabilities[unit];
        }
        expectation[state] += float(probability);
      }
    }
    EXPECT_THAT(denseFeatures(*mostProbable, Media(picture)), ::testing::Pointwise(::testing::FloatNear(1e-5), modes));
    EXPECT_THAT(denseFeatures(*descriptorNamed("rbm-lbp:s=1000" + settings), Media(picture)),
                ::testing::Pointwise(::testing::FloatNear(0.008), expectation));
  }
}

TEST(RbmLbp, GibbsNoiseDependsOnlyOnTheSeedAndThePosition) {
  const DescriptorPtr descriptor = descriptorNamed("rbm-lbp:epochs=1:rate=0.001");
  const cv::Mat image = tiedNoise({300, 50}, 256, 1, 2);
  const FeatureVector whole = descriptor->describe(Media(Picture{{image}}), {});

  // The left centres and the others are counted apart; the counts must add up.
  cv::Mat leftMask = cv::Mat::zeros(image.size(), CV_8UC1);
  cv::Mat rightMask = leftMask.clone();
  leftMask.colRange(0, 155) = 255;
  rightMask.colRange(145, 300) = 255;
  const Media left = Media(Picture{{image}}).masked(leftMask);
  const Media right = Media(Picture{{image}}).masked(rightMask);
  std::vector<float> mean = denseFeatures(*descriptor, left);
  std::ranges::transform(mean, denseFeatures(*descriptor, right), mean.begin(),
                         [](float a, float b) { return (a + b) / 2; });
  EXPECT_THAT(whole.values, ::testing::Pointwise(::testing::FloatNear(1e-7), mean));
  EXPECT_EQ(descriptor->describe(Media(Picture{{image}}), {}), whole);

  nlohmann::json reseeded = descriptor->save();
  reseeded["seed"] = 7;
  const ResolvedMethod resolved = resolve({"rbm-lbp"}, {}, MediaKind::Image);
  EXPECT_NE(resolved.method->restore(resolved.arguments, reseeded)->describe(Media(Picture{{image}}), {}), whole);
}

TEST(RbmLbp, TheSummaryHoldsTheCurveAndTheWeightsAfterRestoringToo) {
  const ResolvedMethod resolved =
      resolve(MethodSpec::parse("rbm-lbp:encoding=origin:hidden=3:N=4"), {}, MediaKind::Image);
  const DescriptorPtr fitted = descriptorNamed("rbm-lbp:encoding=origin:hidden=3:N=4");
  const RbmSummary rbm = rbmSummaryOf(*resolved.method->restore(resolved.arguments, fitted->save()));
  EXPECT_EQ(rbm.sampling, (EllipseSampling{8, 5, 1, 4, EllipseSampling::Encoding::Origin}));
  EXPECT_EQ(rbm.epochs, 5);
  EXPECT_EQ(rbm.reconstructionErrors.size(), 2 * 500 / 100 * 5);
  ASSERT_EQ(rbm.weights.size(), 3);
  EXPECT_EQ(rbm.weights[0].size(), 32);
  EXPECT_EQ(rbm.weights, rbmSummaryOf(*fitted).weights);
}

}  // namespace
}  // namespace lbpw
