#include <gtest/gtest.h>
#include <tiff.h>

#include <opencv2/imgcodecs.hpp>

#include "core/codecs/decode.hpp"
#include "core/codecs/image_writer.hpp"
#include "core/dataset/labelled_arrays.hpp"
#include "core/dataset/labels/label_export.hpp"
#include "tests/support/sample_files.hpp"
#include "tests/support/scenes.hpp"

namespace lbpw::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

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
  EXPECT_THAT([&] { list(); }, refusesWith("classes.csv, line 2"));
  folder_.write("classes.csv", "value,name\nn/a,matrix\n1,grain\n");
  EXPECT_THAT([&] { list(); }, refusesWith("classes.csv, line 2"));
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
  EXPECT_THAT(classAreas(labels(), 4), ElementsAre(1200 - 80, 50, 10, 20));
  EXPECT_EQ(labels().at<uchar>(4, 11), 2);
  EXPECT_EQ(labels().at<uchar>(10, 1), 3);
}

TEST_F(LabelFiles, ImageJsInvertingTableChangesNoValue) {
  for (const int table : {PHOTOMETRIC_MINISWHITE, PHOTOMETRIC_PALETTE}) {
    const auto mask = folder_.tiff("masks/a.tif", {disc_ * 255}, {{TIFFTAG_PHOTOMETRIC, table}});
    EXPECT_THAT(list().classes, ElementsAre("0", "255"));
    EXPECT_TRUE(samePixels(labels(), disc_));
    EXPECT_TRUE(samePixels(readBinaryMask(mask), disc_ * 255));
  }
}

TEST_F(LabelFiles, PaletteEntriesOfOneColourAreClassesOfTheirOwn) {
  folder_.image("images/b.png", noiseImage(2, CV_8UC1, size_));
  const cv::Mat palette = cv::Mat_<uchar>({0, 0, 0, 0, 0, 200, 0, 0, 200}).reshape(3, 3);
  writeImage(folder_.file("masks/a.png"), disc_ * 2, {palette});
  writeImage(folder_.file("masks/b.png"), disc_, {palette});
  EXPECT_THAT(list().classes, ElementsAre("0", "1", "2"));
  EXPECT_TRUE(samePixels(labels(), disc_ * 2));
  // A program that drops unused entries moves the others.
  writeImage(folder_.file("masks/b.png"), 1 - disc_, {cv::Mat_<uchar>({0, 0, 200, 0, 0, 0}).reshape(3, 2)});
  EXPECT_EQ(list().classes.size(), 2);
}

TEST_F(LabelFiles, TheBorderOfPascalVocIsUnlabelledInItsPaletteAndItsColours) {
  cv::Mat3b palette(256, 1, cv::Vec3b());
  palette(1) = {0, 0, 128};
  palette(255) = {192, 224, 224};
  cv::Mat indices = disc_.clone();
  indices.row(0).setTo(255);
  writeImage(folder_.file("masks/a.png"), indices, {palette});
  EXPECT_THAT(list().classes, ElementsAre("0", "1"));
  EXPECT_TRUE(samePixels(labels(), indices));
  EXPECT_TRUE(samePixels(readBinaryMask(folder_.file("masks/a.png")), disc_ * 255));
  folder_.image("masks/a.png", flattened(readStoredImage(folder_.file("masks/a.png"))).pixels);
  EXPECT_TRUE(samePixels(labels(), indices));

  folder_.image("masks/a.png", indices);
  EXPECT_THAT(list().classes, ElementsAre("0", "1", "255"));
  folder_.write("classes.csv", "0,matrix\n1,grain\n255,__ignore__\n");
  EXPECT_EQ(list().trainingClassCount, 2);
  EXPECT_TRUE(samePixels(labels(), indices));
}

TEST_F(LabelFiles, MasksOfZeroAndOneBesideMasksOfZeroAndWhiteHaveTwoClassesUnlessThreeAreNamed) {
  folder_.image("images/b.png", noiseImage(2, CV_8UC1, size_));
  folder_.image("masks/a.png", disc_);
  folder_.image("masks/b.png", disc_ * 255);
  EXPECT_THAT(list().classes, ElementsAre("0", "255"));
  EXPECT_TRUE(samePixels(labels(), disc_));
  EXPECT_THAT(list().warnings, ElementsAre(AllOf(HasSubstr("a.png has 0 and 1"), HasSubstr("b.png has 0 and 255"))));
  folder_.write("classes.csv", "0,matrix\n1,pore\n");
  EXPECT_THAT(list().classes, ElementsAre("matrix", "pore"));
  folder_.write("classes.csv", "0,matrix\n1,pore\n255,crack\n");
  EXPECT_THAT(list().classes, ElementsAre("matrix", "pore", "crack"));
  EXPECT_THAT(list().warnings, IsEmpty());
}

TEST_F(LabelFiles, AMaskOfOneBitIsNamedAsOneOfEight) {
  ASSERT_TRUE(cv::imwrite(folder_.file("masks/a.png"), disc_, {cv::IMWRITE_PNG_BILEVEL, 1}));
  for (const std::string value : {"1", "255"}) {
    folder_.write("classes.csv", "0,matrix\n" + value + ",pore\n");
    EXPECT_THAT(list().classes, ElementsAre("matrix", "pore"));
    EXPECT_TRUE(samePixels(labels(), disc_));
  }
}

TEST_F(LabelFiles, StrokesThatAreGivenAsMasksAreWarnedOfAndRegionsAreNot) {
  cv::Mat mask = cv::Mat::zeros(size_, CV_8U);
  cv::line(mask, {3, 3}, {30, 8}, 1, 2);
  cv::line(mask, {3, 25}, {30, 8}, 2, 2);
  folder_.image("masks/a.png", mask);
  EXPECT_THAT(list().warnings, ElementsAre(AllOf(HasSubstr("masks/a.png"), HasSubstr("'scribbles'"))));
  const Dataset images{.samples = {{"a"}}};
  EXPECT_THAT(toSegment(images, {{{mask}}}).warnings, ElementsAre(HasSubstr("scribbles=True")));
  EXPECT_THAT(toSegment(images, {{{mask}}}, LabelKind::Scribbles).warnings, IsEmpty());
  mask.setTo(0);
  mask({2, 2, 13, 13}).setTo(1);
  mask({20, 10, 9, 9}).setTo(2);
  EXPECT_THAT(toSegment(images, {{{mask}}}).warnings, IsEmpty());
}

TEST_F(LabelFiles, NanIsUnlabelledAtEveryDepth) {
  cv::Mat expected = disc_.clone();
  expected.row(3).setTo(kUnlabelled);
  for (const int depth : {CV_32F, CV_64F}) {
    cv::Mat mask = converted(disc_, depth);
    mask.row(3).setTo(NAN);
    folder_.tiff("masks/a.tif", {mask});
    EXPECT_TRUE(samePixels(labels(), expected));
  }
}

TEST_F(LabelFiles, TablesOfClassNamesAreReadInEveryArrangement) {
  cv::Mat colours(size_, CV_8UC3, cv::Scalar(200, 0, 0));
  colours.setTo(cv::Scalar(0, 200, 230), disc_);
  const std::tuple<const char*, const char*, std::vector<cv::Mat>> tables[] = {
      {"classes.csv", "name,value\nwater,0\ndry field,1\n", {disc_}},
      {"classes.csv", "Survey,2024\n,label,name\n0,1,dry field\n1,0,water\n", {disc_}},
      {"classes.csv", "id,color,label\n0,#0000c8,water\n1,#E6C800,dry field\n", {disc_, colours}},
      {"classes.csv", "r,g,b,name\n0,0,200,water\n230,200,0,dry field\n", {disc_, colours}},
      {"classes.csv", "0.0;water;0.0;0.0;200.0\n1;dry field;230;200;0\n", {disc_, colours}},
      {"classes.csv", "class,rgb\ndry field,\"(230, 200, 0)\"\nwater,\"(0, 0, 200)\"\n", {colours}},
      {"class_dict.csv", "name,r,g,b\ndry field,255,255,255\nwater,0,0,0\n", {disc_ * 255}},
      {"_classes.csv", "Pixel Value, Class\n0, water\n1, dry field\n", {disc_}},
      {"labelmap.txt", "# label:color_rgb:parts:actions\nwater:0,0,200::\ndry field:230,200,0::\n", {disc_, colours}},
      {"label_colors.txt", "0 0 200\twater\n230 200 0\tdry field\n", {colours}},
      {"class_names.txt", "water\ndry field", {disc_}}};
  for (const auto& [name, text, masks] : tables) {
    const auto file = folder_.write(name, text);
    for (const cv::Mat& mask : masks) {
      folder_.image("masks/a.png", mask);
      EXPECT_THAT(list().classes, ElementsAre("water", "dry field")) << text;
      EXPECT_THAT(list().warnings, IsEmpty()) << text;
      EXPECT_THAT(list().labelFiles, ::testing::Contains(file));
    }
    std::filesystem::remove(file);
  }
  folder_.write("classes.csv", "0,water\n7,field\n");
  EXPECT_THAT(list().warnings, ElementsAre(HasSubstr("classes.csv has no name for '1'")));
}

TEST_F(LabelFiles, LabelMesReservedNamesAreTheBackgroundAndUnlabelled) {
  folder_.write("images/a.json", R"({"shapes": [
    {"label": "rust", "shape_type": "rectangle", "points": [[0, 0], [9, 9]]},
    {"label": "_background_", "shape_type": "rectangle", "points": [[2, 2], [4, 4]]},
    {"label": "__ignore__", "shape_type": "rectangle", "points": [[0, 20], [39, 21]]}]})");
  EXPECT_THAT(list().classes, ElementsAre("background", "rust"));
  EXPECT_THAT(classAreas(labels(), 2), ElementsAre(1200 - 91 - 80, 91));
}

TEST_F(LabelFiles, ASlantedCocoPolygonHasThePixelsThatCocosOwnToolsGiveIt) {
  folder_.write("annotations.json",
                R"({"images": [{"id": 1, "file_name": "a.png"}], "categories": [{"id": 1, "name": "a"}],
    "annotations": [{"image_id": 1, "category_id": 1, "segmentation": [[2.5, 3, 37.3, 8.5, 20, 14, 11.72, 33]]}]})");
  EXPECT_EQ(cv::countNonZero(labels()), 349);
}

TEST(MapFiles, ImagesOfOneNameGetDifferentMaps) {
  EXPECT_THAT(mapFiles({"x/a.png", "y/a.png", "y/a.jpg", "y/b.png"}, "out", true),
              ElementsAre("out/x-a.tif", "out/y-a.tif", "out/y-a-2.tif", "out/b.tif"));
}

}  // namespace
}  // namespace lbpw::testing
