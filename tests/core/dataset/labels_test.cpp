#include <gtest/gtest.h>

#include "core/codecs/decode.hpp"
#include "core/codecs/image_writer.hpp"
#include "core/dataset/labels/label_export.hpp"
#include "tests/support/sample_files.hpp"
#include "tests/support/scenes.hpp"

namespace lbpw::testing {
namespace {

using ::testing::ElementsAre;

class LabelFiles : public ::testing::Test {
 protected:
  LabelFiles() { folder_.image("images/a.png", noiseImage(1, CV_8UC1, size_)); }

  Dataset list() const { return listDataset({folder_.path()}, TaskKind::Segment); }
  cv::Mat labels() const { return list().samples.front().pixelLabels->read(size_); }
  /// The mask file that the labels read from `masks/a.png` are written as.
  StoredFrame rewritten() const {
    writeLabelImage(folder_.file("map.png"), labels(), list().legend);
    return readStoredImage(folder_.file("map.png"));
  }

  const cv::Size size_{40, 30};
  const cv::Mat disc_ = discMask(size_) / 7;
  SampleFolder folder_;
};

TEST_F(LabelFiles, EveryValueOfAGreyMaskIsAClassAndComesBackAtItsDepth) {
  for (const cv::Mat& mask : {cv::Mat(disc_ * 255), converted(disc_, CV_16U, 1000, 3)}) {
    folder_.image("masks/a.png", mask);
    EXPECT_EQ(taskOfLayout(DataSource{folder_.path()}), TaskKind::Segment);
    EXPECT_TRUE(samePixels(labels(), disc_));
    EXPECT_TRUE(samePixels(rewritten().pixels, mask));
  }
  EXPECT_THAT(list().legend.names(), ElementsAre("3", "1003"));
}

TEST_F(LabelFiles, ColoursAndPalettesComeBackAsTheyWere) {
  cv::Mat colours(size_, CV_8UC3, cv::Scalar(9, 0, 0));
  colours.setTo(cv::Scalar(0, 128, 255), disc_);
  folder_.image("masks/a.png", colours);
  EXPECT_THAT(list().legend.names(), ElementsAre("#000009", "#ff8000"));
  EXPECT_TRUE(samePixels(rewritten().pixels, colours));

  const cv::Mat palette = cv::Mat_<uchar>({0, 0, 0, 1, 2, 3, 0, 0, 200}).reshape(3, 3);
  writeImage(folder_.file("masks/a.png"), disc_ * 2, {palette});
  EXPECT_TRUE(samePixels(rewritten().pixels, disc_ * 2));
  EXPECT_EQ(rewritten().palette.at<cv::Vec3b>(2), cv::Vec3b(0, 0, 200));
}

TEST_F(LabelFiles, GreyStoredAsColourIsTheSameClass) {
  folder_.image("images/b.png", noiseImage(2, CV_8UC1, size_));
  folder_.image("masks/a.png", disc_ * 255);
  cv::Mat asColour;
  cv::merge(std::vector<cv::Mat>(3, disc_ * 255), asColour);
  folder_.image("masks/B_mask.PNG", asColour);
  EXPECT_THAT(list().legend.names(), ElementsAre("0", "255"));
}

TEST_F(LabelFiles, InScribblesZeroAndTransparencyAreUnlabelledAndAnImageMayHaveNone) {
  folder_.image("images/b.png", noiseImage(2, CV_8UC1, size_));
  folder_.image("scribbles/a.png", disc_ * 5);
  const cv::Mat expected = disc_ == 0;
  EXPECT_TRUE(samePixels(labels(), expected));
  EXPECT_EQ(list().samples.back().pixelLabels, nullptr);

  cv::Mat layer(size_, CV_8UC4, cv::Scalar(255, 255, 255, 0));
  layer.setTo(cv::Scalar(0, 0, 255, 255), disc_);
  folder_.image("scribbles/a.png", layer);
  EXPECT_TRUE(samePixels(labels(), expected));
}

TEST_F(LabelFiles, ClassesAreNamedByATableAsSpreadsheetsSaveIt) {
  folder_.image("masks/a.png", disc_);
  folder_.write("classes.csv", "\xef\xbb\xbfValue;Name\r\n1;\"grain; coarse\"\r\n\r\n0; matrix \r\n");
  EXPECT_THAT(list().legend.names(), ElementsAre("matrix", "grain; coarse"));
  folder_.write("classes.csv", "0,matrix\none,grain\n");
  EXPECT_THAT([&] { list(); }, refusesWith("classes.csv"));
}

TEST_F(LabelFiles, AMissingMisfittingOrBlendedMaskIsRefusedByName) {
  folder_.image("masks/other.png", disc_);
  EXPECT_THAT([&] { list(); }, refusesWith("a.png has no mask"));
  folder_.image("masks/a.png", discMask({20, 15}));
  EXPECT_THAT([&] { labels(); }, refusesWith("masks/a.png are for 20×15 pixels"));
  cv::Mat smooth;
  cv::blur(disc_ * 255, smooth, {3, 3});
  folder_.image("masks/a.png", smooth);
  EXPECT_THAT([&] { list(); }, ::testing::AllOf(refusesWith("masks/a.png"), refusesWith("smoothing")));
  std::filesystem::remove(folder_.file("masks/a.png"));
  folder_.image("masks/a.jpg", disc_ * 255);
  EXPECT_THAT([&] { list(); }, ::testing::AllOf(refusesWith("masks/a.jpg"), refusesWith("JPEG")));
}

TEST_F(LabelFiles, AClassThatOnlyTestsHaveStaysOutOfTheModel) {
  for (const std::string side : {"train", "test"}) folder_.image(side + "/images/a.png", noiseImage(1, CV_8UC1, size_));
  folder_.image("train/masks/a.png", disc_ * 2);
  folder_.image("test/masks/a.png", disc_);
  EXPECT_THAT(list().legend.names(), ElementsAre("0", "2", "1"));
  EXPECT_EQ(list().trainingClassCount, 2);
  EXPECT_THAT(list().samples.back().pixelLabels->classes, ElementsAre(0, 2));
}

TEST_F(LabelFiles, LabelMeShapesLieOnABackground) {
  folder_.write("images/a.json", R"({"imageWidth": 40, "imageHeight": 30, "imagePath": "old-name.png", "shapes": [
    {"label": "pore", "shape_type": "rectangle", "points": [[12.5, 9.5], [3.2, 2.0]]},
    {"label": "crack", "shape_type": null, "points": [[20, 20], [30, 20], [30, 25], [20, 25]]},
    {"label": "pore ", "shape_type": "circle", "points": [[32, 6], [35, 6]]}]})");
  EXPECT_EQ(taskOfLayout(DataSource{folder_.path()}), TaskKind::Segment);
  EXPECT_THAT(list().legend.names(), ElementsAre("background", "crack", "pore"));
  EXPECT_EQ(cv::countNonZero(labels() == 1), 11 * 6);
  EXPECT_EQ(cv::countNonZero(labels()({0, 0, 20, 20}) == 2), 10 * 8);
  EXPECT_EQ(labels().at<uchar>(6, 32), 2);
  folder_.write("images/a.json", "{\n\"shapes\": [\n}");
  EXPECT_THAT([&] { list(); }, refusesWith("a.json: It is not valid JSON at line 3"));
}

TEST_F(LabelFiles, CocoPolygonsAndBothKindsOfRunLengthsAreDrawn) {
  // "X1d0^S1" stands for the runs 40, 20 and 1134; the object passes down column 1.
  folder_.write("annotations.json", R"({"images": [{"id": 4, "file_name": "x\\a.png", "width": 40, "height": 30}],
    "categories": [{"id": 1, "name": "a"}, {"id": 2, "name": "b"}, {"id": 3, "name": "c"}], "annotations": [
    {"image_id": 4, "category_id": 1, "segmentation": [[20, 20, 30, 20, 30, 25, 20, 25]]},
    {"image_id": 4, "category_id": 2, "segmentation": {"size": [30, 40], "counts": [325, 10, 865]}},
    {"image_id": 4, "category_id": 3, "segmentation": {"size": [30, 40], "counts": "X1d0^S1"}}]})");
  EXPECT_THAT(classAreas(labels(), 4), ElementsAre(1200 - 96, 66, 10, 20));
  EXPECT_EQ(labels().at<uchar>(4, 11), 2);
  EXPECT_EQ(labels().at<uchar>(10, 1), 3);
}

TEST(MapFiles, ImagesOfOneNameGetDifferentMaps) {
  EXPECT_THAT(mapFiles({"x/a.png", "y/a.png", "y/a.jpg", "y/b.png"}, "out", true),
              ElementsAre("out/x-a.tif", "out/y-a.tif", "out/y-a-2.tif", "out/b.tif"));
}

}  // namespace
}  // namespace lbpw::testing
