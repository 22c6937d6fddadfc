#include "core/codecs/decode.hpp"
#include "core/dataset/corpus.hpp"
#include "tests/support/sample_files.hpp"

namespace lbpw::testing {
namespace {

/// Noise over [least, greatest].
cv::Mat noiseWithin(int depth, double least, double greatest, int seed = 1) {
  cv::Mat levels;
  cv::normalize(noiseImage(seed, CV_32F, {40, 40}), levels, least, greatest, cv::NORM_MINMAX);
  return converted(levels, depth);
}

WhiteLevel trainedOn(const std::vector<cv::Mat>& images) {
  std::vector<PixelArray> arrays;
  arrays.reserve(images.size());
  for (const cv::Mat& image : images) arrays.push_back({{image}});
  const Corpus corpus = Corpus::fromArrays({{"a"}, std::vector(images.size(), Sample{.label = 0})}, arrays);
  return corpus.whiteLevel(corpus.learnableSamples());
}

Media opened(const cv::Mat& image, const WhiteLevel& white, const Preprocessing& preprocessing = {}) {
  return openMedia(PixelArray{{image}}, preprocessing, false, white);
}

double levelsApart(const Media& a, const Media& b) {
  return cv::norm(toLevels(a.still(), a.still().frames[0]), toLevels(b.still(), b.still().frames[0]), cv::NORM_INF);
}

TEST(Scale, OfADeepFrameUnderAByteModelIgnoresOnePixelAndIsCalledAGuess) {
  const WhiteLevel bytes = trainedOn({noiseImage(1)});
  cv::Mat frame = noiseWithin(CV_16U, 100, 2000);
  for (const int corner : {100, 4095, 65535}) {
    frame.at<std::uint16_t>(0, 0) = corner;
    EXPECT_DOUBLE_EQ(opened(frame, bytes).still().step, 4095.0 / 255) << corner;
    EXPECT_TRUE(opened(frame, bytes).scaleIsUncertain);
  }
  const Media stated = opened(frame, bytes, {.range = PixelRange{0, 2040}});
  EXPECT_EQ(stated.still().step, 8);
  EXPECT_FALSE(stated.scaleIsUncertain);
}

TEST(Scale, IsTheSameForLeftAndRightAlignedFiles) {
  const cv::Mat right = noiseWithin(CV_16U, 0, 4095);
  const cv::Mat left = right * 16;
  for (const WhiteLevel& white : {trainedOn({right}), trainedOn({left}), trainedOn({left, right})}) {
    EXPECT_LT(levelsApart(opened(left, white), opened(right, white)), 1e-3);
    EXPECT_NEAR(opened(right, white).still().step, 16, 0.1);
    EXPECT_FALSE(opened(left, white).scaleIsUncertain);
  }
  EXPECT_TRUE(opened(converted(right, CV_16U, 65535.0 / 4095), trainedOn({right})).scaleIsUncertain);
}

TEST(Scale, OfCountsDoesNotDependOnTheTypeThatHoldsThem) {
  const cv::Mat counts = noiseWithin(CV_16U, 0, 4095);
  const WhiteLevel white = trainedOn({counts});
  for (const int depth : {CV_16S, CV_32S, CV_32F, CV_64F})
    EXPECT_LT(levelsApart(opened(converted(counts, depth), white), opened(counts, white)), 1e-3) << depth;
}

TEST(Scale, OfASignedSliceThatLiesInTheRangeOfBytesIsThatOfItsNeighbours) {
  const cv::Mat slice = noiseWithin(CV_16S, 0, 255);
  const cv::Mat neighbour = noiseWithin(CV_16S, -1000, 1550);
  const Picture picture = opened(slice, trainedOn({slice, neighbour})).still();
  EXPECT_EQ(std::pair(picture.black, picture.step), std::pair(-1000.0, 10.0));
  EXPECT_EQ(opened(noiseWithin(CV_16S, -5, 300), trainedOn({slice})).still().step, 1);
}

TEST(Scale, OfFloatsIsTheSameUpToOneAndUpTo255) {
  for (const auto& [least, greatest] : {std::pair(0.0, 255.0), {60.5, 190.5}, {-20.0, 280.0}}) {
    const cv::Mat levels = noiseWithin(CV_32F, least, greatest);
    const cv::Mat fractions = levels / 255;
    for (const WhiteLevel& white : {trainedOn({levels}), trainedOn({fractions})}) {
      EXPECT_LT(levelsApart(opened(levels, white), opened(fractions, white)), 1e-3) << least;
      EXPECT_FALSE(opened(levels, white).scaleIsUncertain || opened(fractions, white).scaleIsUncertain) << least;
    }
  }
}

TEST(Scale, OfRoundedFloatsInTheOtherUnitIsThatOfTraining) {
  const cv::Mat levels = noiseWithin(CV_32F, 60, 190);
  const cv::Mat fractions = levels / 255;
  const cv::Mat rounded = converted(converted(levels, CV_8U), CV_32F);
  const WhiteLevel ofLevels = trainedOn({levels}), ofFractions = trainedOn({fractions});
  EXPECT_LT(levelsApart(opened(rounded / 255, ofLevels), opened(levels, ofLevels)), 1);
  EXPECT_LT(levelsApart(opened(rounded, ofFractions), opened(fractions, ofFractions)), 1);
}

TEST(Scale, OfFractionsIsAGuessWhereTheyMayBeDarkCounts) {
  const WhiteLevel counts = trainedOn({noiseWithin(CV_32F, 0, 4000)});
  const Media dark = opened(noiseWithin(CV_32F, 0, 1), counts);
  EXPECT_TRUE(dark.scaleIsUncertain);
  EXPECT_DOUBLE_EQ(dark.still().step, (counts.floatWhite - counts.floatBlack) / 255);
  EXPECT_TRUE(opened(noiseWithin(CV_32F, 0, 0.1), trainedOn({noiseWithin(CV_32F, 0, 255)})).scaleIsUncertain);
}

TEST(Scale, IsNotSetByAFewOutliers) {
  cv::Mat heights = noiseWithin(CV_32F, 100, 900);
  cv::Mat counts = noiseWithin(CV_16U, 0, 4095);
  const WhiteLevel clean = trainedOn({heights, counts});
  heights(cv::Rect(0, 0, 4, 4)) = -9999;
  counts(cv::Rect(0, 0, 4, 4)) = 65535;
  EXPECT_EQ(trainedOn({heights, counts}), clean);
  heights.rowRange(0, 15) = -9999;
  EXPECT_GE(trainedOn({heights}).floatBlack, 100);
}

TEST(Scale, OfTestSamplesThatCannotBeKnownIsWarnedOf) {
  const Dataset dataset{{"a"}, {{"old", 0, "", Role::Train}, {"new", 0, "", Role::Test}}};
  const Corpus corpus = Corpus::fromArrays(dataset, {{{noiseImage(1)}}, {{noiseWithin(CV_16U, 0, 900)}}});
  EXPECT_THAT(corpus.dataset().warnings, ::testing::ElementsAre(::testing::HasSubstr("scale of 'new' is a guess")));
}

}  // namespace
}  // namespace lbpw::testing
