#include "core/tasks/segment/segmenter.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "core/store/pixel_model_file.hpp"
#include "core/tasks/segment/segment_evaluation.hpp"
#include "tests/support/scenes.hpp"
#include "tests/support/scratch.hpp"

namespace lbpw::testing {
namespace {

const cv::Size kSceneSize(150, 131);

cv::Mat sceneScribbles() {
  cv::Mat scribbles = cv::Mat::zeros(kSceneSize, CV_8U);
  scribbles({10, 5, 120, 5}) = 1;
  scribbles({45, 62, 60, 5}) = 2;
  return scribbles;
}

LabelledPictures scribbledScene(const cv::Mat& image) {
  return picturesOf(segmentationOf({PixelArray{{image}}}, {{{sceneScribbles()}}}, LabelKind::Scribbles));
}

PixelDataset maskedScenes(int count, int side) {
  const cv::Mat mask = discMask({side, side});
  std::vector<SampleSource> images;
  images.reserve(count);
  for (int seed = 0; seed < count; ++seed) images.emplace_back(PixelArray{{twoTextures(mask, seed)}});
  return segmentationOf(images, std::vector(count, PixelArray{{mask}}), LabelKind::Masks);
}

TEST(Segmenter, TellsTwoTexturesOfOneBrightnessApartFromAStrokeEach) {
  const cv::Mat truth = discMask(kSceneSize) / 7;
  const Segmenter model = Segmenter::train(scribbledScene(twoTextures(truth, 1)));
  EXPECT_GT(agreement(model.segment({{twoTextures(truth, 2)}}).labels, truth), 0.95);
  EXPECT_EQ(model.codes().structures().size(), 12);
}

TEST(Segmenter, KeepsSharpCornersWhereColourAloneTellsTheClasses) {
  cv::Mat truth = cv::Mat::zeros(kSceneSize, CV_8U);
  truth({30, 40, 90, 50}) = 1;
  truth({20, 110, 6, 6}) = 1;
  cv::Mat image;
  cv::merge(std::vector(3, streaks(kSceneSize, {1, 1}, 1)), image);
  image.convertTo(image, CV_8U, 0.2, 90);
  cv::add(image, cv::Scalar(0, 0, 60), image, truth);
  const Segmenter model = Segmenter::train(scribbledScene(image));
  EXPECT_FALSE(model.plan().texture);
  const cv::Mat found = model.segment(model.input().open(PixelArray{{image}})).labels;
  EXPECT_GT(agreement(found, truth), 0.985);
  EXPECT_EQ(found.at<uchar>(113, 23), 1);
}

TEST(Segmenter, APartIsSegmentedAsInTheWholePictureUnderEveryPlan) {
  const LabelledPictures data = picturesOf(maskedScenes(2, 48));
  cv::Mat truth;
  cv::repeat(discMask({60, 70}), 1, 13, truth);
  const Picture picture{{twoTextures(truth, 5)}};
  const cv::Rect part(371, 3, 41, 60);
  for (const SegmentPlan& plan : {SegmentPlan{true, 0, 17, 20}, SegmentPlan{true, 2, 5, 3}}) {
    const Segmenter model = Segmenter::train(data, {.plan = plan});
    const Segmentation whole = model.segment(picture);
    const Segmentation own = model.segment(picture, part);
    EXPECT_EQ(agreement(own.labels, whole.labels(part)), 1) << plan.text();
    EXPECT_LE(cv::norm(own.certainty, whole.certainty(part), cv::NORM_INF), 1) << plan.text();
  }
}

TEST(Segmenter, AnswersTheSameFromItsFileAndFromItsPlanAlone) {
  const ScratchFolder folder;
  const LabelledPictures data = picturesOf(maskedScenes(2, 48));
  const Picture picture{{twoTextures(discMask({70, 50}), 9)}};
  for (const CodeChoice choice : {CodeChoice::Learned, CodeChoice::None}) {
    const Segmenter model = Segmenter::train(data, {{choice}});
    savePixelModel(model, folder.file("m.lbpm"));
    const auto loaded = std::get<Segmenter>(loadPixelModel(folder.file("m.lbpm")).value());
    EXPECT_EQ(loaded.legend(), model.legend());
    EXPECT_EQ(cv::norm(loaded.probabilities(picture)[1], model.probabilities(picture)[1]), 0);
    EXPECT_TRUE(Segmenter::train(data, {{choice}, model.plan()}).save()["trees"] == model.save()["trees"]);
  }
}

TEST(Segmenter, PixelsOutsideTheMaskGetNoClassAndTeachNothing) {
  const cv::Mat image = twoTextures(discMask(kSceneSize), 1);
  cv::Mat counted(kSceneSize, CV_8U, cv::Scalar(255));
  counted({0, 0, 150, 20}) = 0;
  const PixelArray masked{{image}, counted};
  const Segmenter model = Segmenter::train(scribbledScene(image), {.plan = SegmentPlan()});
  const Picture picture = model.input().open(masked);
  EXPECT_EQ(agreement(model.segment(picture).labels != kUnlabelled, counted), 1);
  const FeatureMaps probabilities = model.probabilities(picture);
  EXPECT_NEAR(cv::sum(probabilities[0] + probabilities[1])[0], cv::countNonZero(counted), 0.1);
  EXPECT_THAT(
      [&] { Segmenter::train(picturesOf(segmentationOf({masked}, {{{sceneScribbles()}}}, LabelKind::Scribbles))); },
      refusesWith("at least two classes"));
}

TEST(Segmenter, LearnsFromASinglePixelOfEachClass) {
  cv::Mat scribbles = cv::Mat::zeros(40, 40, CV_8U);
  scribbles.at<uchar>(2, 2) = 1;
  scribbles.at<uchar>(20, 20) = 2;
  const cv::Mat image = twoTextures(discMask({40, 40}), 1);
  const Segmenter model =
      Segmenter::train(picturesOf(segmentationOf({PixelArray{{image}}}, {{{scribbles}}}, LabelKind::Scribbles)));
  EXPECT_EQ(model.segment({{image({0, 0, 3, 5})}}).labels.size(), cv::Size(3, 5));
}

TEST(Segmenter, SuggestsAStrokeInWideDoubtAndNotOnAThinBoundary) {
  Segmentation found{cv::Mat::zeros(400, 400, CV_8U), cv::Mat(400, 400, CV_8U, cv::Scalar(255))};
  found.certainty.col(100) = 0;
  EXPECT_EQ(mostDoubtfulPlace(found, {}), std::nullopt);
  const cv::Rect doubt(280, 60, 60, 60);
  found.certainty(doubt) = 60;
  EXPECT_TRUE(doubt.contains(mostDoubtfulPlace(found, {}).value_or(cv::Point())));
}

TEST(SegmentEvaluation, TestsEveryImageOnceAndNeedsTwoThatDiffer) {
  const SegmentSettings settings{.plan = SegmentPlan{true, 0, 5, 3}};
  const SegmentResult result = evaluateSegmenter(PixelCorpus::load(maskedScenes(3, 64)), settings);
  EXPECT_EQ(result.plans.size(), 3);
  EXPECT_EQ(result.confusion.pixels(), 3 * 64 * 64);
  EXPECT_GT(result.confusion.meanIou(), 0.7);
  const Interval interval = result.accuracyInterval.value_or(Interval());
  EXPECT_LT(interval.low, result.confusion.accuracy());
  EXPECT_GT(interval.high, result.confusion.accuracy());

  const PixelArray mask{{discMask({32, 32})}};
  const SampleSource image(PixelArray{{twoTextures(mask.frames[0], 1)}});
  EXPECT_THAT(
      [&] {
        evaluateSegmenter(PixelCorpus::load(segmentationOf({image, image}, {mask, mask}, LabelKind::Masks)), settings);
      },
      refusesWith("two different images"));
}

}  // namespace
}  // namespace lbpw::testing
