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
      const cv::Mat evidence = evidenceMap(model, collage, label).evidence;
      const cv::Mat left = evidence.colRange(0, evidence.cols / 2);
      const cv::Mat right = evidence.colRange(evidence.cols / 2, evidence.cols);
      const cv::Mat lead = label == 1 ? left - right : right - left;
      EXPECT_GT(cv::mean(label == 1 ? left : right)[0], 0) << model.experiment().methods[0].name;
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

TEST(ClassMap, RefusesAWindowThatTheModelCannotDescribe) {
  const testing::ScratchFolder folder;
  EXPECT_THAT([&] { classMap(streakModel("mcmi"), writeCollage(folder, 40), {3}); }, testing::refusesWith("too small"));
}

}  // namespace
}  // namespace lbpw
