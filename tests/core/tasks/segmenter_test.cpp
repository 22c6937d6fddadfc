#include "core/tasks/segment/segmenter.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include <set>
#include "core/store/model_file.hpp"
#include "core/tasks/segment/labelled_patches.hpp"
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

Dataset scribbledScene(const PixelArray& image, const cv::Mat& scribbles = sceneScribbles()) {
  return toSegment(datasetOf({image}), {{{scribbles}}}, LabelKind::Scribbles);
}

Dataset maskedScenes(int count, int side) {
  const cv::Mat mask = discMask({side, side});
  std::vector<SampleSource> images;
  images.reserve(count);
  for (int seed = 0; seed < count; ++seed) images.emplace_back(PixelArray{{twoTextures(mask, seed)}});
  return toSegment(datasetOf(images), std::vector(count, PixelArray{{mask}}));
}

Segmenter segmenterOf(const Dataset& data, const std::optional<SegmentPlan>& plan = {}, const char* method = "mcmi") {
  const Experiment experiment{.methods = {{method}}, .task = SegmentTask()};
  return Segmenter::train(experiment, corpusOf(experiment, data), {}, plan);
}

ExperimentResult judgedSegmenting(const Dataset& data) {
  const Experiment experiment = experimentFor(TaskKind::Segment);
  return runExperiment(experiment, corpusOf(experiment, data));
}

TEST(Segmenter, TellsTwoTexturesOfOneBrightnessApartFromAStrokeEach) {
  const cv::Mat truth = discMask(kSceneSize) / 7;
  const Segmenter model = segmenterOf(scribbledScene({{twoTextures(truth, 1)}}));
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
  const Segmenter model = segmenterOf(scribbledScene({{image}}));
  EXPECT_FALSE(model.plan().texture);
  const cv::Mat found = model.segment(model.input().open(PixelArray{{image}}).still()).labels;
  EXPECT_GT(agreement(found, truth), 0.985);
  EXPECT_EQ(found.at<uchar>(113, 23), 1);
}

TEST(Segmenter, APartIsSegmentedAsInTheWholePictureUnderEveryPlan) {
  const Dataset data = maskedScenes(2, 48);
  cv::Mat truth;
  cv::repeat(discMask({60, 70}), 1, 13, truth);
  const Picture picture{{twoTextures(truth, 5)}};
  const cv::Rect part(371, 3, 41, 60);
  for (const SegmentPlan& plan : {SegmentPlan{true, 0, 17, 20}, SegmentPlan{true, 2, 5, 3}}) {
    const Segmenter model = segmenterOf(data, plan);
    const Segmentation whole = model.segment(picture);
    const Segmentation own = model.segment(picture, part);
    EXPECT_EQ(agreement(own.labels, whole.labels(part)), 1) << plan.text();
    EXPECT_LE(cv::norm(own.certainty, whole.certainty(part), cv::NORM_INF), 1) << plan.text();
  }
}

TEST(Segmenter, AnswersTheSameFromItsFileAndFromItsPlanAlone) {
  const ScratchFolder folder;
  const Dataset data = maskedScenes(2, 48);
  const Picture picture{{twoTextures(discMask({70, 50}), 9)}};
  for (const char* method : {"mcmi", "filters"}) {
    const Segmenter model = segmenterOf(data, {}, method);
    saveModel(model, folder.file("m.lbpm"));
    const auto loaded = loadModel<Segmenter>(folder.file("m.lbpm"));
    EXPECT_EQ(loaded.legend(), model.legend());
    EXPECT_EQ(cv::norm(loaded.probabilities(picture)[1], model.probabilities(picture)[1]), 0);
    EXPECT_TRUE(segmenterOf(data, model.plan(), method).save()["trees"] == model.save()["trees"]);
  }
}

TEST(Segmenter, PixelsOutsideTheMaskGetNoClassAndTeachNothing) {
  const cv::Mat image = twoTextures(discMask(kSceneSize), 1);
  cv::Mat counted(kSceneSize, CV_8U, cv::Scalar(255));
  counted({0, 0, 150, 20}) = 0;
  const PixelArray masked{{image}, counted};
  const Segmenter model = segmenterOf(scribbledScene({{image}}), SegmentPlan());
  const Picture picture = model.input().open(masked).still();
  EXPECT_EQ(agreement(model.segment(picture).labels != kUnlabelled, counted), 1);
  const FeatureMaps probabilities = model.probabilities(picture);
  EXPECT_NEAR(cv::sum(probabilities[0] + probabilities[1])[0], cv::countNonZero(counted), 0.1);
  EXPECT_THAT([&] { segmenterOf(scribbledScene(masked)); }, refusesWith("at least two classes"));
}

TEST(Segmenter, LearnsFromASinglePixelOfEachClass) {
  cv::Mat scribbles = cv::Mat::zeros(40, 40, CV_8U);
  scribbles.at<uchar>(2, 2) = 1;
  scribbles.at<uchar>(20, 20) = 2;
  const cv::Mat image = twoTextures(discMask({40, 40}), 1);
  const Segmenter model = segmenterOf(scribbledScene({{image}}, scribbles));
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
  const MethodResult method = judgedSegmenting(maskedScenes(3, 64)).methods.at(0);
  EXPECT_EQ(method.trials.size(), 3);
  EXPECT_EQ(method.confusion[0][0] + method.confusion[0][1] + method.confusion[1][0] + method.confusion[1][1],
            3 * 64 * 64);
  EXPECT_GT(method.measurements.at(0).value, 0.7);
  const Interval interval = method.measurements.at(1).interval.value_or(Interval());
  EXPECT_LT(interval.low, method.accuracy);
  EXPECT_GT(interval.high, method.accuracy);

  const PixelArray mask{{discMask({32, 32})}};
  const SampleSource image(PixelArray{{twoTextures(mask.frames[0], 1)}});
  EXPECT_THAT(
      [&] {
        judgedSegmenting(toSegment(datasetOf({image, image}), {mask, mask}));
      },
      refusesWith("two samples that differ"));
}

TEST(SegmentEvaluation, AClassInOneImageIsNamedAndTheOtherFoldsRun) {
  const cv::Mat disc = discMask({40, 40});
  const cv::Mat blank = cv::Mat::zeros(40, 40, CV_8U);
  const ExperimentResult result =
      judgedSegmenting(toSegment(datasetOf({PixelArray{{twoTextures(disc, 1)}}, PixelArray{{twoTextures(blank, 2)}},
                                            PixelArray{{twoTextures(blank, 3)}}}),
                                 {{{disc}}, {{blank}}, {{blank}}}));
  EXPECT_EQ(result.splits.size(), 2);
  EXPECT_THAT(result.dataset.warnings,
              ::testing::Contains(::testing::HasSubstr("'7' cannot be both trained and tested")));
}

TEST(Segmenter, ItsValidationKeepsGroupsInOneFold) {
  Dataset data = maskedScenes(8, 32);
  for (int image = 0; image < 8; ++image) data.samples[image].group = image < 4 ? "left" : "right";
  const Corpus corpus = corpusOf(experimentFor(TaskKind::Segment), data);
  const LabelledPatches labelled = gatherPatches(TrainingSet(corpus, corpus.learnableSamples(), 1), {});
  std::set<std::pair<bool, int>> foldsOfGroups;
  for (const LabelledPixel& pixel : labelled.pixels)
    foldsOfGroups.emplace(labelled.patches[pixel.patch].image < 4, pixel.fold);
  ASSERT_EQ(foldsOfGroups.size(), 2);
  EXPECT_NE(foldsOfGroups.begin()->second, foldsOfGroups.rbegin()->second);
}

TEST(Segmenter, TrainedOnColourItRefusesAGreyImageByName) {
  const cv::Mat grey = twoTextures(discMask(kSceneSize), 1);
  cv::Mat colour;
  cv::merge(std::vector<cv::Mat>{grey, grey, 255 - grey}, colour);
  const Segmenter model = segmenterOf(scribbledScene({{colour}}), SegmentPlan());
  const Dataset files = datasetOf({PixelArray{{colour}}, PixelArray{{grey}}});
  const Predictions found = predictAll(model, files);
  EXPECT_EQ(found.predictions.size(), 1);
  EXPECT_THAT(found.skipped, ::testing::ElementsAre(
                                 SkippedFile{"image 2", "It is grey, and the model was trained on colour images."}));

  nlohmann::json earlier = model.save();
  earlier["input"].erase("least_bands");
  const Predictions warned = predictAll(Segmenter::restore(earlier), files);
  EXPECT_EQ(warned.predictions.size(), 2);
  EXPECT_THAT(warned.warnings, ::testing::ElementsAre(::testing::HasSubstr("'image 2'")));
}

}  // namespace
}  // namespace lbpw::testing
