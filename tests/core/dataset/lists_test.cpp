#include "tests/support/listed.hpp"

namespace lbpw::testing {
namespace {

class Manifest : public ListingTest {
 protected:
  Manifest() { folder.images({"in/1.png", "in/é.png"}); }
  void save(const std::string& text) { source.path = folder.write("list.csv", text); }
};

TEST_F(Manifest, ReadsTheSameAsSpreadsheetsAndPeopleSaveIt) {
  const std::u16string wide = u"\ufeffpath\tlabel\r\nin/1.png\ta, b\r\nin/é.png\tc\r\n";
  for (const std::string& text : std::vector<std::string>{
           "path,label\nin/1.png,\"a, b\"\nin/é.png,c", "\ufeffPath;Label\r\nin\\1.png;a, b\r\nin\\é.png;c\r\n;\r\n",
           "sep=;\rSurvey 3\r\r;Class;File name;notes\r;a, b;./in/1.png;\"two\nlines\"\r; c\u00a0;in/é.png\r",
           "path|label\n# first day\nin/1.png|a, b\npath|label\nin/e\u0301.png|c\n",
           "path,label\n" + folder.file("in/1.png").string() + ",\"a, b\"\nin/é.png,c,,",
           std::string(reinterpret_cast<const char*>(wide.data()), 2 * wide.size())}) {
    save(text);
    EXPECT_THAT(listed(), ElementsAre("1.png a, b", "é.png c")) << text;
    EXPECT_THAT(reasons(), IsEmpty()) << text;
  }
}

TEST_F(Manifest, IsReadWhereOnlyOneReadingFits) {
  folder.images({"train/0007.png", "train/0008.jpg", "masks/0007.png", "masks/0008.png"});
  for (const char* text :
       {"filepaths,labels\ntrain/0007.png,a\ntrain/0008.jpg,b", "id,label\n0007,a\n0008,b", "id,label\n7,a\n8,b",
        "Image #,File name,Class\n8,train/0007.png,a\n7,train/0008.jpg,b", "image,label\n0007.png,a\n0008.jpg,b",
        "path,label\nTRAIN/0007.PNG,a\ntrain/0008.JPG,b", "filename, a, b\n0007.png, 1, 0\n0008.jpg, 0, 1",
        "train/0007.png,a\ntrain/0008.jpg,b", ",Bild,Holz\n0,0007.png,a\n1,0008.jpg,b",
        "path,label\nC:\\work\\train\\0007.png,a\nC:\\work\\train\\0008.jpg,b",
        "path,label\ntrain/0007.tif,a\ntrain/0008.tif,b"}) {
    save(text);
    EXPECT_THAT(listed(), ElementsAre("0007.png a", "0008.jpg b")) << text;
    EXPECT_EQ(dataset().samples[0].path, folder.file("train/0007.png")) << text;
  }
}

TEST_F(Manifest, DoesNotGuessBetweenFoldersOrTakeAnotherFileForAMissingOne) {
  folder.images({"day/5.png", "day/6.png", "night/5.png", "night/6.png", "night/7.png"});
  save("image,label\n5.png,a\n6.png,b");
  expectRefusal("are both in");
  save("image,label\nday/5.png,a\nday/6.png,b\nday/7.png,b");
  EXPECT_THAT(listed(), ElementsAre("5.png a", "6.png b"));
  EXPECT_THAT(reasons(), ElementsAre(HasSubstr("nearest name is " + folder.file("day/5.png").string())));
}

TEST_F(Manifest, TrainsOnBlankCellsOfTheSplit) {
  save("path,label,split\nin/1.png,a,\nin/é.png,a,test");
  EXPECT_THAT(listed(), ElementsAre("1.png a train", "é.png a test"));
}

TEST_F(Manifest, JoinsSpellingsOfANumberAndKnowsMissingValues) {
  save("path,label,group\nin/1.png,1.0,NA\nin/1.png,1,7.0\nin/1.png,NA,\nin/1.png,1.5,7\nin/1.png,None,nan");
  EXPECT_THAT(listed(), ElementsAre("1.png 1", "1.png 1 [7]", "1.png 1.5 [7]", "1.png None"));
  EXPECT_THAT(reasons(), ElementsAre(HasSubstr("Line 4 of the manifest gives no label")));
}

TEST_F(Manifest, GivesRegionsAsBoxesOrMasks) {
  for (const char* text :
       {"path,label,x,y,width,height\nin/1.png,a,2,3,10,8\nin/é.png,a,,,,",
        "filename,width,height,class,xmin,ymin,xmax,ymax\nin/1.png,24,17,a,2.0,3,12,11\nin/é.png,24,17,a"}) {
    save(text);
    EXPECT_EQ(dataset().samples.at(0).region.box, cv::Rect(2, 3, 10, 8)) << text;
    EXPECT_EQ(dataset().samples.at(1).region, SampleRegion{}) << text;
  }
  save("path,label,x,y,width,height\nin/1.png,a,0.5,0.5,0.2,0.3");
  expectRefusal("Give it in pixels");
  save("path,mask,label\nin/1.png,in/é.png,a\nin/1.png,in/absent.png,a");
  EXPECT_EQ(dataset().samples.at(0).region.mask, folder.file("in/é.png"));
  EXPECT_THAT(reasons(), ElementsAre(HasSubstr("Its mask in/absent.png does not exist")));
}

TEST_F(Manifest, KeepsTheRegionsOfOnePictureInOneGroup) {
  std::string text = "path,label,x,y,width,height\n";
  for (const std::string name : {"1.png", "2.png", "3.png", "4.png", "5.png"}) {
    folder.images({name});
    text.append(name).append(",a,0,0,9,9\n").append(name).append(",b,9,0,9,9\n");
  }
  save(text);
  EXPECT_THAT(listed(), ::testing::IsSupersetOf({"1.png a [1.png]", "1.png b [1.png]", "2.png a [2.png]"}));
}

TEST_F(Manifest, GivesGroupsAndASplit) {
  save("split,group,label,path\nTraining,s1,a,in/1.png\nTEST,s2,a,in/é.png");
  EXPECT_THAT(listed(), ElementsAre("1.png a [s1] train", "é.png a [s2] test"));
}

TEST_F(Manifest, ReportsRowsThatLackAFileOrALabel) {
  save("path,label\nin/1.png,a\nin/é.png,\nin/3.png,a\n,a");
  EXPECT_THAT(listed(), ElementsAre("1.png a"));
  EXPECT_THAT(reasons(), ElementsAre(HasSubstr("Line 3"), HasSubstr("line 4"), HasSubstr("Line 5")));
}

TEST_F(Manifest, JoinsEncodingsOfAnAccentAndWarnsOfLetterCase) {
  save("path,label\nin/1.png,béton\nin/1.png,be\u0301ton\nin/1.png,Béton");
  EXPECT_THAT(dataset().classes, ElementsAre("Béton", "béton"));
  EXPECT_THAT(dataset().warnings, ElementsAre(HasSubstr("letter case")));
}

TEST_F(Manifest, WarnsOfLabelsThatDifferOnlyInWidthOrStrayPunctuation) {
  save("path,label\nin/1.png,oak\nin/1.png,oak.\nin/1.png,ｏａｋ\nin/1.png,A+\nin/1.png,A-");
  EXPECT_THAT(dataset().warnings, ElementsAre(HasSubstr("'oak.'"), HasSubstr("'ｏａｋ'")));
}

TEST_F(Manifest, ThatIsAmbiguousIsRefusedWithTheLine) {
  for (const auto& [text, cause] : {std::pair("words", "no header row"),
                                    {"file,wood,age\nin/1.png,oak,3", "columns are 'file', 'wood', 'age'"},
                                    {"path,label,label\nin/1.png,a,b", "line 1: two columns"},
                                    {"path,label\r\n\r\nin/1.png,a, b", "line 3: there are more cells"},
                                    {"path,label\nin/1.png,\"a\nin/1.png,b", "line 2: a cell runs over"},
                                    {"path,label\nin/1.png,b\xe9ton", "line 2: this is not UTF-8"},
                                    {"path,label,split\nin/1.png,a,3", "line 2: the split is '3'"},
                                    {"PK\3\4", "workbook"},
                                    {"", "empty"}}) {
    save(text);
    expectRefusal(cause);
  }
}

class LabelMap : public ListingTest {
 protected:
  LabelMap() { folder.images({"candle/1.png", "fire/2.png", "plant/3.png", "sea/4.png"}); }
  void save(const std::string& text) { source.labelMap = folder.write("map.csv", text); }
};

TEST_F(LabelMap, MergesAndDropsClassesHoweverItIsSaved) {
  for (const char* text : {"candle,fire\nplant,", "\ufeffNine classes\r\n\r\nclass;new\r\ncandle;fire\r\nplant;\r\n",
                           "to\tfrom\nfire\tcandle\n\tplant", ",candle,fire\n,plant,"}) {
    save(text);
    EXPECT_THAT(listed(), ElementsAre("1.png fire", "2.png fire", "4.png sea")) << text;
    EXPECT_THAT(dataset().warnings, ElementsAre(HasSubstr("leaves out 'plant'"))) << text;
  }
}

TEST_F(LabelMap, AppliesEachRowOnce) {
  save("fire,sea\nsea,fire");
  EXPECT_THAT(listed(), ElementsAre("1.png candle", "2.png sea", "3.png plant", "4.png fire"));
}

TEST_F(LabelMap, WarnsOfAMistypedClassEvenInItsFirstRow) {
  for (const char* text : {"candel,fire\nsea,water", "from,to\ncandel,\nsea,water", "candel,\nsea,water"}) {
    save(text);
    EXPECT_THAT(dataset().warnings, ElementsAre(HasSubstr("'candel'"))) << text;
  }
}

TEST_F(LabelMap, ThatIsAmbiguousIsRefused) {
  for (const auto& [text, cause] : {std::pair("sea,a\nsea,b", "line 2"),
                                    {"sea", "no new name"},
                                    {"x,y", "none of the classes"},
                                    {"candle,\nfire,\nplant,\nsea,", "every class"}}) {
    save(text);
    expectRefusal(cause);
  }
}

class Outex : public ListingTest {
 protected:
  Outex() {
    folder.images({"images/0.bmp", "images/1.ras", "images/2.ras"});
    folder.write("000/classes.txt", "2\r\ncanvas001\t0\t1\r\ntile005  1 1\r\n");
    folder.write("000/train.txt", "2\n0.ras 0\n1.bmp 1\n");
    folder.write("000/test.txt", "2\n2.ras 1\n3.ras 0\n\n");
    source.path = folder.path() / "000/";
  }
};

TEST_F(Outex, FindsImagesUnderEitherExtension) {
  EXPECT_THAT(listed(), ElementsAre("0.bmp canvas001 train", "1.ras tile005 train", "2.ras tile005 test"));
  EXPECT_THAT(reasons(), ElementsAre(HasSubstr("does not exist")));
}

TEST_F(Outex, SuiteOpensIfItHasOneProblem) {
  const std::vector<std::string> problem = listed();
  source.path = folder.path();
  EXPECT_EQ(listed(), problem);
  std::filesystem::copy(folder.file("000"), folder.file("001"));
  expectRefusal("Outex suite with 2 problems");
}

TEST_F(Outex, ListThatIsCutOffOrWrongIsRefused) {
  for (const auto& [text, cause] :
       {std::pair("3\n2.ras 1", "announces 3"), {"1\n2.ras 7", "line 2: class 7"}, {"1\n2.ras", "line 2"}}) {
    folder.write("000/test.txt", text);
    expectRefusal(cause);
  }
}

}  // namespace
}  // namespace lbpw::testing
