#include <fmt/format.h>

#include "core/codecs/names.hpp"
#include "core/dataset/dataset.hpp"
#include "core/dataset/run_files.hpp"
#include "tests/support/listed.hpp"

namespace lbpw::testing {
namespace {

using ClassFolders = ListingTest;

TEST(NaturalOrder, ComparesNumbersByValueAndIsStrict) {
  const std::vector<std::string> ordered = {"",  "9", "10", "a", "a02", "a2", "a2b", "a010", "a99999999999999999999999",
                                            "b", "é"};
  for (std::size_t i = 0; i < ordered.size(); ++i) {
    for (std::size_t j = 0; j < ordered.size(); ++j)
      EXPECT_EQ(naturalLess(ordered[i], ordered[j]), i < j) << i << " " << j;
  }
}

TEST_F(ClassFolders, AreListedInNaturalOrderWhateverTheirNames) {
  folder.images({"c10/1.png", "c2/10.PNG", "c2/9.jpg", "木材 & <b>/a b.png", "\xe9/\xff.png"});
  EXPECT_THAT(listed(), ElementsAre("9.jpg c2", "10.PNG c2", "1.png c10", "a b.png 木材 & <b>", "\xff.png \xe9"));
}

TEST_F(ClassFolders, IgnoreLitterAndCountOtherFilesInOneLine) {
  folder.images({"a/1.png", "b/1.png", "a/._1.png", "a/@eaDir/1.png", "__MACOSX/a/1.png", ".cache/1.png"});
  for (const char* name : {"a/Thumbs.db", "a/faces.info", "a/README", "b/1.png~", "notes.txt"})
    folder.write(name, "words");
  EXPECT_THAT(listed(), ElementsAre("1.png a", "1.png b"));
  EXPECT_THAT(dataset().skipped, IsEmpty());
  EXPECT_THAT(dataset().warnings, ElementsAre(HasSubstr("2 files (such as")));
}

TEST_F(ClassFolders, FindImagesUnderAnyNameButNotTheirOverviews) {
  folder.images({"a/1.tif", "b/1.jpg"});
  for (const char* name : {"a/IM0001", "a/scan.svs", "a/1.tif.ovr"})
    folder.write(name, contentsOf(folder.file("a/1.tif")));
  std::filesystem::rename(folder.file("b/1.jpg"), folder.file("b/1.mpo"));
  folder.write("b/BMI.txt", "BMI of each person, in a list");
  EXPECT_THAT(listed(), ElementsAre("1.tif a", "IM0001 a", "scan.svs a", "1.mpo b"));
}

TEST_F(ClassFolders, TakeGroupsFromTheFirstInnerFolder) {
  folder.images({"a/s1/near/1.png", "a/s2/2.png", "b/s1/3.png", "b/4.png"});
  EXPECT_THAT(listed(), ElementsAre("1.png a [s1]", "2.png a [s2]", "4.png b", "3.png b [s1]"));
}

TEST_F(ClassFolders, HaveNoGroupsIfEveryInnerFolderHasOneName) {
  folder.images({"a/images/1.png", "b/images/2.png"});
  EXPECT_THAT(listed(), ElementsAre("1.png a", "2.png b"));
}

TEST_F(ClassFolders, ReportEmptyClassesLooseFilesAndBadLinks) {
  folder.images({"a/1.png", "b/1.png", "loose.png"});
  std::filesystem::create_directory(folder.file("empty"));
  std::filesystem::create_symlink("nowhere.png", folder.file("a/broken.png"));
  std::filesystem::create_symlink("..", folder.file("b/up"));
  std::filesystem::create_symlink("../a/1.png", folder.file("b/good.png"));
  EXPECT_THAT(listed(), ElementsAre("1.png a", "1.png b", "good.png b"));
  EXPECT_THAT(reasons(), ElementsAre(HasSubstr("broken"), HasSubstr("loops"), HasSubstr("not inside a class")));
  EXPECT_THAT(dataset().warnings, ElementsAre(HasSubstr("'empty'")));
}

TEST_F(ClassFolders, EndWhereLinksLeadToEachOther) {
  folder.images({"a/x/1.png", "a/y/2.png", "b/3.png"});
  std::filesystem::create_symlink("../y", folder.file("a/x/y"));
  std::filesystem::create_symlink("../x", folder.file("a/y/x"));
  EXPECT_EQ(dataset().samples.size(), 3U);
}

TEST_F(ClassFolders, RefuseNestingBeyondTheLimit) {
  std::string deep = "a/";
  for (int level = 0; level < 32; ++level) deep += "d/";
  folder.images({deep + "1.png", "b/1.png"});
  EXPECT_EQ(dataset().samples.size(), 2U);
  folder.images({deep + "d/1.png"});
  expectRefusal("more than 32 folders deep");
}

TEST_F(ClassFolders, OpenedAtTheWrongLevelSayWhatToOpen) {
  folder.images({"set/a/1.png", "set/b/1.png"});
  expectRefusal("too high: open " + folder.file("set").string());
  source.path = folder.file("set/a");
  expectRefusal("open the folder above it");
  folder.write("set/a/labels.csv", "path,label");
  expectRefusal("labels.csv lists");
  source.path = folder.file("set/a/1.png");
  expectRefusal("one sample, not a dataset");
  source.path = folder.file("absent");
  expectRefusal("absent does not exist");
}

TEST_F(ClassFolders, InTrainAndTestFoldersBringASplit) {
  folder.images({"Train/a/1.png", "Train/b/2.png", "VAL/b/3.png"});
  EXPECT_THAT(listed(), ElementsAre("1.png a train", "2.png b train", "3.png b test"));
  folder.images({"test_set/a/4.png"});
  EXPECT_THAT(listed(), UnorderedElementsAre("1.png a train", "2.png b train", "3.png b", "4.png a test"));
}

TEST_F(ClassFolders, HoldingTrainAndTestFoldersBringASplit) {
  folder.images({"a/train/1.png", "a/test/2.png", "b/train/3.png"});
  EXPECT_THAT(listed(), ElementsAre("2.png a test", "1.png a train", "3.png b train"));
}

TEST_F(ClassFolders, BringASplitUnderItsUsualNames) {
  for (const auto& [train, test] : {std::pair<std::string, std::string>("train_images", "test_images"),
                                    {"seg_train", "seg_test"},
                                    {"TrainingData", "Test"},
                                    {"train2017", "val2017"},
                                    {"train/train", "test/test"}}) {
    const SampleFolder own;
    own.images({train + "/a/1.png", train + "/b/2.png", test + "/a/3.png"});
    source.path = own.path();
    EXPECT_THAT(listed(), UnorderedElementsAre("1.png a train", "2.png b train", "3.png a test")) << train;
  }
}

TEST_F(ClassFolders, NamedLikeATrainStationAndATestTubeAreClasses) {
  folder.images({"train_station/x/1.png", "test_tube/x/2.png"});
  EXPECT_THAT(listed(), ElementsAre("2.png test_tube", "1.png train_station"));
}

TEST_F(ClassFolders, KeepTheirSplitAndItsGroupsBesideALooseFile) {
  folder.images({"a/train/ann/1.png", "a/test/bob/2.png", "b/train/3.png", "a/preview.png"});
  EXPECT_THAT(listed(), ElementsAre("2.png a [bob] test", "1.png a [ann] train", "3.png b train"));
  EXPECT_THAT(reasons(), ElementsAre(HasSubstr("not inside a train or test folder")));
}

TEST_F(ClassFolders, WithATestFolderAloneTrainOnAllElse) {
  folder.images({"in/a/1.png", "in/a/test/2.png", "in/b/3.png", "by/a/1.png", "by/test/a/2.png", "by/b/3.png"});
  for (const char* root : {"in", "by"}) {
    source.path = folder.file(root);
    EXPECT_THAT(listed(), UnorderedElementsAre("1.png a train", "2.png a test", "3.png b train")) << root;
  }
}

TEST_F(ClassFolders, TakeMasksForNoSamplesAndLimitSamplesToThemOnlyWhenAsked) {
  for (const auto& [image, mask] : {std::pair("{}/1.jpg", "{}/1_mask.png"),
                                    {"{}/1.jpg", "{}/Mask-1.png"},
                                    {"{}/1.jpg", "{}/masks/1.png"},
                                    {"{}/images/1.jpg", "{}/masks/1_seg.png"},
                                    {"images/{}/1.jpg", "masks/{}/1.png"},
                                    {"{}/1.jpg", "masks/{}/1.png"}}) {
    const SampleFolder own;
    for (const char* label : {"a", "b"})
      own.images({fmt::format(fmt::runtime(image), label), fmt::format(fmt::runtime(mask), label)});
    source = {own.path()};
    EXPECT_THAT(listed(), ElementsAre("1.jpg a", "1.jpg b")) << mask;
    EXPECT_THAT(dataset().warnings, ElementsAre(HasSubstr("2 masks"))) << mask;
    EXPECT_EQ(dataset().samples[1].region.mask, "");
    source.masks = true;
    EXPECT_EQ(dataset().samples[1].region.mask, own.file(fmt::format(fmt::runtime(mask), "b")));
  }
}

TEST_F(ClassFolders, MayBeCalledMask) {
  folder.images({"mask/1.png", "no_mask/1.png", "other/1.png", "other/2_mask.png"});
  EXPECT_THAT(listed(), ElementsAre("1.png mask", "1.png no_mask", "1.png other", "2_mask.png other"));
  source.masks = true;
  expectRefusal("No masks were found");
}

TEST_F(ClassFolders, TakeGroupsFromFileNames) {
  folder.images({"a/p1_1.png", "a/p2_1.png", "b/p1_2.png", "b/odd.png"});
  for (const char* pattern : {"^(p\\d+)_", "p\\d+"}) {
    source.groupPattern = pattern;
    EXPECT_THAT(listed(), ElementsAre("p1_1.png a [p1]", "p2_1.png a [p2]", "odd.png b", "p1_2.png b [p1]"));
    EXPECT_THAT(dataset().warnings, ElementsAre(HasSubstr("'odd.png'")));
  }
  source.groupPattern = "q";
  expectRefusal("group pattern 'q' matches no file");
}

TEST_F(ClassFolders, ExcludeByNameOrByThePathWithinTheDataset) {
  folder.images({"set/a/1.png", "set/a/thumb1.png", "set/b/1.png", "set/b/old/2.png"});
  source = {.path = folder.file("set"), .exclude = "^thumb|/old/|set"};
  EXPECT_THAT(listed(), ElementsAre("1.png a", "1.png b"));
  EXPECT_THAT(dataset().warnings, ElementsAre(HasSubstr("leaves out 2 files")));
  for (const auto& [pattern, cause] : {std::pair("png", "every sample"), {"*.png", "write .*"}}) {
    source.exclude = pattern;
    expectRefusal(cause);
  }
}

TEST_F(ClassFolders, KeepTheirCorrectionsWhenTheyAreMoved) {
  folder.images({"here/a/1.png", "here/a/2.png", "here/b/1.png"});
  source.path = folder.file("here");
  const std::vector<Sample> samples = dataset().samples;
  source.corrections = {{correctionKey(source, samples[0]), ""}, {correctionKey(source, samples[2]), "c"}};
  source.path = folder.file("there");
  std::filesystem::rename(folder.file("here"), source.path);
  EXPECT_THAT(listed(), ElementsAre("2.png a", "1.png c"));
}

TEST_F(ClassFolders, MayBeCalledTrain) {
  folder.images({"bus/1.png", "test/2.png", "train/3.png"});
  EXPECT_THAT(listed(), ElementsAre("1.png bus", "2.png test", "3.png train"));
}

TEST_F(ClassFolders, OfASeparateTestSetAreMatchedByName) {
  folder.images({"old/a/1.png", "old/c/2.png", "new/b/3.png", "new/c/4.png"});
  source = {folder.file("old"), folder.file("new")};
  EXPECT_THAT(listed(), ElementsAre("1.png a train", "2.png c train", "3.png b test", "4.png c test"));
  EXPECT_THAT(dataset().classes, ElementsAre("a", "b", "c"));
}

TEST_F(ClassFolders, WithFramesHoldOneClipInEachInnerFolder) {
  folder.images({"a/clip1/1.png", "a/clip1/2.png", "b/ann/clip2/1.png", "b/ann/clip2/2.png"});
  source.frames = true;
  EXPECT_THAT(listed(), ElementsAre("clip1 a", "clip2 b [ann]"));
  EXPECT_EQ(listFiles({folder.file("a/clip1")}, true).samples,
            (std::vector{Sample{.path = folder.file("a/clip1"), .region = {.stack = {.volumes = false}}}}));
  EXPECT_EQ(listFiles({folder.path()}, true).samples.size(), 2U);
}

TEST_F(ClassFolders, AreNotNeededWithALabelPattern) {
  folder.images({"oak_1.png", "ash_2.png", "more/oak_3.png", "other.png"});
  source.labelPattern = "^(oak)_|^(ash)_";
  EXPECT_THAT(listed(), ElementsAre("ash_2.png ash", "oak_1.png oak", "oak_3.png oak"));
  EXPECT_THAT(reasons(), ElementsAre(HasSubstr("does not match")));
  for (const auto& [pattern, cause] :
       {std::pair("oak", "no group"), {"(oak", "not a regular"}, {"(elm)", "matches no file"}}) {
    source.labelPattern = pattern;
    expectRefusal(cause);
  }
}

TEST_F(ClassFolders, GivenForPredictionYieldEveryFileAndReportTheRest) {
  folder.images({"a/x/1.png", "2.png"});
  const Dataset files = listFiles({folder.path(), folder.file("absent.png")}, false);
  EXPECT_EQ(files.samples, (std::vector{Sample{folder.file("2.png")}, Sample{folder.file("a/x/1.png")}}));
  EXPECT_EQ(files.skipped.size(), 1U);
}

TEST_F(ClassFolders, AreNeverOverwrittenUnderAnyName) {
  folder.images({"a/clip/1.png", "b/clip/1.png"});
  source.labelMap = folder.write("map.csv", "a,c");
  std::filesystem::create_hard_link(folder.file("a/clip/1.png"), folder.file("alias"));
  for (const bool frames : {false, true}) {
    source.frames = frames;
    for (const char* output : {"alias", "b/../map.csv"}) {
      EXPECT_THAT([&] { RunFiles(Overwrite::Yes).reads(source).reads(dataset()).writes(folder.file(output)); },
                  refusesWith("would overwrite"));
    }
    EXPECT_NO_THROW(RunFiles(Overwrite::Yes).reads(source).reads(dataset()).writes(folder.write("results.csv", "old")));
  }
}

}  // namespace
}  // namespace lbpw::testing
