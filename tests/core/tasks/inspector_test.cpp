#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "core/base/json_arrays.hpp"
#include "core/store/pixel_model_file.hpp"
#include "core/tasks/inspect/inspect_evaluation.hpp"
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

const Inspector& surfaceInspector() {
  static const Inspector model = Inspector::train(picturesOf(inspectionOf(goodSurfaces(20))));
  return model;
}

double scoreOf(const cv::Mat& surface) { return surfaceInspector().inspect({{surface}}).score; }

TEST(Inspector, OutlinesASpotAndPassesNearlyAllGoodSurfaces) {
  const Inspector& model = surfaceInspector();
  const Inspection found = model.inspect({{withSpot(goodSurface(50, {90, 61}), {70, 20})}});
  EXPECT_EQ(found.map.size(), cv::Size(90, 61));
  const std::vector<Defect> defects = defectsIn(found.map, model.threshold());
  ASSERT_FALSE(defects.empty());
  EXPECT_TRUE(defects.front().box.contains({70, 20}));
  EXPECT_GE(defectArea(defects), cv::countNonZero(found.map > model.threshold()));
  EXPECT_LT(defectArea(defects), 900);
  EXPECT_EQ(defects.front().peak, found.score);
  int alarms = 0;
  for (int seed = 100; seed < 130; ++seed) alarms += int(model.isDefective(scoreOf(goodSurface(seed))));
  EXPECT_LE(alarms, 3);
}

TEST(Inspector, ExposureHardlyChangesAScore) {
  for (const double gain : {0.8, 1.2}) EXPECT_NEAR(scoreOf(goodSurface(60) * gain), scoreOf(goodSurface(60)), 0.5);
}

TEST(Inspector, ABlankPictureIsDefectiveThoughNoPlaceStandsOut) {
  EXPECT_TRUE(surfaceInspector().isDefective(scoreOf(cv::Mat(64, 64, CV_8U, cv::Scalar(120)))));
}

TEST(Inspector, AnswersTheSameFromItsFile) {
  const ScratchFolder folder;
  savePixelModel(surfaceInspector(), folder.file("m.lbpm"));
  const auto loaded = std::get<Inspector>(loadPixelModel(folder.file("m.lbpm")).value());
  EXPECT_EQ(loaded.threshold(), surfaceInspector().threshold());
  EXPECT_TRUE(samePixels(loaded.inspect({{goodSurface(70)}}).map, surfaceInspector().inspect({{goodSurface(70)}}).map));
}

TEST(Inspector, TheThresholdIsAToleranceLimitOfTheHeldOutScores) {
  nlohmann::json saved = surfaceInspector().save();
  std::vector<float> scores(100);
  std::iota(scores.begin(), scores.end(), 1.0F);
  saved["good_scores"] = packArray(scores);
  const Inspector model = Inspector::restore(saved);
  // Of 100 draws at 5%, at most one succeeds with a chance of 3.7%, and at most two with 11.8%.
  EXPECT_EQ(model.withFalseAlarmRate(0.05).threshold(), 99);
  EXPECT_EQ(model.withFalseAlarmRate(0.2).threshold(), 86);
  EXPECT_THAT(model.withFalseAlarmRate(0.05).warnings(), ::testing::IsEmpty());
  EXPECT_GT(model.withFalseAlarmRate(0.001).threshold(), 100);
  EXPECT_THAT(model.withFalseAlarmRate(0.001).warnings(), ElementsAre(::testing::HasSubstr("999 good images")));
}

TEST(Inspector, NothingOutsideTheRegionChangesTheMap) {
  cv::Mat region = cv::Mat::zeros(64, 64, CV_8U);
  region.colRange(0, 40) = 1;
  const Inspector model = Inspector::train(picturesOf(inspectionOf(goodSurfaces(2))), {.region = region});
  const Inspector loaded = Inspector::restore(model.save());
  EXPECT_TRUE(
      samePixels(loaded.inspect({{withSpot(goodSurface(9), {52, 30})}}).map, model.inspect({{goodSurface(9)}}).map));
  EXPECT_THAT([&] { model.inspect({{goodSurface(9, {64, 70})}}); }, refusesWith("the region mask has 64×64"));
}

TEST(Inspector, RealDefectsRaiseTheScoresOfTheirKind) {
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
  const Inspector taught = Inspector::train(picturesOf(inspectionOf(images, masks)));
  const auto lead = [&](const Inspector& model) {
    return cv::mean(model.inspect({{flawed(40)}}).map, marked)[0] - model.threshold();
  };
  EXPECT_GT(lead(taught), lead(surfaceInspector()) + 0.5);
}

TEST(Inspector, NeedsTwoGoodImages) {
  EXPECT_THAT([] { Inspector::train(picturesOf(inspectionOf(goodSurfaces(1)))); }, refusesWith("at least 2 good"));
}

TEST(InspectionLayout, ATestsMaskNeverServesATrainingImageOfTheSameName) {
  const SampleFolder folder;
  folder.images({"train/good/0.png", "train/cut/0.png", "train/cut/1.png", "test/good/0.png", "test/cut/0.png"});
  for (const char* name : {"ground_truth/cut/0_mask.png", "train/cut/1_mask.png"})
    folder.image(name, discMask({24, 17}));
  EXPECT_EQ(taskOfLayout(folder.path()), TaskKind::Inspect);
  const PixelCorpus data = PixelCorpus::load(listInspection({folder.path()}));
  std::vector<std::string> warnings;
  EXPECT_EQ(usableForInspection(data, data.training(), warnings).size(), 2);
  EXPECT_THAT(warnings, ElementsAre(::testing::HasSubstr("'0.png'")));
  const InspectResult result = testInspector(surfaceInspector(), data, data.tests());
  EXPECT_EQ(result.byKind(0).size(), 2);
  EXPECT_FALSE(result.pixelCurve.points.empty());
}

TEST(InspectionLayout, ClassFoldersStayAMatterOfClassifying) {
  const SampleFolder folder;
  folder.images({"good/0.png", "bad/0.png"});
  EXPECT_EQ(taskOfLayout(folder.path()), TaskKind::Classify);
  EXPECT_THAT(listInspection({folder.path()}).images.classes, ElementsAre("good", "bad"));
  std::filesystem::rename(folder.path() / "good", folder.path() / "fine");
  EXPECT_THAT([&] { listInspection({folder.path()}); }, refusesWith("none is called 'good'"));
}

}  // namespace
}  // namespace lbpw::testing
