#include "core/dataset/duplicates.hpp"

#include <gmock/gmock.h>

#include <functional>
#include <opencv2/imgproc.hpp>
#include <set>

#include "core/dataset/split.hpp"

namespace lbpw {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

cv::Mat blurredScene(int seed, int side = 80) {
  cv::Mat noise(side, side, CV_32F), scene;
  cv::RNG(seed + 1).fill(noise, cv::RNG::NORMAL, 0, 1);
  cv::GaussianBlur(noise, noise, {}, 1.5);
  cv::normalize(noise, scene, 20, 200, cv::NORM_MINMAX, CV_8U);
  return scene;
}

cv::Mat viewOf(const cv::Mat& scene, int x = 0, int y = 0) { return scene(cv::Rect(x, y, 72, 72)).clone(); }

/// Each run of `perClass` samples is of the other class than the run before. The names are not numbered.
Corpus corpusOfImages(const std::vector<cv::Mat>& images, int perClass, const LoadOptions& options = {}) {
  Dataset dataset{{"a", "b"}};
  std::vector<PixelArray> arrays;
  for (int index = 0; index < int(images.size()); ++index) {
    dataset.samples.push_back({std::to_string(index) + "/image", index / perClass % 2});
    arrays.push_back({{images[index]}});
  }
  return Corpus::fromArrays(dataset, arrays, options);
}

/// Ten scenes, each as it is and in eight altered copies.
std::vector<cv::Mat> alteredScenes() {
  std::vector<cv::Mat> images;
  for (int seed = 0; seed < 10; ++seed) {
    const cv::Mat scene = blurredScene(seed), view = viewOf(scene);
    std::array<cv::Mat, 6> copies;
    cv::resize(view, copies[0], {150, 130});
    cv::flip(view, copies[1], 1);
    cv::rotate(viewOf(scene, 2, 1), copies[2], cv::ROTATE_90_CLOCKWISE);
    cv::warpAffine(view, copies[3], cv::getRotationMatrix2D({35.5, 35.5}, 20, 1), view.size());
    view.convertTo(copies[4], CV_16U, 200);
    cv::multiply(view, view, copies[5], 1.0 / 170);
    images.insert(images.end(), {view, view & 0xf8, viewOf(scene, 3, 2)});
    images.insert(images.end(), copies.begin(), copies.end());
  }
  return images;
}

TEST(Copies, AlteredCopiesFormOneClusterAndOtherScenesStayApart) {
  for (const LoadOptions& options :
       {LoadOptions{}, LoadOptions{.preprocessing = {.shortestSide = 16, .tanTriggs = true}, .pixelBudget = 0}}) {
    const Corpus corpus = corpusOfImages(alteredScenes(), 9, options);
    const std::vector<std::vector<int>> clusters = duplicateClusters(corpus);
    ASSERT_EQ(clusters.size(), 10);
    for (const std::vector<int>& cluster : clusters) {
      EXPECT_EQ(cluster.size(), 9);
      EXPECT_EQ(cluster.back() - cluster.front(), 8);
    }
    EXPECT_THAT(corpus.dataset().warnings, Contains(HasSubstr("Found 80 near duplicates")));
  }
}

TEST(Copies, StayOnOneSideOfEverySplitAndValidationFold) {
  const Corpus corpus = corpusOfImages(alteredScenes(), 9);
  for (const Protocol::Kind kind : {Protocol::Kind::Folds, Protocol::Kind::Repeats}) {
    for (const Split& split : planSplits(corpus, {kind}, 1).splits) {
      std::set<int> trained;
      for (const int sample : split.train) trained.insert(sample / 9);
      for (const int sample : split.test) EXPECT_FALSE(trained.contains(sample / 9));
      EXPECT_EQ(split.train.size() + split.test.size(), 90);
    }
  }
  const std::vector<int> folds = validationFolds(corpus, corpus.learnableSamples(), 3, 1);
  const std::vector<int> units = independentUnits(corpus);
  for (int sample = 0; sample < 90; ++sample) {
    EXPECT_EQ(folds[sample], folds[sample - sample % 9]);
    EXPECT_EQ(units[sample], units[sample - sample % 9]);
  }
}

TEST(Copies, APapersProtocolKeepsItsSplitsAndSaysWhatTheyLetThrough) {
  const Protocol folds{Protocol::Kind::Folds};
  const SplitPlan plan = planSplits(corpusOfImages(alteredScenes(), 9), folds, 1, KeepTogether::ExactDuplicates);
  EXPECT_EQ(plan.splits, planSplits(corpusOfImages(alteredScenes(), 9, {.findDuplicates = false}), folds, 1).splits);
  EXPECT_THAT(plan.warnings, Contains(HasSubstr("trains on near duplicates of 90 test samples")));
}

TEST(Copies, ConsecutiveFramesAreJoinedThoughThingsMoveInThem) {
  Dataset dataset{{"a", "b"}};
  std::vector<PixelArray> frames;
  for (int clip = 0; clip < 4; ++clip) {
    for (int frame = 0; frame < 6; ++frame) {
      cv::Mat view = viewOf(blurredScene(clip), frame, 0);
      blurredScene(9 + clip, 16).copyTo(view(cv::Rect(14 + 5 * frame, 25, 16, 16)));
      dataset.samples.push_back({std::to_string(clip) + "-" + std::to_string(frame), clip % 2});
      frames.push_back({{view}});
    }
  }
  EXPECT_THAT(duplicateClusters(Corpus::fromArrays(dataset, frames)),
              ::testing::AllOf(::testing::SizeIs(4), ::testing::Each(::testing::SizeIs(6))));
}

TEST(Copies, GratingsThatDifferOnlyInPhaseAndNoiseStayApart) {
  std::vector<cv::Mat> images;
  cv::RNG random(1);
  for (int index = 0; index < 20; ++index) {
    cv::Mat_<std::uint8_t> image(48, 48);
    for (int place = 0; place < 48 * 48; ++place)
      image(place) = std::uint8_t(128 + 70 * std::sin(0.6 * (place % 48) + index) + random.gaussian(6));
    images.push_back(image);
  }
  const Corpus corpus = corpusOfImages(images, 1);
  EXPECT_THAT(duplicateClusters(corpus), ::testing::IsEmpty());
  EXPECT_THAT(corpus.dataset().warnings, ::testing::IsEmpty());
}

TEST(Copies, PartsUnderAFixedCameraCountAsDistinct) {
  std::vector<cv::Mat> images;
  for (int index = 0; index < 12; ++index)
    cv::circle(images.emplace_back(viewOf(blurredScene(1))), {10 + 4 * index, 30}, 1, 255);
  const Corpus corpus = corpusOfImages(images, 1);
  EXPECT_THAT(duplicateClusters(corpus), ::testing::IsEmpty());
  EXPECT_THAT(corpus.dataset().warnings, Contains(HasSubstr("looks like one picture")));
}

TEST(Copies, ClipsAreJoinedByWhatHappensInThemAndNotByTheirBackground) {
  Dataset dataset{{"a", "b"}};
  std::vector<PixelArray> clips;
  for (int clip = 0; clip < 6; ++clip) {
    const cv::Mat first = blurredScene(0), last = first * 0.8 + blurredScene(1 + clip % 5) * 0.2;
    dataset.samples.push_back({std::to_string(clip), clip % 2});
    clips.push_back({clip < 5 ? std::vector{first, last} : std::vector<cv::Mat>{first.t(), last.t()}});
  }
  EXPECT_EQ(duplicateClusters(Corpus::fromArrays(dataset, clips)), (std::vector<std::vector<int>>{{0, 5}}));
}

TEST(Copies, TheForestFindsThemAmongMoreThanOneLeafHolds) {
  std::vector<Sketch> sketches;
  sketches.reserve(900);
  for (int seed = 0; seed < 850; ++seed) sketches.push_back(sketchOf(blurredScene(seed, 40)));
  for (int seed = 0; seed < 50; ++seed) sketches.push_back(sketchOf(blurredScene(seed, 40).t() * 1.2));
  const std::vector<int> clusters = clusterSketches(sketches, {}, {});
  for (int index = 0; index < 900; ++index) EXPECT_EQ(clusters[index], index % 850);
}

}  // namespace
}  // namespace lbpw
