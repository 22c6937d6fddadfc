#include <gtest/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>

#include "core/base/json_arrays.hpp"
#include "core/base/lists.hpp"
#include "core/base/random.hpp"
#include "core/codecs/tiff_writer.hpp"
#include "core/evaluation/model_scoring.hpp"
#include "core/store/model_file.hpp"
#include "core/store/prediction_file.hpp"
#include "core/tasks/inspect/threshold.hpp"
#include "core/tasks/painting.hpp"
#include "tests/support/sample_files.hpp"
#include "tests/support/scenes.hpp"

namespace lbpw::testing {
namespace {

using ::testing::ElementsAre;

cv::Mat goodSurface(int seed, cv::Size size = {64, 64}) { return streaks(size, {3, 1}, seed); }

cv::Mat withSpot(const cv::Mat& surface, cv::Point place) {
  cv::circle(surface, place, 5, 50, cv::FILLED);
  return surface;
}

std::vector<SampleSource> goodSurfaces(int count) {
  std::vector<SampleSource> images;
  images.reserve(count);
  for (int seed = 0; seed < count; ++seed) images.emplace_back(PixelArray{{goodSurface(seed)}});
  return images;
}

Inspector inspectorOf(const Dataset& data, const InspectTask& task = {}, const char* method = "filters") {
  const Experiment experiment{.methods = {{method}}, .task = task};
  return Inspector::train(experiment, corpusOf(experiment, data));
}

const Inspector& surfaceInspector() {
  static const Inspector model = inspectorOf(toInspect(datasetOf(goodSurfaces(20))));
  return model;
}

double scoreOf(const cv::Mat& surface) { return surfaceInspector().inspect({{surface}}).score; }

Judgement judged(const cv::Mat& surface, const Inspector& model = surfaceInspector(), const PixelSize& size = {}) {
  return model.judge(model.inspect({{surface}}), size);
}

TEST(Inspector, OutlinesASpotAndPassesNearlyAllGoodSurfaces) {
  const Inspector& model = surfaceInspector();
  const Inspection found = model.inspect({{withSpot(goodSurface(50, {90, 61}), {70, 20})}});
  EXPECT_EQ(found.map.size(), cv::Size(90, 61));
  const std::vector<Defect> defects = model.judge(found).defects;
  ASSERT_FALSE(defects.empty());
  EXPECT_TRUE(defects.front().box.contains({70, 20}));
  EXPECT_NEAR(defectArea(defects), 81, 20);
  EXPECT_NEAR(defects.front().length, 11, 2);
  EXPECT_EQ(defects.front().peak, found.score);
  int alarms = 0;
  for (int seed = 100; seed < 130; ++seed) alarms += int(judged(goodSurface(seed)).verdict != Verdict::Good);
  EXPECT_LE(alarms, 3);
}

TEST(Inspector, ADefectThatLiftsEveryScoreKeepsItsOutline) {
  Inspection found = surfaceInspector().inspect({{withSpot(goodSurface(50), {30, 30})}});
  found.map += 30;
  EXPECT_NEAR(defectArea(surfaceInspector().judge(found).defects), 81, 20);
}

TEST(Inspector, WarnsOfAFrameOfAnotherSizeThatIsStillValid) {
  const auto warningsOn = [](cv::Size size) {
    Dataset one{.samples = {{"frame"}}};
    one.samples[0].pixels = std::make_shared<PixelArray>(PixelArray{{goodSurface(50, size)}});
    return predictAll(Inspector::restore(surfaceInspector().save()), one).warnings;
  };
  const auto aboutSize = ::testing::Contains(::testing::HasSubstr("differ in size"));
  EXPECT_THAT(warningsOn({72, 72}), aboutSize);
  EXPECT_THAT(warningsOn({48, 64}), aboutSize);
  EXPECT_THAT(warningsOn({66, 62}), ::testing::Not(aboutSize));
}

TEST(Inspector, WarnsOfAFileWithPixelsOfAnotherSizeUnlessItWasToldTheirSize) {
  const ScratchFolder folder;
  const auto filesOf = [&](double side, int count) {
    return datasetOf(mapped(indicesBelow(count), [&](int seed) {
      const std::filesystem::path file = folder.file(fmt::format("{}-{}.tif", side, seed));
      std::ofstream stream(file, std::ios::binary);
      TiffWriter tiff(*stream.rdbuf(), 64 * 64, {});
      tiff.describeStack({.spacing = {side, side, side, "mm"}}, 1);
      tiff.addRows(goodSurface(seed), 64);
      return SampleSource(file);
    }));
  };
  const Inspector model = Inspector::restore(inspectorOf(toInspect(filesOf(0.1, 8))).save());
  const auto aboutPixels = ::testing::Contains(::testing::HasSubstr("trained on pixels of 0.1 mm"));
  EXPECT_THAT(predictAll(model, filesOf(0.2, 1)).warnings, aboutPixels);
  EXPECT_THAT(predictAll(model, filesOf(0.105, 1)).warnings, ::testing::Not(aboutPixels));
  EXPECT_THAT(predictAll(model.withSizes({}, PixelSize{0.2, 0.2, "mm"}), filesOf(0.2, 1)).warnings,
              ::testing::Not(aboutPixels));
}

TEST(Inspector, ExposureHardlyChangesAScore) {
  for (const double gain : {0.8, 1.2}) EXPECT_NEAR(scoreOf(goodSurface(60) * gain), scoreOf(goodSurface(60)), 0.5);
}

TEST(Inspector, ABadFrameIsInvalidAndAnOrdinaryChangeOfExposureIsNot) {
  const cv::Mat good = goodSurface(60);
  cv::Mat covered = good.clone();
  covered.colRange(0, 32) /= 8;
  const std::vector<std::pair<cv::Mat, std::string>> frames{{covered, "covered"},
                                                            {good / 16, "too dark"},
                                                            {good + 200, "saturated"},
                                                            {blurred(good, 4), "blurred"},
                                                            {cv::Mat(64, 64, CV_8U, cv::Scalar(120)), "blank"},
                                                            {goodSurface(60, {32, 32}), "32×32"},
                                                            {goodSurface(60, {64, 128}), "64×128"}};
  for (const auto& [frame, cause] : frames) {
    const Inspection found = surfaceInspector().inspect({{frame}});
    EXPECT_THAT(found.reason, ::testing::HasSubstr(cause));
    EXPECT_EQ(surfaceInspector().withThreshold(1e6).judge(found).verdict, Verdict::Invalid) << cause;
  }
  for (const double gain : {0.6, 1.4}) EXPECT_EQ(judged(good * gain).verdict, Verdict::Good) << gain;
}

TEST(Inspector, EveryInputGetsARowInItsPlace) {
  const SampleFolder folder;
  cv::Mat deep;
  goodSurface(60).convertTo(deep, CV_16U, 257);
  folder.write("a.png", "no image");
  folder.image("b.png", goodSurface(60));
  folder.image("c.png", deep);
  const Predictions found = predictAll(surfaceInspector(), listFiles({folder.path(), folder.file("gone.png")}, false));
  ASSERT_EQ(found.predictions.size(), 4);
  for (const int row : {0, 2, 3}) EXPECT_EQ(found.predictions[row].verdict(), Verdict::Invalid) << row;
  EXPECT_EQ(found.predictions[0].score, std::nullopt);
  EXPECT_EQ(found.predictions[1].verdict(), Verdict::Good);
  EXPECT_THAT(found.predictions[2].reason, ::testing::HasSubstr("depth"));
  EXPECT_EQ(found.skipped.size(), 2);
  EXPECT_EQ(std::ranges::count(predictionsCsv(surfaceInspector(), found), '\n'), 1 + 4);
}

TEST(Inspector, TheLeastAreaDecidesInPixelsOrInPhysicalUnits) {
  const cv::Mat spotted = withSpot(goodSurface(50), {30, 30});
  const auto needing = [](const char* area) {
    return Inspector::restore(surfaceInspector().withSizes(parseArea(area), {}).save());
  };
  EXPECT_EQ(judged(spotted, needing("50")).verdict, Verdict::Defective);
  EXPECT_EQ(judged(spotted, needing("130")).verdict, Verdict::Good);
  const PixelSize size = parsePixelSize("100um");
  EXPECT_NEAR(judged(spotted, needing("0.5mm2"), size).defects.at(0).length, 1100, 200);
  EXPECT_EQ(judged(spotted, needing("1.3mm2"), size).verdict, Verdict::Good);
  EXPECT_THAT([&] { judged(goodSurface(50), needing("1mm2")); }, refusesWith("pixel size"));
}

TEST(Inspector, AnswersTheSameFromItsFile) {
  const ScratchFolder folder;
  saveModel(surfaceInspector(), folder.file("m.lbpm"));
  const auto loaded = loadModel<Inspector>(folder.file("m.lbpm"));
  EXPECT_EQ(loaded.threshold(), surfaceInspector().threshold());
  EXPECT_TRUE(samePixels(loaded.inspect({{goodSurface(70)}}).map, surfaceInspector().inspect({{goodSurface(70)}}).map));
}

TEST(Inspector, KeepsItsStatedRateWhenOpenedForPainting) {
  const AnyModel opened =
      asPainted(surfaceInspector(), surfaceInspector().experiment(), paintingFor(surfaceInspector(), "m.lbpm"));
  EXPECT_EQ(std::get<Inspector>(opened).falseAlarmRate(), surfaceInspector().falseAlarmRate());
}

TEST(Inspector, TheThresholdIsAToleranceLimitOfTheHeldOutScores) {
  nlohmann::json saved = surfaceInspector().save();
  std::vector<float> scores(100);
  std::iota(scores.begin(), scores.end(), 1.0F);
  saved["good_scores"] = packArray(scores);
  const Inspector model = Inspector::restore(saved);
  // Of 100 draws at 5%, at most three succeed with a chance of 26%, and at most four with 44%.
  EXPECT_EQ(model.withFalseAlarmRate(0.05).threshold(), 97);
  EXPECT_EQ(model.withFalseAlarmRate(0.2).threshold(), 83);
  // Formats 2 and 3 keep their limit at 90%: at most one succeeds with a chance of 3.7%, and at most two with 11.8%.
  saved.erase("broad");
  EXPECT_EQ(Inspector::restore(saved).withFalseAlarmRate(0.05).threshold(), 99);
  EXPECT_EQ(Inspector::restore(saved).withFalseAlarmRate(0.2).threshold(), 86);
  EXPECT_THAT(model.withFalseAlarmRate(0.05).warnings(), ::testing::IsEmpty());
  EXPECT_GT(model.withFalseAlarmRate(0.001).threshold(), 100);
  EXPECT_THAT(model.withFalseAlarmRate(0.001).warnings(),
              ElementsAre(::testing::HasSubstr("999 distinct good images")));
}

TEST(InspectionThreshold, KeepsToTheRateOnAverageInASimulation) {
  constexpr int kLines = 4000;
  Random random(1);
  // The share of false alarms, for scores that are `scoreOf` a standard normal variable.
  const auto meanRate = [&](int count, double (*scoreOf)(double)) {
    int alarms = 0;
    for (int line = 0; line < kLines; ++line) {
      std::vector<float> scores(count);
      for (float& score : scores) score = float(scoreOf(random.normal()));
      std::ranges::sort(scores);
      const double threshold = thresholdFor(scores, 0.05);
      for (int part = 0; part < 10; ++part) alarms += int(scoreOf(random.normal()) > threshold);
    }
    return alarms / (10.0 * kLines);
  };
  const auto usual = [](double normal) { return 7 * std::exp(0.2 * normal); };
  const auto wild = [](double normal) { return std::exp(std::pow(normal, 3) / 4); };
  for (const int count : {19, 45, 80}) {
    EXPECT_NEAR(meanRate(count, usual), 0.035, 0.02) << count;
    EXPECT_NEAR(meanRate(count, wild), 0.035, 0.02) << count;
  }
  EXPECT_NEAR(meanRate(8, usual), 0.06, 0.03);
}

TEST(Inspector, ShiftsAndBackgroundRaiseNoAlarmAndHideNoDefect) {
  for (const int level : {0, 128, 250}) {
    cv::Mat frame(64, 64, CV_8U, cv::Scalar(level));
    const cv::Rect part(9, 0, 55, 59);
    goodSurface(60, part.size()).copyTo(frame(part));
    const Inspection found = surfaceInspector().inspect({{frame}});
    EXPECT_EQ(surfaceInspector().judge(found).verdict, Verdict::Good) << level;
    EXPECT_EQ(found.map.at<float>(30, 8), kUninspectedScore) << level;
    EXPECT_GT(found.map.at<float>(30, 12), kUninspectedScore) << level;
    EXPECT_TRUE(judged(withSpot(frame, {14, 30})).defects.at(0).box.contains({14, 30})) << level;
  }
}

TEST(Inspector, ALargeFaintStainStandsOutInItsMiddleToo) {
  cv::Mat stain = cv::Mat::zeros(256, 256, CV_32F), surface;
  stain.rowRange(0, 96) = 0.15;
  cv::multiply(goodSurface(60, stain.size()), 1 - blurred(stain, 6), surface, 1, CV_8U);
  const cv::Mat map = surfaceInspector().inspect({{surface}}).map;
  EXPECT_GT(cv::mean(map.rowRange(0, 48))[0], cv::mean(map.rowRange(160, 256))[0] + 0.5);
}

TEST(Inspector, AFalseAlarmThatIsLearnedAsGoodStopsBeingOne) {
  const auto stamped = [](int seed) { return withSpot(goodSurface(seed), {20, 40}); };
  ASSERT_EQ(judged(stamped(70)).verdict, Verdict::Defective);
  std::vector<SampleSource> images = goodSurfaces(6);
  images.emplace_back(PixelArray{{stamped(70)}});
  const Inspector model = Inspector::restore(
      inspectorOf(toInspect(datasetOf(images)), {.threshold = surfaceInspector().goodScores().back()}).save());
  EXPECT_EQ(judged(stamped(70), model).verdict, Verdict::Good);
  cv::Mat scratched = stamped(70);
  cv::line(scratched, {40, 5}, {55, 30}, 240, 2);
  EXPECT_EQ(judged(scratched, model).verdict, Verdict::Defective);
}

TEST(Inspector, NothingOutsideTheRegionChangesTheMap) {
  cv::Mat region = cv::Mat::zeros(64, 64, CV_8U);
  region.colRange(0, 40) = 1;
  const Inspector model = inspectorOf(toInspect(datasetOf(goodSurfaces(2))), {.region = PixelArray{{region}}}, "mcmi");
  const Inspector loaded = Inspector::restore(model.save());
  EXPECT_TRUE(
      samePixels(loaded.inspect({{withSpot(goodSurface(9), {52, 30})}}).map, model.inspect({{goodSurface(9)}}).map));
  EXPECT_THAT(model.inspect({{goodSurface(9, {64, 70})}}).reason, ::testing::HasSubstr("the region mask has 64×64"));
}

TEST(Inspector, RealDefectsRaiseTheScoresOfTheirKindAndLowerNone) {
  const cv::Rect patch(20, 20, 24, 24);
  const auto flawed = [&](int seed) {
    cv::Mat surface = goodSurface(seed);
    streaks(patch.size(), {6, 1}, seed).copyTo(surface(patch));
    return surface;
  };
  cv::Mat marked = cv::Mat::zeros(64, 64, CV_8U);
  marked(patch) = 255;
  std::vector<SampleSource> images = goodSurfaces(20);
  std::vector<PixelArray> masks(images.size());
  for (int seed = 30; seed < 34; ++seed) {
    images.emplace_back(PixelArray{{flawed(seed)}});
    masks.push_back({{marked}});
  }
  const Inspector taught = inspectorOf(toInspect(datasetOf(images), masks));
  const auto lead = [&](const Inspector& model) {
    return cv::mean(model.inspect({{flawed(40)}}).map, marked)[0] - model.threshold();
  };
  EXPECT_GT(lead(taught), lead(surfaceInspector()) + 0.5);
  EXPECT_EQ(taught.threshold(), surfaceInspector().threshold());
  const Picture spotted{{withSpot(goodSurface(41), {12, 50})}};
  EXPECT_EQ(cv::countNonZero(taught.inspect(spotted).map < surfaceInspector().inspect(spotted).map), 0);
}

TEST(Inspector, NeedsTwoGoodImages) {
  EXPECT_THAT([] { inspectorOf(toInspect(datasetOf(goodSurfaces(1)))); }, refusesWith("at least 2 good"));
}

TEST(Inspector, DuplicatesOfGoodImagesLeaveItsThresholdAlone) {
  std::vector<SampleSource> exact, near;
  for (int seed = 0; seed < 20; ++seed) {
    exact.insert(exact.end(), 3, PixelArray{{goodSurface(seed)}});
    if (seed < 6) near.insert(near.end(), {PixelArray{{goodSurface(seed)}}, PixelArray{{goodSurface(seed) + 5}}});
  }
  EXPECT_EQ(inspectorOf(toInspect(datasetOf(exact))).threshold(), surfaceInspector().threshold());
  EXPECT_EQ(inspectorOf(toInspect(datasetOf(near))).goodScores().size(), 6);
}

TEST(Inspector, AGoodImageWithGoodStrokesStaysGoodAndADefectWithoutAMaskIsNamed) {
  Dataset data = toInspect(datasetOf(goodSurfaces(4)));
  data.samples[0].pixelLabels = std::make_shared<PixelLabels>(
      PixelLabels{[](cv::Size size) { return cv::Mat(size, CV_8U, cv::Scalar(kGoodPixel)); }});
  data.classes = {"good", "cut"};
  data.samples[3].label = 1;
  const Inspector model = inspectorOf(data);
  EXPECT_EQ(model.goodScores().size(), 3);
  EXPECT_THAT(model.warnings(), ::testing::Contains(::testing::HasSubstr("'image 4'")));
}

TEST(Inspector, OneOfFormat3KnowsABlurredFrameAndAsksToBeTrainedAgain) {
  const auto model = loadModel<Inspector>(std::filesystem::path(LBPW_FIXTURES) / "format-3/inspector.lbpm");
  const Inspector stored = Inspector::restore(model.save());
  const Picture blurry{{blurred(goodSurface(1), 6)}};
  EXPECT_THAT(stored.inspect(blurry).reason, ::testing::HasSubstr("blurred"));
  EXPECT_EQ(stored.inspect(blurry).score, model.inspect(blurry).score);
  EXPECT_THAT(stored.warnings(), ::testing::Contains(::testing::HasSubstr("Train it again")));
}

TEST(InspectEvaluation, GivesAPixelAurocOnlyWhereEveryDefectHasAMask) {
  const SampleFolder folder;
  cv::Mat spot = cv::Mat::zeros(64, 64, CV_8U);
  cv::circle(spot, {30, 30}, 5, 255, cv::FILLED);
  for (const int seed : {50, 51, 52}) {
    folder.image("good/" + std::to_string(seed) + ".png", goodSurface(seed));
    folder.image("spot/" + std::to_string(seed) + ".png", withSpot(goodSurface(seed + 10), {30, 30}));
    if (seed < 52) folder.image("ground_truth/spot/" + std::to_string(seed) + "_mask.png", spot);
  }
  const ExperimentResult partly = scoreModel(surfaceInspector(), "kept", {folder.path()});
  EXPECT_EQ(partly.methods[0].measurements[0].value, 1);
  EXPECT_EQ(partly.methods[0].measurements[1].value, std::nullopt);
  EXPECT_EQ(partly.methods[0].measurements[3].value, 1);
  EXPECT_THAT(partly.dataset.warnings, ::testing::Contains(::testing::HasSubstr("1 defective image")));
  folder.image("ground_truth/spot/52_mask.png", spot);
  EXPECT_GT(scoreModel(surfaceInspector(), "kept", {folder.path()}).methods[0].measurements[1].value, 0.95);
}

TEST(InspectionLayout, ATestsMaskNeverServesATrainingImageOfTheSameName) {
  const SampleFolder folder;
  folder.images({"train/good/0.png", "train/cut/0.png", "train/cut/1.png", "test/good/0.png", "test/cut/0.png"});
  for (const char* name : {"ground_truth/cut/0_mask.png", "train/cut/1_mask.png"})
    folder.image(name, discMask({24, 17}));
  EXPECT_EQ(taskOfLayout({folder.path()}), TaskKind::Inspect);
  const Dataset data = listDataset({folder.path()}, TaskKind::Inspect);
  for (const Sample& sample : data.samples) {
    const std::string name = sample.path.lexically_relative(folder.path());
    EXPECT_EQ(bool(sample.pixelLabels), name == "train/cut/1.png" || name == "test/cut/0.png") << name;
  }
}

TEST(InspectionLayout, ClassFoldersStayAMatterOfClassifying) {
  const SampleFolder folder;
  folder.images({"good/0.png", "bad/0.png"});
  EXPECT_EQ(taskOfLayout({folder.path()}), TaskKind::Classify);
  EXPECT_THAT(listDataset({folder.path()}, TaskKind::Inspect).classes, ElementsAre("good", "bad"));
  std::filesystem::rename(folder.path() / "good", folder.path() / "fine");
  EXPECT_THAT([&] { listDataset({folder.path()}, TaskKind::Inspect); }, refusesWith("none is called 'good'"));
}

}  // namespace
}  // namespace lbpw::testing
