#include <QComboBox>

#include "tests/ui/window_fixture.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui::testing {
namespace {

PartTest gridCell(const Neighbour& offset) {
  return [=](const figures::Part& part) { return part.offset == offset; };
}

}  // namespace

TEST_P(OpenWindow, SelectorsAreShownSideBySideAsTheCoreSelectsThem) {
  go("Structures");
  click("mmcmi");
  click("cife");
  click("joint");
  type("bits", "4");
  settle();
  const StructureLab lab(*bench.workspace.corpus(), {.neighbourhood = Neighbourhood::parse(clips() ? "3x3x3" : "5x5")},
                         1);
  const auto selected = [&](Selector selector) { return structureOf(lab.select(selector, 4, 0)); };
  EXPECT_THAT(structuresIn(bench.explorer.panels()),
              ElementsAre(selected(Selector::Mcmi), selected(Selector::Cife), selected(Selector::Joint)));
  EXPECT_THAT(numbersOf("structures"), HasSubstr("CIFE"));
  EXPECT_THAT(numbersOf("structures"), Not(HasSubstr("MmCMI")));
}

TEST_P(OpenWindow, TheSliderStepsThroughTheSelection) {
  go("Structures");
  const QImage finished = looks("structures");
  QTest::keyClick(&find("step"), Qt::Key_Home);
  QTest::keyClick(&find("step"), Qt::Key_Right);
  EXPECT_THAT(text("stepName"), HasSubstr("Round 2 of"));
  EXPECT_NE(looks("structures"), finished);
  QTest::keyClick(&find("step"), Qt::Key_End);
  EXPECT_EQ(text("stepName"), "Finished");
}

TEST_F(Window, APatchIsPickedOnThePyramidOrInTheOverviewOfAll) {
  open(writeDataset());
  go("Structures");
  click("divide");
  settle();
  const std::string first = numbersOf("structures");
  clickPart(panel("patchPicker"), [](const figures::Part& part) { return part.index == 12; });
  EXPECT_EQ(find<QComboBox>("patch").currentIndex(), 12);
  EXPECT_NE(numbersOf("structures"), first);

  go("Structures", "All patches");
  clickPart(panel("figure", 1), [](const figures::Part& part) { return part.index == 30; });
  EXPECT_EQ(bench.explorer.patch(), 30);
}

TEST_P(OpenWindow, PickFrequenciesFollowARun) {
  go("Structures", "Across trials");
  clickButtonLabelled("Compare");
  settle();
  go("Structures", "Across trials");
  EXPECT_THAT(numbersOf("stability"), HasSubstr("MmCMI"));
}

TEST_P(OpenWindow, AnEditedStructureIsMeasuredUndoneAndEvaluated) {
  go("Structures", "Edit");
  pickFromMenu("newStructure", "An empty grid");
  settle();
  const Structure drawn{{1, 0}, {-1, 1, clips() ? 1 : 0}};
  for (const Neighbour& offset : drawn) clickPart(panel("editor"), gridCell(offset));
  settle();
  const auto edited = [&] { return bench.workspace.edited().at(0).set.structures.at(0); };
  EXPECT_EQ(edited(), drawn);
  EXPECT_EQ(text("information"), bitsText(bench.explorer.lab()->measure(drawn, 0).bits).toStdString());

  clickPart(panel("editor"), gridCell(drawn[0]));
  EXPECT_THAT(edited(), ElementsAre(drawn[1]));
  press("Ctrl+Z");
  click("undo");
  EXPECT_THAT(edited(), ElementsAre(drawn[0]));
  press("Ctrl+Shift+Z");
  EXPECT_EQ(edited(), drawn);

  click("evaluate");
  settle();
  ASSERT_THAT(lastResult().methods, SizeIs(3));
  EXPECT_THAT(lastResult().methods[0].title, HasSubstr("Edited 1"));
  EXPECT_THAT(lastResult().methods[0].trials[0].learned.grid.value_or(StructureSet{}).structures, ElementsAre(drawn));
}

TEST_F(Window, AFullCodeRefusesAnotherNeighbour) {
  open(writeDataset());
  choose("coding", "ternary");
  type("bits", "16");
  go("Structures", "Edit");
  const Structure full = bench.explorer.panels().front().structure;
  clickPart(panel("editor"), [&](const figures::Part& part) { return std::ranges::count(full, part.offset) == 0; });
  EXPECT_THAT(text("refusal"), HasSubstr("at most 16"));
  EXPECT_EQ(bench.workspace.edited().at(0).set.structures.at(0), full);
}

TEST_F(Window, ChoosingAnEditedStructureBringsBackItsNeighbourhood) {
  open(writeDataset());
  go("Structures", "Edit");
  pickFromMenu("newStructure", "The square 3×3");
  choose("neighbourhood", "7x7");
  settle();
  choose("edited", "Edited 1");
  EXPECT_EQ(bench.explorer.grid().space, bench.workspace.edited().at(0).set.space);
}

TEST_P(OpenWindow, ChoosingABinLightsItsPixelsUntilItIsChosenAgain) {
  go("Structures", "Codes");
  const QImage plain = looks("codeImage");
  const auto allDarker = [](const figures::Part& part) { return part.index == 0; };
  clickPart(panel("codeHistogram"), allDarker);
  EXPECT_NE(looks("codeImage"), plain);
  clickPart(panel("codeHistogram"), allDarker);
  EXPECT_EQ(looks("codeImage"), plain);

  const std::string first = numbersOf("codeHistogram");
  click("nextSample");
  settle();
  EXPECT_NE(numbersOf("codeHistogram"), first);
}

TEST_P(OpenWindow, HoveringAStudyPointShowsItsStructure) {
  go("Information");
  clickButtonLabelled("Run the study");
  settle();
  type("studyCount", "12");
  click("study");
  settle();
  EXPECT_THAT(bench.workspace.study().value_or(InformationStudy{}).trials, SizeIs(12));
  hoverPart(panel("studyScatter"), [](const figures::Part& part) { return part.index == 4; });
  EXPECT_THAT(numbersOf("studyStructure"), HasSubstr("Structure 5"));
}

TEST_P(OpenWindow, TheInformationViewsFollowTheSelectors) {
  go("Information", "By number");
  click("mjmi");
  settle();
  EXPECT_THAT(numbersOf("figure"), HasSubstr("MJMI"));
  go("Information", "Against random");
  EXPECT_THAT(all("figure"), SizeIs(3));
  go("Information", "Pairs");
  EXPECT_NE(numbersOf("figure", 0), numbersOf("figure", 1));
}

}  // namespace lbpw::ui::testing
