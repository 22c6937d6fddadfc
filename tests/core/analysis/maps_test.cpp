#include "core/analysis/maps.hpp"

#include <gmock/gmock.h>

#include <opencv2/imgcodecs.hpp>

#include "tests/support/plain_patterns.hpp"
#include "tests/support/scratch.hpp"

namespace lbpw {
namespace {

/// Class 1 on the left and class 2 on the right.
std::filesystem::path writeCollage(const testing::ScratchFolder& folder, int side) {
  Random random(9);
  cv::Mat collage;
  cv::hconcat(testing::streakedNoise({side / 2, side}, 1, random).frames[0],
              testing::streakedNoise({side / 2, side}, 2, random).frames[0], collage);
  cv::imwrite(folder.file("collage.png"), collage);
  return folder.file("collage.png");
}

Model streakModel(const std::string& method, ClassifierKind classifier = ClassifierKind::RbfSvm) {
  return Model::train({.methods = {MethodSpec::parse(method)}, .classifier = {classifier}},
                      testing::streakedCorpus({48, 48}, 8, 1));
}

TEST(EvidenceMap, LightsUpTheHalfOfACollageThatHoldsTheClass) {
  const testing::ScratchFolder folder;
  const std::filesystem::path collage = writeCollage(folder, 72);
  for (const Model& model :
       {streakModel("mcmi:bits=5"), streakModel("mmcmi:bits=5:layout=2x2", ClassifierKind::NearestNeighbour),
        streakModel("mcmi:bits=13:layout=pyramid:statistics=yes"), streakModel("auto")}) {
    for (const int label : {1, 2}) {
      const EvidenceMap map = evidenceMap(model, collage, label);
      const cv::Mat& evidence = map.evidence;
      const cv::Mat left = evidence.colRange(0, evidence.cols / 2);
      const cv::Mat right = evidence.colRange(evidence.cols / 2, evidence.cols);
      const cv::Mat lead = label == 1 ? left - right : right - left;
      // All regions share in the class's margin, so only for the winner is the sign of each half certain.
      if (label == map.prediction.label) {
        EXPECT_GT(cv::mean(label == 1 ? left : right)[0], 0) << model.experiment().methods[0].name;
      }
      EXPECT_GT(cv::countNonZero(lead > 0), 0.8 * double(lead.total())) << model.experiment().methods[0].name;
    }
  }
}

TEST(ClassMap, LabelsEachWindowAndEndsAtTheImagesEdge) {
  const testing::ScratchFolder folder;
  const ClassMap map = classMap(streakModel("mcmi:bits=5"), writeCollage(folder, 200), {50, 60});
  EXPECT_THAT(map.left, ::testing::ElementsAre(0, 60, 120, 150));
  EXPECT_EQ(cv::countNonZero(map.labels.col(0) == 1), 4);
  EXPECT_EQ(cv::countNonZero(map.labels.colRange(2, 4) == 2), 8);
}

TEST(EvidenceMap, OfALargeImageComesFromItsCellsAndStillFindsTheClass) {
  const testing::ScratchFolder folder;
  const cv::Mat evidence = evidenceMap(streakModel("mcmi:bits=5"), writeCollage(folder, 1024), 1).evidence;
  ASSERT_EQ(evidence.cols, 8);
  EXPECT_EQ(cv::countNonZero(evidence.colRange(0, 4) > 0), 32);
  EXPECT_EQ(cv::countNonZero(evidence.colRange(4, 8) < 0), 32);
}

TEST(EvidenceMap, OfALargeImageComesFromALayoutsSmallPatches) {
  const testing::ScratchFolder folder;
  const cv::Mat evidence = evidenceMap(streakModel("mcmi:bits=5:layout=4x4"), writeCollage(folder, 1024), 1).evidence;
  ASSERT_EQ(evidence.cols, 6);
  EXPECT_EQ(cv::countNonZero(evidence.colRange(0, 2) > 0), 12);
  EXPECT_EQ(cv::countNonZero(evidence.colRange(4, 6) < 0), 12);
}

TEST(EvidenceMap, OfALargeImageFindsAClassThatOnlyAPlaceTellsApart) {
  Random random(1);
  // The same streaks on the same ground, in the top right quarter or in the bottom right one.
  const auto draw = [&](int side, int label) {
    cv::Mat image = testing::streakedNoise({side, side}, 1, random).frames[0];
    testing::streakedNoise({side / 2, side / 2}, 2, random)
        .frames[0]
        .copyTo(image({side / 2, label * side / 2, side / 2, side / 2}));
    return image;
  };
  std::vector<cv::Mat> images(24);
  std::vector<std::string> labels(24);
  for (int index = 0; index < 24; ++index) {
    images[index] = draw(48, index % 2);
    labels[index] = std::to_string(index % 2);
  }
  const Model model =
      Model::train({.methods = {MethodSpec::parse("auto:orientation=upright:camera=fixed")}}, images, labels);
  const cv::Mat evidence = evidenceMap(model, PixelArray{{draw(1024, 0)}}, 0).evidence;
  ASSERT_EQ(evidence.cols, 8);
  EXPECT_EQ(cv::countNonZero(evidence.colRange(5, 8) > 0), 24);
  EXPECT_GT(cv::mean(evidence.colRange(5, 8))[0], 4 * cv::mean(cv::abs(evidence.colRange(0, 3)))[0]);
}

TEST(ClassMap, ScalesWindowsOfAnySizeAsTheTrainingSamplesWere) {
  // Enlarged twice, so that only the same factor gives the streaks their length.
  Random random(1);
  std::vector<cv::Mat> images(24);
  std::vector<std::string> labels(24);
  for (int index = 0; index < 24; ++index) {
    images[index] = testing::streakedNoise({48, 48}, index % 3, random).frames[0];
    labels[index] = std::to_string(index % 3);
  }
  const Model model = Model::train({.preprocessing = {.shortestSide = 96}, .methods = {{"lbp"}}}, images, labels);
  const testing::ScratchFolder folder;
  const ClassMap map = classMap(model, writeCollage(folder, 384), {192, 192});
  EXPECT_EQ(cv::countNonZero(map.labels.col(0) == 1) + cv::countNonZero(map.labels.col(1) == 2), 4);
  EXPECT_EQ(cv::countNonZero(map.unfamiliar), 0);
}

TEST(ClassMap, GivesNoClassWhereThereIsNoData) {
  Random random(1);
  PixelArray image{testing::streakedNoise({96, 48}, 1, random).frames, cv::Mat::zeros(48, 96, CV_8UC1)};
  image.mask.colRange(0, 48) = 255;
  const ClassMap map = classMap(streakModel("mcmi:bits=5"), image, {48, 48});
  EXPECT_THAT(cv::Mat_<int>(map.labels), ::testing::ElementsAre(1, ClassMap::kNoClass));
}

TEST(ClassMap, ReadsItsImageAsAnEarlierModelDid) {
  Random random(1);
  cv::Mat pixels;
  testing::streakedNoise({96, 48}, 1, random).frames[0].convertTo(pixels, CV_32F);
  pixels.colRange(48, 96) = -9999;
  const Model model = streakModel("mcmi:bits=5");
  InputSpec earlier = model.input();
  earlier.preprocessing.earlierReading = true;
  const PixelArray image{{pixels}};
  EXPECT_EQ(classMap(model, image, {48, 48}).labels.at<int>(1), ClassMap::kNoClass);
  EXPECT_NE(classMap(model.withInput(earlier), image, {48, 48}).labels.at<int>(1), ClassMap::kNoClass);
}

TEST(ClassMap, RefusesAWindowThatTheModelCannotDescribe) {
  const testing::ScratchFolder folder;
  EXPECT_THAT([&] { classMap(streakModel("mcmi"), writeCollage(folder, 40), {3}); }, testing::refusesWith("too small"));
}

}  // namespace
}  // namespace lbpw
