#include "core/tasks/segment/segmenter.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "core/store/model_file.hpp"
#include "core/tasks/segment/feature_cache.hpp"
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

Segmenter segmenterOf(const Dataset& data, const char* method = "auto", const LiveTraining& live = {}) {
  const Experiment experiment{.methods = {{method}}, .task = SegmentTask()};
  return Segmenter::train(experiment, corpusOf(experiment, data), {}, live);
}

/// Noise on a grey that is darker within the mask.
cv::Mat twoLevels(const cv::Mat& mask, int seed) {
  cv::Mat image = streaks(mask.size(), {1, 1}, seed) / 2 + 80;
  cv::subtract(image, 50, image, mask);
  return image;
}

ExperimentResult judgedSegmenting(const Dataset& data) {
  const Experiment experiment = experimentFor(TaskKind::Segment);
  return runExperiment(experiment, corpusOf(experiment, data));
}

TEST(Segmenter, TellsTwoTexturesOfOneBrightnessApartFromAStrokeEach) {
  const cv::Mat truth = discMask(kSceneSize) / 7;
  const Segmenter model = segmenterOf(scribbledScene({{twoTextures(truth, 1)}}));
  EXPECT_GT(agreement(model.segment({{twoTextures(truth, 2)}}).labels, truth), 0.95) << model.description();
  EXPECT_EQ(model.codes().structures().size(), 12);
  EXPECT_EQ(model.summary()["method"], "fixed");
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
  EXPECT_THAT(model.codes().structures(), ::testing::IsEmpty());
  const cv::Mat found = model.segment(model.input().open(PixelArray{{image}}).still()).labels;
  EXPECT_GT(agreement(found, truth), 0.985);
  EXPECT_EQ(found.at<uchar>(113, 23), 1);
}

TEST(Segmenter, StrokesInTheMiddleOfRegionsFindTheirEdgesAndNoFurtherStrokeSpoilsThem) {
  const cv::Mat truth = discMask(kSceneSize) / 7;
  cv::Mat image = twoLevels(truth, 1);
  // The light falls off to the right by as much as the classes differ.
  for (int x = 0; x < image.cols; ++x) image.col(x) -= x / 3.0;
  cv::Mat scribbles = cv::Mat::zeros(kSceneSize, CV_8U);
  scribbles({5, 5, 5, 30}) = 1;
  for (const cv::Rect stroke : {cv::Rect(65, 62, 20, 5), cv::Rect(140, 90, 5, 30), cv::Rect(35, 55, 3, 20)}) {
    scribbles(stroke) = truth.at<uchar>(stroke.tl()) + 1;
    const cv::Mat found = segmenterOf(scribbledScene({{image}}, scribbles)).segment({{image}}).labels;
    EXPECT_GT(agreement(found, truth), 0.9) << stroke;
  }
}

TEST(Segmenter, FromMasksItFindsLinesOfOnePixel) {
  cv::Mat truth = cv::Mat::zeros(64, 64, CV_8U);
  for (const int x : {5, 18, 31, 44}) truth.col(x) = 1;
  const Segmenter model = segmenterOf(toSegment(datasetOf({PixelArray{{twoLevels(truth, 1)}}}), {{{truth}}}));
  const cv::Mat turned = truth.t();
  EXPECT_GT(agreement(model.segment({{twoLevels(turned, 2)}}).labels, turned), 0.99);
}

/// From masks, from strokes on textures, and from strokes on levels.
const std::vector<Segmenter>& segmentersOfEachKind() {
  static const std::vector kModels{segmenterOf(maskedScenes(2, 48), "mcmi"),
                                   segmenterOf(scribbledScene({{twoTextures(discMask(kSceneSize), 1)}})),
                                   segmenterOf(scribbledScene({{twoLevels(discMask(kSceneSize), 1)}}), "filters")};
  return kModels;
}

TEST(Segmenter, APartIsSegmentedAsInTheWholePicture) {
  cv::Mat truth;
  cv::repeat(discMask({60, 70}), 1, 13, truth);
  const Picture picture{{twoTextures(truth, 5)}};
  const cv::Rect part(371, 3, 41, 60);
  for (const Segmenter& model : segmentersOfEachKind()) {
    const Segmentation whole = model.segment(picture);
    const Segmentation own = model.segment(picture, part);
    EXPECT_EQ(agreement(own.labels, whole.labels(part)), 1) << model.description();
    EXPECT_LE(cv::norm(own.certainty, whole.certainty(part), cv::NORM_INF), 1) << model.description();
  }
}

TEST(Segmenter, AnswersTheSameFromItsFile) {
  const ScratchFolder folder;
  const Picture picture{{twoTextures(discMask({70, 50}), 9)}};
  for (const Segmenter& model : segmentersOfEachKind()) {
    saveModel(model, folder.file("m.lbpm"));
    const auto loaded = loadModel<Segmenter>(folder.file("m.lbpm"));
    EXPECT_EQ(loaded.legend(), model.legend());
    EXPECT_EQ(cv::norm(loaded.probabilities(picture)[1], model.probabilities(picture)[1]), 0) << model.description();
  }
}

TEST(Segmenter, ADraftAndKeptFeaturesChangeNothingThatIsLearned) {
  const Segmenter& plain = segmentersOfEachKind()[1];
  const cv::Mat image = twoTextures(discMask(kSceneSize), 1);
  FeatureCache cache;
  std::vector<std::size_t> structuresOfDrafts;
  const auto note = [&](const Segmenter& draft) { structuresOfDrafts.push_back(draft.codes().structures().size()); };
  segmenterOf(scribbledScene({{255 - image}}), "auto", {&cache, nullptr, note});
  for (const Segmenter* earlier : {&plain, &segmentersOfEachKind()[2]})
    EXPECT_TRUE(segmenterOf(scribbledScene({{image}}), "auto", {&cache, earlier, note}).save() == plain.save());
  EXPECT_THAT(structuresOfDrafts, ::testing::ElementsAre(0, 12, 0));
}

TEST(Segmenter, PixelsOutsideTheMaskGetNoClassAndTeachNothing) {
  const cv::Mat image = twoTextures(discMask(kSceneSize), 1);
  cv::Mat counted(kSceneSize, CV_8U, cv::Scalar(255));
  counted({0, 0, 150, 20}) = 0;
  const PixelArray masked{{image}, counted};
  const Segmenter model = segmenterOf(scribbledScene({{image}}));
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
  EXPECT_GT(method.measurements.at(0).value, 0.8);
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

TEST(Segmenter, TrainedOnColourItRefusesAGreyImageByName) {
  const cv::Mat grey = twoTextures(discMask(kSceneSize), 1);
  cv::Mat colour;
  cv::merge(std::vector<cv::Mat>{grey, grey, 255 - grey}, colour);
  const Segmenter model = segmenterOf(scribbledScene({{colour}}));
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
