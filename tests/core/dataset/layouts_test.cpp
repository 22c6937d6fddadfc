#include <fmt/format.h>
#include <gtest/gtest.h>

#include "core/codecs/image_writer.hpp"
#include "core/dataset/labelled_arrays.hpp"
#include "tests/support/listed.hpp"

namespace lbpw::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAreArray;

class Layouts : public ListingTest {
 protected:
  /// "NAME" is an image, and "NAME=N" a mask that marks the first N pixels of a row of its own.
  void write(const std::vector<std::string>& files) const {
    int row = 0;
    for (const std::string& file : files) {
      const std::size_t equals = file.find('=');
      cv::Mat pixels = noiseImage(row);
      if (equals != std::string::npos) pixels.setTo(0).row(row++).colRange(0, std::stoi(file.substr(equals + 1))) = 255;
      folder.image(file.substr(0, equals), pixels);
    }
  }

  Dataset list() const { return listDataset(source, task); }

  /// Each sample as "stem kind [group] role =marked pixels".
  std::vector<std::string> samples() const {
    const Dataset found = list();
    std::vector<std::string> lines;
    for (const Sample& sample : found.samples) {
      std::string& line = lines.emplace_back(sample.path.stem());
      if (sample.label >= 0) line += " " + found.classes[sample.label];
      if (!sample.group.empty()) line += " [" + sample.group + "]";
      if (sample.role != Role::Unassigned) line += sample.role == Role::Train ? " train" : " test";
      if (!sample.pixelLabels) continue;
      const auto marked =
          std::ranges::max_element(found.legend.classes, {}, &PixelClass::value) - found.legend.classes.begin();
      line += fmt::format(" ={}", cv::countNonZero(sample.pixelLabels->read({24, 17}) == int(marked)));
    }
    return lines;
  }

  void expectLayout(const std::vector<std::string>& files, const std::vector<std::string>& expected) {
    for (const auto& old : std::filesystem::directory_iterator(folder.path())) remove_all(old.path());
    write(files);
    EXPECT_THAT(samples(), ElementsAreArray(expected)) << files.back();
  }

  /// A COCO file in which image `names[i]` has a box of i + 1 pixels.
  void writeCoco(const std::string& file, const std::vector<std::string>& names) const {
    std::string images;
    std::string objects;
    for (std::size_t id = 1; id <= names.size(); ++id) {
      images += fmt::format(R"({}{{"id": {}, "file_name": "{}"}})", id > 1 ? "," : "", id, names[id - 1]);
      objects += fmt::format(R"({0}{{"image_id": {1}, "category_id": 1, "segmentation": [[0,0,{1},0,{1},1,0,1]]}})",
                             id > 1 ? "," : "", id);
    }
    folder.write(file,
                 fmt::format(R"({{"images": [{}], "annotations": [{}], "categories": [{{"id": 1, "name": "c"}}]}})",
                             images, objects));
  }

  TaskKind task = TaskKind::Segment;
};

class InspectionLayouts : public Layouts {
 protected:
  InspectionLayouts() { task = TaskKind::Inspect; }
};

TEST_F(Layouts, MasksAreFoundWhereToolsPutThem) {
  for (const auto& [image, mask] : {std::pair("images/{}.png", "labels/{}.png"),
                                    {"images/{}.png", "masks/{}.png.png"},
                                    {"images/x/{}.png", "masks/{}_mask.png"},
                                    {"train/{}.jpg", "train/{}_mask.png"},
                                    {"{}.png", "{}_Simple Segmentation.png"},
                                    {"{}.png", "masks/{}.png"},
                                    {"img_dir/{}.png", "ann_dir/{}.png"},
                                    {"train_images/{}.png", "train_masks/{}.png"},
                                    {"JPEGImages/{}.jpg", "SegmentationClass/{}.png"}}) {
    const auto name = [](const char* form, int number) { return fmt::format(fmt::runtime(form), number); };
    expectLayout({name(image, 1), name(image, 2), name(mask, 2) + "=5", name(mask, 1) + "=3"}, {"1 =3", "2 =5"});
    EXPECT_EQ(taskOfLayout(source), TaskKind::Segment) << mask;
    EXPECT_THAT(list().warnings, IsEmpty()) << mask;
    EXPECT_EQ(list().labelFiles.size(), 2) << mask;
  }
  expectLayout({"7_sat.jpg", "7_mask.png=3"}, {"7_sat =3"});
}

TEST_F(Layouts, TheSplitIsFoundAtAnyLevelUnderItsUsualNames) {
  for (const auto& [image, mask] : {std::pair("{}/images/1.png", "{}/masks/1.png"),
                                    {"images/{}/1.png", "masks/{}/1.png"},
                                    {"{}/1.png", "{}annot/1.png"},
                                    {"{}_images/1.png", "{}_masks/1.png"}}) {
    for (const char* test : {"test", "val", "valid"}) {
      const auto name = [](const char* form, const char* part) { return fmt::format(fmt::runtime(form), part); };
      expectLayout({name(image, "train"), name(image, test), name(mask, "train") + "=3", name(mask, test) + "=5"},
                   {"1 train =3", "1 test =5"});
      EXPECT_EQ(taskOfLayout(source), TaskKind::Segment) << mask;
    }
  }
}

TEST_F(Layouts, ValidationIsTheTestSetOnlyWhereNoTestImageHasLabels) {
  expectLayout({"train/1.png", "train/1_mask.png=1", "val/2.png", "val/2_mask.png=2", "test/3.png"},
               {"1 train =1", "2 test =2"});
  EXPECT_THAT(list().warnings, ElementsAre(AllOf(HasSubstr("without labels"), HasSubstr("3.png"))));
  write({"test/3_mask.png=3"});
  EXPECT_THAT(samples(), ElementsAre("1 train =1", "3 test =3", "2 =2"));
}

TEST_F(Layouts, StrokesTeachAndMasksJudge) {
  expectLayout({"a/images/1.png", "a/masks/1.png=9", "a/scribbles/1.png=1", "b/images/2.png", "b/masks/2.png=8",
                "b/scribbles/2.png=2"},
               {"1 =1", "2 =2"});
  source = {folder.file("a"), folder.file("b")};
  EXPECT_THAT(samples(), ElementsAre("1 train =1", "2 test =8"));
}

TEST_F(Layouts, IlastiksLabelsAreStrokes) {
  for (const std::string place : {"images/", "scribbles/"}) {
    expectLayout({"images/1.png", "images/2.png", place + "1_Labels.png=3"}, {"1 =3", "2"});
    EXPECT_THAT(list().classes, ElementsAre("255"));
  }
}

TEST_F(Layouts, StrokesOfImagesWithOneNamePairByFolderOrByItsNameInFront) {
  for (const std::string joint : {"/", "-"}) {
    expectLayout(
        {"images/a/1.png", "images/b/1.png", "scribbles/a" + joint + "1.png=3", "scribbles/b" + joint + "1.png=5"},
        {"1 =3", "1 =5"});
  }
}

TEST_F(Layouts, WhatCanBePairedInTwoWaysIsRefusedByBothNames) {
  write({"images/1.png", "images/1.tif", "masks/1.png=3"});
  EXPECT_THAT([&] { list(); }, AllOf(refusesWith("images/1.png and"), refusesWith("images/1.tif")));
  source.exclude = "tif";
  EXPECT_THAT(samples(), ElementsAre("1 =3"));
  write({"masks/1_mask.png=4"});
  for (const TaskKind either : {TaskKind::Segment, TaskKind::Inspect}) {
    task = either;
    EXPECT_THAT([&] { list(); }, AllOf(refusesWith("masks/1.png and"), refusesWith("masks/1_mask.png")));
  }
}

TEST_F(Layouts, OurMapsAreNeverSamplesAndLabelsOnlyWhenAsked) {
  write({"images/1.png"});
  cv::Mat map = cv::Mat::zeros(17, 24, CV_8U);
  map.row(0) = 255;
  for (const char* name : {"masks/1.png", "images/scores.tif"}) writeImage(folder.file(name), map, {.isMap = true});
  EXPECT_THAT([&] { list(); }, refusesWith("--maps-as-labels"));
  EXPECT_EQ(listFiles({folder.path(), folder.file("masks/1.png")}, false).samples.size(), 1);
  source.mapsAsLabels = true;
  EXPECT_THAT(samples(), ElementsAre("1 =24"));
  source.mapsAsLabels = false;
  write({"masks/1_mask.png=3"});
  EXPECT_THAT(samples(), ElementsAre("1 =3"));
  EXPECT_THAT(list().warnings, ElementsAre(HasSubstr("2 maps")));
  EXPECT_THAT(list().labelFiles, ElementsAre(folder.file("masks/1_mask.png")));

  write({"classes/a/1.png", "classes/b/2.png"});
  writeImage(folder.file("classes/a/3.png"), map, {.isMap = true});
  source.path = folder.file("classes");
  EXPECT_THAT(listed(), ElementsAre("1.png a", "2.png b"));
}

TEST_F(Layouts, PascalVocsListsGiveTheSplitAndItsObjectsAreNoImages) {
  expectLayout({"JPEGImages/1.jpg", "JPEGImages/2.jpg", "SegmentationClass/1.png=1", "SegmentationClass/2.png=2",
                "SegmentationObject/1.png=9"},
               {"1 =1", "2 =2"});
  write({"JPEGImages/only-boxes.jpg"});
  folder.write("ImageSets/Segmentation/train.txt", "2\r\n");
  folder.write("ImageSets/Segmentation/trainval.txt", "1\n2\n");
  const auto val = folder.write("ImageSets/Segmentation/val.txt", "1\n");
  EXPECT_THAT(samples(), ElementsAre("2 train =2", "1 test =1"));
  EXPECT_THAT(list().warnings, ElementsAre(HasSubstr("only-boxes.jpg")));
  EXPECT_THAT(list().labelFiles, Contains(val));
}

TEST_F(Layouts, CocosNamesKeepTheirFoldersAndExtensions) {
  write({"images/mon/1.png", "images/mon/1.tif", "images/tue/1.png", "images/wed/1.png"});
  writeCoco("annotations.json", {"tue/1.png", "C:\\\\old\\\\mon\\\\1.tif", "images/mon/1.png", "thu/1.png"});
  EXPECT_EQ(taskOfLayout(source), TaskKind::Segment);
  EXPECT_THAT(samples(), ElementsAre("1 =3", "1 =2", "1 =1"));
  EXPECT_EQ(list().skipped.at(0).path, folder.file("images/wed/1.png"));
}

TEST_F(Layouts, CocosFilesAreNamedAfterTheirPartOfTheSplit) {
  write({"set/train2017/1.jpg", "set/val2017/1.jpg", "flat/images/1.jpg", "flat/images/2.jpg", "flat/images/3.jpg"});
  writeCoco("set/annotations/instances_train2017.json", {"1.jpg"});
  writeCoco("set/annotations/instances_val2017.json", {"gone.jpg", "1.jpg"});
  writeCoco("set/annotations/person_keypoints_val2017.json", {"1.jpg"});
  folder.write("set/annotations/captions_val2017.json", R"({"images": [], "annotations": [{"caption": "A cat."}]})");
  source.path = folder.file("set");
  EXPECT_EQ(taskOfLayout(source), TaskKind::Segment);
  EXPECT_THAT(samples(), ElementsAre("1 train =1", "1 test =2"));
  writeCoco("flat/annotations/train.json", {"2.jpg"});
  writeCoco("flat/annotations/test.json", {"1.jpg"});
  source.path = folder.file("flat");
  EXPECT_THAT(samples(), ElementsAre("2 train =1", "1 test =1"));
}

TEST_F(Layouts, GroupsCorrectionsAndManifestsServeEveryTask) {
  write({"images/p1_a.png", "images/p2_a.png", "masks/p1_a.png=1", "masks/p2_a.png=2"});
  source.groupPattern = "p\\d";
  source.corrections = {{"images/p1_a.png", ""}};
  for (const auto& path : {folder.path(), folder.write("list.csv",
                                                       "image,mask\nimages/p1_a.png,masks/p1_a.png\n"
                                                       "images/p2_a.png,masks/p2_a.png\n")}) {
    source.path = path;
    task = TaskKind::Segment;
    EXPECT_THAT(samples(), ElementsAre("p2_a [p2] =2"));
    task = TaskKind::Inspect;
    EXPECT_THAT(samples(), ElementsAre("p2_a defective [p2] =2"));
    EXPECT_THAT(list().labelFiles, Contains(folder.file("masks/p1_a.png")));
  }
}

TEST_F(InspectionLayouts, MvtecsGroundTruthIsThatOfTheTestsDefects) {
  expectLayout(
      {"train/good/0.png", "train/cut/0.png", "train/cut/1.png", "train/cut/1_mask.png=1", "test/good/0.png",
       "test/cut/0.png", "test/label/0.png", "ground_truth/cut/0_mask.png=2", "ground_truth/label/0_mask.png=3"},
      {"0 cut train", "1 cut train =1", "0 good train", "0 cut test =2", "0 good test", "0 label test =3"});
  EXPECT_EQ(taskOfLayout(source), TaskKind::Inspect);
  EXPECT_THAT(list().classes, ElementsAre("good", "cut", "label"));
  source = {folder.file("train/good"), folder.file("test")};
  EXPECT_THAT(samples(), ElementsAre("0 good train", "0 cut test =2", "0 good test", "0 label test =3"));
}

TEST_F(InspectionLayouts, MvtecAd2IsTestedOnItsPublicPart) {
  expectLayout({"train/good/0.png", "validation/good/1.png", "test_public/good/2.png", "test_public/bad/2.png",
                "test_private/4.png", "test_private_mixed/5.png", "test_public/ground_truth/bad/2_mask.png=2"},
               {"0 good train", "2 bad test =2", "2 good test", "1 good"});
  EXPECT_EQ(taskOfLayout(source), TaskKind::Inspect);
  EXPECT_THAT(list().warnings, ElementsAre(AllOf(HasSubstr("2 images"), HasSubstr("test_private"))));
}

TEST_F(InspectionLayouts, TheMasksInLocosFolderForAnImageAreJoined) {
  expectLayout({"train/good/000.png", "test/odd/000.png", "test/odd/001.png", "ground_truth/odd/000/000.png=1",
                "ground_truth/odd/000/001.png=2", "ground_truth/odd/001/000.png=7"},
               {"000 good train", "000 odd test =3", "001 odd test =7"});
}

TEST_F(InspectionLayouts, AnomalibsFolderOfMasksIsNoKindOfDefect) {
  for (const std::string masks : {"mask/spot", "mask", "spot_masks", "labels", "gt/spot"})
    expectLayout({"good/0.png", "spot/0.png", masks + "/0.png=2"}, {"0 good", "0 spot =2"});
  EXPECT_EQ(taskOfLayout(source), TaskKind::Classify);
  expectLayout({"good/0.png", "solder_mask/0.png"}, {"0 good", "0 solder_mask"});
}

TEST_F(InspectionLayouts, AnEmptyMaskOfKolektorsMeansGood) {
  expectLayout(
      {"train/1.png", "train/1_GT.png=0", "train/2.png", "train/2_GT.png=2", "train/2 (copy).png",
       "train/2_GT (copy).png=2", "test/3.png", "test/3_GT.png=0", "test/4.png", "test/4_GT.png=4"},
      {"1 good train", "2 (copy) defective train =2", "2 defective train =2", "3 good test", "4 defective test =4"});
  expectLayout({"kos01/Part0.jpg", "kos01/Part0_label.bmp=0", "kos01/Part1.jpg", "kos01/Part1_label.bmp=3",
                "kos02/Part0.jpg", "kos02/Part0_label.bmp=0"},
               {"Part0 good [kos01]", "Part1 defective [kos01] =3", "Part0 good [kos02]"});
}

TEST_F(InspectionLayouts, VisaTakesItsSplitFromTheTableBesideItsObjects) {
  write({"candle/Data/Images/Normal/0.JPG", "candle/Data/Images/Normal/1.JPG", "candle/Data/Images/Anomaly/0.JPG",
         "candle/Data/Masks/Anomaly/0.png=2"});
  source.path = folder.file("candle");
  EXPECT_EQ(taskOfLayout(source), TaskKind::Inspect);
  EXPECT_THAT(samples(), ElementsAre("0 Anomaly =2", "0 good", "1 good"));
  const auto table =
      folder.write("split_csv/1cls.csv",
                   "object,split,label,image,mask\n"
                   "candle,train,normal,candle/Data/Images/Normal/1.JPG,\n"
                   "candle,test,anomaly,candle/Data/Images/Anomaly/0.JPG,candle/Data/Masks/Anomaly/0.png\n"
                   "candle,test,normal,candle/Data/Images/Normal/0.JPG,\n");
  EXPECT_THAT(samples(), ElementsAre("1 good train", "0 Anomaly test =2", "0 good test"));
  source.path = table;
  EXPECT_THAT(samples(), ElementsAre("1 good train", "0 anomaly test =2", "0 good test"));
}

TEST_F(InspectionLayouts, FoldersThatDoNotSayWhatIsGoodAreRefused) {
  write({"one/fine/0.png", "one/bad/0.png", "all/a/good/0.png", "all/b/good/0.png"});
  source.path = folder.file("all");
  EXPECT_THAT([&] { list(); }, refusesWith("one level too high"));
  source.path = folder.file("one");
  EXPECT_THAT([&] { list(); }, refusesWith("none is called 'good'"));
  source.labelMap = folder.write("map.csv", "fine,good");
  EXPECT_THAT(samples(), ElementsAre("0 bad", "0 good"));
}

TEST(LabelledArrays, AreReadAsMaskFilesAre) {
  const Dataset images{.samples = {{"a"}, {"b"}, {"c"}}};
  const cv::Mat mask = cv::Mat_<uchar>({1, 3}, {0, 7, 7});
  const std::vector<PixelArray> masks{{{mask}}, {}, {{mask * 0}}};
  const Dataset segmenting = toSegment(images, masks);
  EXPECT_THAT(segmenting.classes, ElementsAre("0", "7"));
  EXPECT_EQ(segmenting.samples[1].pixelLabels, nullptr);
  EXPECT_THAT(segmenting.samples[2].pixelLabels->classes, ElementsAre(0));
  const Dataset inspecting = toInspect(images, masks);
  EXPECT_THAT(inspecting.classSizes(), ElementsAre(2, 1));
  for (const Dataset* dataset : {&segmenting, &inspecting}) {
    EXPECT_TRUE(samePixels(dataset->samples[0].pixelLabels->read({3, 1}), mask / 7));
    EXPECT_THAT([&] { dataset->samples[0].pixelLabels->read({4, 4}); }, refusesWith("a has 4×4"));
  }
  EXPECT_THAT([&] { toSegment(images, {}); }, refusesWith("3 images but 0 masks"));
}

}  // namespace
}  // namespace lbpw::testing
