#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "core/base/lists.hpp"
#include "core/codecs/volume_writer.hpp"
#include "core/dataset/solids.hpp"
#include "core/store/prediction_file.hpp"
#include "core/tasks/painted_results.hpp"
#include "core/tasks/segment/feature_cache.hpp"
#include "tests/support/scenes.hpp"
#include "tests/support/scratch.hpp"

namespace lbpw::testing {
namespace {

const Experiment kStackExperiment{.methods = {{"filters"}}, .task = SegmentTask()};

Dataset volumeOf(const std::vector<cv::Mat>& sections, const Spacing& spacing = kSolidSpacing) {
  Dataset dataset = datasetOf({PixelArray{sections}});
  dataset.samples[0].region.stack = {.volumes = true, .spacing = spacing};
  return dataset;
}

/// Only the middle section has labels: all over, or along two lines.
Segmenter trainedOnSolids(bool strokes, const LiveTraining& live = {}) {
  const LabelledSolids solids = syntheticSolids({80, 80, 12}, 1);
  std::vector<cv::Mat> labels(solids.frames.size(), cv::Mat::zeros(80, 80, CV_8U));
  labels[6] = cv::Mat(solids.labels[6] + 1);
  if (strokes) labels[6]({6, 6, 68, 68}).setTo(0);
  const Dataset data = toSegment(volumeOf(solids.frames), {{labels}}, LabelKind::Scribbles);
  return Segmenter::train(kStackExperiment, corpusOf(kStackExperiment, data), {}, live);
}

const std::vector<Segmenter>& segmentersOfSolids() {
  static const std::vector kModels{trainedOnSolids(true), trainedOnSolids(false)};
  return kModels;
}

std::vector<cv::Mat> probabilitiesOfFrames(const Segmenter& model, const Volume& volume, SegmentPass pass = {}) {
  std::vector<cv::Mat> found;
  pass.takeProbabilities = [&](const cv::Mat& frame) { found.push_back(frame); };
  model.segmentFrames(volume, pass);
  return found;
}

TEST(StackSegmenter, TellsRodsFromGrainsFromLabelsOnOneSection) {
  const LabelledSolids solids = syntheticSolids({96, 96, 10}, 2);
  for (const Segmenter& model : segmentersOfSolids()) {
    EXPECT_TRUE(model.usesDepth());
    double right = 0;
    const auto add = [&](int frame, const Segmentation& found) {
      right += agreement(found.labels, solids.labels[frame]);
    };
    model.segmentFrames({{solids.frames}, kSolidSpacing}, {.takeLabels = add});
    EXPECT_GT(right / 10, 0.9) << model.description();
    EXPECT_THAT([&] { model.segment({{solids.frames[0]}}); }, refusesWith("It is an image"));
  }
}

TEST(StackSegmenter, ASectionOrAPartIsSegmentedAsInTheWholeVolumeAndAsByTheStoredModel) {
  const Volume volume({syntheticSolids({800, 16, 8}, 3).frames}, kSolidSpacing);
  const cv::Rect part(371, 3, 41, 9);
  for (const Segmenter& model : segmentersOfSolids()) {
    const std::vector<cv::Mat> whole = probabilitiesOfFrames(model, volume);
    const std::vector<cv::Mat> own = probabilitiesOfFrames(Segmenter::restore(model.save()), volume, {{5, 6}, part});
    ASSERT_EQ(own.size(), 1U);
    EXPECT_LT(cv::norm(own[0], whole[5](part), cv::NORM_INF), 1e-4) << model.description();
  }
}

TEST(StackSegmenter, SectionsTwiceAsCloseAreSteppedThroughTwiceAsFast) {
  const std::vector<cv::Mat> close = syntheticSolids({32, 32, 13}, 4).frames;
  const std::vector<cv::Mat> apart = valuesAt(close, {0, 2, 4, 6, 8, 10, 12});
  for (const Segmenter& model : segmentersOfSolids()) {
    const cv::Mat found = probabilitiesOfFrames(model, {{close}, {2, 2, 1.5, "um"}}, {{4, 5}}).at(0);
    EXPECT_EQ(cv::norm(found, probabilitiesOfFrames(model, {{apart}, kSolidSpacing}, {{2, 3}}).at(0)), 0);
  }
}

TEST(StackSegmenter, WarnsOfPixelsOfAnotherSizeThanTrainingsButNotOfThinnerSections) {
  const AnyModel model = Segmenter::restore(segmentersOfSolids().front().save());
  EXPECT_EQ(inputOf(model).spacing, kSolidSpacing);
  const std::vector<cv::Mat> sections = syntheticSolids({32, 32, 4}, 5).frames;
  const auto warningsAt = [&](const Spacing& spacing) {
    const Predictions found = predictAll(model, volumeOf(sections, spacing));
    EXPECT_EQ(found.predictions.size(), 1U);
    return found.warnings;
  };
  EXPECT_THAT(warningsAt({2100, 2000, 1500, "nm"}), ::testing::IsEmpty());
  EXPECT_THAT(warningsAt({}), ::testing::IsEmpty());
  for (const Spacing& other : {Spacing{4, 4, 3, "um"}, Spacing{2, 1, 3, "um"}})
    EXPECT_THAT(warningsAt(other), ::testing::ElementsAre(::testing::HasSubstr("trained on pixels of 2 µm")));
}

TEST(StackSegmenter, KeptFeaturesChangeNothingThatIsLearned) {
  FeatureCache cache;
  for (int round = 0; round < 2; ++round)
    EXPECT_TRUE(trainedOnSolids(true, {&cache}).save() == segmentersOfSolids()[0].save());
}

/// A bright square on noise, which lies elsewhere in each frame and grows.
LabelledSolids wanderingSquares() {
  LabelledSolids squares;
  for (int frame = 0; frame < 4; ++frame) {
    const cv::Mat labels = squares.labels.emplace_back(cv::Mat::zeros(64, 64, CV_8U));
    labels({4 + 30 * (frame % 2), 4 + 30 * (frame / 2), 12 + 4 * frame, 20}) = 1;
    squares.frames.emplace_back(streaks({64, 64}, {1, 1}, frame) / 4 + 150 * labels);
  }
  return squares;
}

TEST(StackSegmenter, DepthThatDoesNotHelpIsLeftOut) {
  const LabelledSolids squares = wanderingSquares();
  const Dataset data = toSegment(volumeOf(squares.frames, {1, 1, 8, "um"}), {{squares.labels}});
  const Segmenter model = Segmenter::train(kStackExperiment, corpusOf(kStackExperiment, data));
  EXPECT_FALSE(model.usesDepth()) << model.summary()["depth"];
  EXPECT_EQ(model.summary()["depth"]["trials"].size(), 3U);
  EXPECT_GT(agreement(model.segment({{squares.frames[1]}}).labels, squares.labels[1]), 0.99);
}

TEST(StackSegmenter, StrokesOnATimeLapseGiveSharesAndObjectsOverTimeAndAreExported) {
  const ScratchFolder folder;
  const LabelledSolids squares = wanderingSquares();
  const auto file = folder.file("images/series.tif");
  writeVolume(file, {.width = 64, .height = 64, .times = 4, .frameSeconds = 30},
              [&](const SectionSink& sink) { std::ranges::for_each(squares.frames, sink); });
  Painting painting{.opened = {file}, .legend = legendOfNames({"ground", "square"})};
  painting.strokes[file] = {{0, 5, {{5, 10}, {55, 10}, {55, 55}}, 2}, {1, 5, {{8, 38}, {20, 50}}, 2}};
  const Corpus data = Corpus::fromSamples(listPainting({}, TaskKind::Segment, painting),
                                          {.keepColour = true, .task = TaskKind::Segment});
  const Segmenter model = Segmenter::train(kStackExperiment, paintedCorpus(data, painting));
  EXPECT_FALSE(model.usesDepth());

  const Predictions found =
      predictAll(model, listFiles({file}, false), {}, {.objects = ObjectSettings{{20}}, .objectClasses = {1}});
  const Prediction& series = found.predictions.at(0);
  ASSERT_EQ(series.objects.size(), 4U);
  for (int frame = 0; frame < 4; ++frame) {
    EXPECT_NEAR(double(series.areasOverTime.at(frame)[1]) / cv::countNonZero(squares.labels[frame]), 1, 0.3);
    EXPECT_EQ(series.objects[frame].time, frame);
  }
  EXPECT_THAT(predictionsCsv(model, found),
              ::testing::AllOf(::testing::StartsWith("path,ground,square,skipped,frame,seconds\n"),
                               ::testing::EndsWith(",,3,90\n")));

  writeScribbles(data, painting, {}, folder.path());
  const Corpus exported = corpusOf(kStackExperiment, listDataset({folder.path()}, TaskKind::Segment));
  EXPECT_FALSE(exported.sectionLabels(0).has(1));
  EXPECT_EQ(agreement(exported.sectionLabels(0).at(2), labelsOfStrokes(painting.strokes[file], {0, 0, 64, 64})), 1);
}

TEST(StackSegmenter, StrokesOnImagesOfOneNameAreExportedToFilesOfTheirOwn) {
  const cv::Mat image = wanderingSquares().frames.front();
  Dataset dataset;
  Painting painting{.legend = legendOfNames({"ground", "square"})};
  for (const char* path : {"/a/day/scan.png", "/b/day/scan.png", "/c/day/scan.png"}) {
    dataset.samples.push_back({.path = path, .pixels = std::make_shared<PixelArray>(PixelArray{{image}})});
    painting.strokes[path] = {{0, 5, {{5, 10}, {55, 10}}}};
  }
  dataset.task = TaskKind::Segment;
  const Corpus data = Corpus::fromSamples(dataset, {.findDuplicates = false, .task = TaskKind::Segment});
  const std::vector<fs::path> files = scribbleFiles(data, painting, {}, "out");
  EXPECT_THAT(mapped(files, [](const fs::path& file) { return file.generic_string(); }),
              ::testing::ElementsAre("out/scribbles/scan.png", "out/scribbles/day/scan.png",
                                     "out/scribbles/c/day/scan.png", ::testing::_));
}

TEST(StackSegmenter, TheProbabilitiesOfALargeImageComeInRows) {
  const LabelledSolids squares = wanderingSquares();
  const Dataset data = toSegment(datasetOf({PixelArray{{squares.frames[0]}}}), {{{squares.labels[0]}}});
  const Segmenter model = Segmenter::train(kStackExperiment, corpusOf(kStackExperiment, data));
  const Picture tall{{cv::repeat(squares.frames[0].colRange(0, 16), 25, 1)}};
  const std::vector<cv::Mat> rows = probabilitiesOfFrames(model, tall);
  EXPECT_EQ(mapped(rows, &cv::Mat::rows), (std::vector{800, 800}));
  const FeatureMaps planes = model.probabilities(tall);
  EXPECT_EQ(agreement((planes[1] > planes[0]) & 1, model.segment(tall).labels), 1);
}

}  // namespace
}  // namespace lbpw::testing
