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
  for (const auto& [text, cause] : {std::pair("in/1.png,a", "no header row"),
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
  save("candel,fire\nsea,water");
  EXPECT_THAT(dataset().warnings, ElementsAre(HasSubstr("'candel'")));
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

TEST_F(Outex, SuiteNamesItsProblems) {
  source.path = folder.path();
  expectRefusal("Outex suite with 1 problem: '000'");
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
