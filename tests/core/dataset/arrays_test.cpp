#include "core/codecs/decode.hpp"
#include "core/codecs/prepared_sample.hpp"
#include "tests/support/sample_files.hpp"

namespace lbpw::testing {
namespace {

Picture prepared(const SampleSource& source, const Preprocessing& preprocessing = {}) {
  return openMedia(source, preprocessing, true, {}).still();
}

cv::Mat leftThirdHidden(cv::Size size) {
  cv::Mat mask(size, CV_8U, 255);
  mask.colRange(0, size.width / 3) = 0;
  return mask;
}

TEST(Arrays, OfAnyDepthGiveThePictureThatTheyHold) {
  const cv::Mat bytes = noiseImage(1, CV_8UC3);
  for (const auto& [depth, gain] : {std::pair(CV_64F, 1.0 / 255), {CV_64F, 1}, {CV_32S, 1}, {CV_16F, 1}, {CV_16U, 257}})
    EXPECT_TRUE(samePixels(prepared(PixelArray{{converted(bytes, depth, gain)}}).bands, bytes)) << depth;
}

TEST(Arrays, AreNeitherChangedNorShared) {
  cv::Mat pixels = noiseImage(1, CV_32F);
  pixels.at<float>(0, 0) = INFINITY;
  prepared(PixelArray{{pixels}});
  EXPECT_TRUE(std::isinf(pixels.at<float>(0, 0)));
  cv::Mat bytes = noiseImage(1);
  const Picture picture = prepared(PixelArray{{bytes}});
  bytes = 0;
  EXPECT_TRUE(samePixels(picture.frames[0], noiseImage(1)));
}

TEST(Arrays, ThatCannotBeUsedAreRefusedByTheirNumber) {
  const cv::Mat pixels = noiseImage(1);
  for (const auto& [array, cause] : {std::pair(PixelArray{}, "no frames"),
                                     {{{cv::Mat()}}, "no pixels"},
                                     {{{noiseImage(1, CV_8U, {2, 9})}}, "too small"},
                                     {{{pixels}, pixels.t()}, "its mask is 17×24"},
                                     {{{pixels}, pixels * 0}, "None of its pixels counts"}}) {
    const std::vector<PixelArray> arrays{{{pixels}}, array};
    const auto load = [&] { Corpus::fromArrays({{"a"}, {{.label = 0}, {.label = 0}}}, arrays); };
    EXPECT_THAT(load, refusesWith("array 1"));
    EXPECT_THAT(load, refusesWith(cause));
  }
}

TEST(Regions, OfAFileEqualThatPartAsASampleOfItsOwn) {
  const SampleFolder folder;
  const cv::Mat whole = noiseImage(1, CV_8UC3, {50, 40});
  const std::filesystem::path file = folder.image("a.png", whole);
  EXPECT_TRUE(samePixels(prepared({file, nullptr, {{30, 5, 99, 20}}}, {.tanTriggs = true}).frames,
                         prepared(PixelArray{{whole({30, 5, 20, 20})}}, {.tanTriggs = true}).frames));
  EXPECT_THAT([&] { prepared({file, nullptr, {{50, 0, 9, 9}}}); }, refusesWith("lies outside its 50×40"));
  EXPECT_THAT(
      [&] {
        prepared({file, nullptr, {{}, folder.image("m.png", noiseImage(1))}});
      },
      refusesWith("m.png is 24×17"));
}

TEST(Masks, GoThroughPerturbationsAndHalvesAndHideWhatIsOutside) {
  using enum Perturbation::Kind;
  const cv::Mat mask = leftThirdHidden({36, 30});
  const auto seen = [&](double outside, const Perturbation& harm) {
    const cv::Mat pixels = noiseImage(1, CV_8UC(5), mask.size());
    pixels.colRange(0, 12).reshape(1) = outside;
    const Corpus corpus = Corpus::fromArrays({{"a"}, {{.label = 0}}}, {{{pixels}, mask}}, {{.shortestSide = 20}, true});
    return corpus.halves().perturbed(harm, 1).media(0, {}).still();
  };
  for (const Perturbation& harm : {Perturbation{Rotation, 20}, {Noise, 5}, {Blur, 2}, {Gamma, 2}}) {
    const Picture dark = seen(0, harm);
    EXPECT_TRUE(samePixels(dark.frames, seen(255, harm).frames));
    EXPECT_TRUE(samePixels(dark.bands, seen(255, harm).bands));
    ASSERT_EQ(dark.mask.size(), dark.frames[0].size());
    EXPECT_EQ(std::pair(dark.mask.at<uchar>(10, 0), dark.mask.at<uchar>(10, dark.mask.cols - 1)),
              (std::pair<uchar, uchar>(0, 255)));
  }
}

TEST(Masks, OfAClipKeepWhatCountsInEveryFrameWhetherItIsHeldOrStreamed) {
  PixelArray clip{noiseFrames(4, CV_32F)};
  clip.frames[1].row(2) = NAN;
  clip.frames[3].col(5) = NAN;
  std::vector<std::vector<cv::Mat>> frames;
  for (const std::size_t clipBytes : {0, 1 << 20}) {
    const Media media = PreparedSample(clip, {{.tanTriggs = true}, false, clipBytes}, {}).media({}, {});
    media.forEachRun(0, [](const Picture& run, int) { EXPECT_EQ(cv::countNonZero(run.mask), 31 * 23); });
    frames.push_back(allFrames(media));
  }
  EXPECT_TRUE(samePixels(frames[0], frames[1]));
}

TEST(Masks, CountAShrunkPixelOnlyIfItsWholeBlockCounts) {
  Picture picture{.frames = {noiseImage(1, CV_8U, {8, 4})}, .mask = cv::Mat(4, 8, CV_8U, 255)};
  picture.mask.at<uchar>(3, 3) = 0;
  EXPECT_TRUE(samePixels(shrink(picture, 4).mask, cv::Mat1b({1, 2}, {0, 255})));
}

}  // namespace
}  // namespace lbpw::testing
