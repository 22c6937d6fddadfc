#include <QComboBox>
#include <QRegularExpression>
#include <opencv2/imgproc.hpp>

#include "core/base/number_text.hpp"
#include "core/codecs/image_writer.hpp"
#include "tests/ui/window_fixture.hpp"
#include "ui/figures/export/export.hpp"
#include "ui/figures/plots/information_figures.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui::testing {
namespace {

PartTest gridCell(const Neighbour& offset) {
  return [=](const figures::Part& part) { return part.offset == offset; };
}

std::vector<Structure> structuresOnShow(StructureExplorer& explorer) {
  std::vector<Structure> structures;
  std::ranges::transform(explorer.structures(), std::back_inserter(structures),
                         [](const ExploredStructure& one) { return one.panel.structure; });
  return structures;
}

/// Every text that the figure draws at one column.
std::string printedText(const figures::Figure& figure) {
  const QString svg = qt(figures::renderBytes(figure, figures::Format::Svg, {.widthMm = figures::kOneColumnMm}));
  return QString(svg).replace(QRegularExpression("<[^>]*>"), " ").simplified().toStdString();
}

}  // namespace

/// A window with images or clips that are large enough for the wide pool.
class WideWindow : public OpenWindow {
 protected:
  void SetUp() override {
    writeSyntheticDataset({kClasses, 6, {32, 32, clips() ? 4 : 1}}, scratch.path() / "wide");
    open(scratch.path() / "wide");
    type("bits", "4");
  }
};

INSTANTIATE_TEST_SUITE_P(Kinds, WideWindow, ::testing::Values(MediaKind::Image, MediaKind::Clip));

TEST_P(OpenWindow, SelectorsAreShownSideBySideAsTheCoreSelectsThem) {
  go("Structures");
  click("removeMethod", 1);
  for (const char* method : {"CIFE", "Joint"}) pickFromMenu("addMethod", method);
  type("bits", "4");
  settle();
  const StructureLab lab(*bench.workspace.corpus(), {.neighbourhood = Neighbourhood::parse(clips() ? "3x3x3" : "5x5")},
                         1);
  const auto selected = [&](Selector selector) { return structureOf(lab.select(selector, 4, 0)); };
  EXPECT_THAT(structuresOnShow(bench.explorer),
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

  settle();
  clickPart(panel("allPatches", 1), [](const figures::Part& part) { return part.index == 30; });
  EXPECT_EQ(bench.explorer.patch(), 30);
}

TEST_P(OpenWindow, PickFrequenciesFollowARun) {
  go("Structures", "Trials");
  clickButtonLabelled("Compare");
  settle();
  go("Structures", "Trials");
  EXPECT_THAT(numbersOf("trials", 1), HasSubstr("MmCMI"));
  choose("trialMethod", "MmCMI");
  settle();
  EXPECT_EQ(panel("trials").figure().id(), "trials-mmcmi");
}

TEST_P(OpenWindow, AnEditedStructureIsMeasuredUndoneAndEvaluated) {
  removeBaseline();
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
  const Structure full = structuresOnShow(bench.explorer).front();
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
  go("Structures", "Information");
  clickButtonLabelled("Run the study");
  settle();
  type("studyCount", "12");
  click("study");
  settle();
  EXPECT_THAT(bench.workspace.study().found.value_or(InformationStudy{}).trials, SizeIs(12));
  hoverPart(panel("studyScatter"), [](const figures::Part& part) { return part.index == 4; });
  EXPECT_THAT(numbersOf("studyStructure"), HasSubstr("Structure 5"));
  hoverPart(panel("studyScatter"), [](const figures::Part& part) { return part.tip.startsWith("Learned by MmCMI"); });
  EXPECT_THAT(numbersOf("studyStructure"), HasSubstr("MmCMI"));
}

TEST_P(OpenWindow, TheInformationViewsFollowTheListOfMethods) {
  type("bits", "3");
  go("Structures", "Bits");
  pickFromMenu("addMethod", "MJMI");
  settle();
  EXPECT_THAT(numbersOf("informationCurves"), HasSubstr("MJMI"));
  EXPECT_NE(numbersOf("pairs", 0), numbersOf("pairs", 1));
  const ExploredStructure third = bench.explorer.structures().at(2);
  const StructureLab& lab = *bench.explorer.lab();
  const StructureWorth worth = worthOfBits(lab, third.panel.structure, 0, settings().classifier);
  EXPECT_EQ(numbersOf("bitWorth", 2), figures::toCsv(figures::bitWorthFigure(worth, "MJMI", lab, 0).table()));
  go("Structures", "Information");
  EXPECT_THAT(numbersOf("randomRanks", 2), HasSubstr("MJMI"));
}

TEST_F(Window, AMethodWithValuesOfItsOwnIsShownWithThem) {
  open(writeDataset());
  bench.workspace.settings.change([](Experiment& experiment) {
    experiment.methods = {MethodSpec::parse("mcmi:bits=3:neighbourhood=7x7"), {"lbp"}, {"mmcmi"}};
  });
  go("Structures");
  const StructureLab lab(*bench.workspace.corpus(), {Neighbourhood::parse("7x7")}, 1);
  EXPECT_THAT(structuresOnShow(bench.explorer), ElementsAre(structureOf(lab.select(Selector::Mcmi, 3, 0)), SizeIs(8)));
}

TEST_F(Window, RbmLbpIsExplainedOnceItIsAmongTheMethods) {
  open(writeDataset());
  go("Structures", "Codes");
  EXPECT_THAT(all("rbmPage"), IsEmpty());
  pickFromMenu("addMethod", "RBM-LBP");
  EXPECT_THAT(words(), HasSubstr("RBM-LBP samples ellipses"));
}

TEST_P(WideWindow, SampleMiIsOneClickAwayInItsOwnPoolAndEveryViewShowsIt) {
  go("Structures");
  click("addSampleMi");
  settle();
  const StructureLab lab(*bench.workspace.corpus(), {Neighbourhood::parse("wide")}, 1);
  const Selection selection = lab.select(Selector::SampleMi, 4, 0);
  const std::vector<ExploredStructure> shown = bench.explorer.structures();
  ASSERT_THAT(shown, SizeIs(3));
  EXPECT_FALSE(shown[0].panel.space.value_or(lab.space()).neighbourhood.wide);
  EXPECT_EQ(shown[2].panel.structure, structureOf(selection));
  EXPECT_THAT(printedText(panel("structures").figure()), HasSubstr("Sample score"));

  QTest::keyClick(&find("step"), Qt::Key_Home);
  QTest::keyClick(&find("step"), Qt::Key_Right);
  hoverPart(panel("structures"), [&](const figures::Part& part) {
    return part.panel == 2 && part.offset == selection[1].neighbour && part.tip.contains("Pick 2: adds");
  });
  go("Structures", "Codes");
  choose("codeStructure", "Sample-MI");
  settle();
  EXPECT_THAT(numbersOf("classCodes"), HasSubstr("all other classes"));
  go("Structures", "Bits");
  EXPECT_THAT(numbersOf("informationCurves"), HasSubstr("Sample-MI,4,"));
}

TEST_P(WideWindow, AWideStructureIsEditedAndEvaluatedBesideTheSquarePool) {
  go("Structures", "Edit");
  pickFromMenu("newStructure", "The empty wide pool");
  settle();
  const PatternSpace space = bench.workspace.edited().at(0).set.space;
  const Structure candidates = space.neighbourhood.candidates();
  const Structure drawn{candidates.back(), candidates[candidates.size() / 2]};
  for (const Neighbour& test : drawn) clickPart(panel("editor"), gridCell(test));
  click("evaluate");
  settle();
  const StructureSet tested = lastResult().methods.at(0).trials.at(0).learned.grid.value_or(StructureSet{});
  EXPECT_THAT(tested.structures, ElementsAre(drawn));
  EXPECT_EQ(tested.space.testsOf(drawn).front().threshold, space.testsOf(drawn).front().threshold);
  EXPECT_FALSE(lastResult().methods.at(1).trials.at(0).learned.grid.value_or(tested).space.neighbourhood.wide);
  go("Structures", "Trials");
  EXPECT_THAT(numbersOf("trials", 1), ::testing::AllOf(HasSubstr("MmCMI"), HasSubstr(drawn.front().kindName())));
}

TEST_P(WideWindow, TheWidePoolInTheSettingsReachesEveryView) {
  choose("neighbourhood", "wide");
  type("layout", "1x2");
  settle();
  visitEveryView([&](const QString& place) { EXPECT_FALSE(window.grab().isNull()) << place.toStdString(); });
  go("Structures", "Selection");
  EXPECT_THAT(numbersOf("allPatches"), HasSubstr("scale,kind,channel"));
}

TEST_F(Window, SampleMiSaysWhyItCannotRunAndLeavesTheOthers) {
  open(writeDataset(MediaKind::Clip));
  go("Structures");
  click("addSampleMi");
  settle();
  const std::vector<ExploredStructure> shown = bench.explorer.structures();
  EXPECT_TRUE(shown.at(1).known());
  EXPECT_THAT(shown.at(2).panel.note, HasSubstr("23"));
}

TEST_F(Window, TheEditorShowsWhatEachCellWouldAddAndWorksFromTheKeyboard) {
  open(writeDataset());
  go("Structures", "Edit");
  pickFromMenu("newStructure", "An empty grid");
  settle();
  const auto keys = [&](std::initializer_list<Qt::Key> pressed) {
    for (const Qt::Key key : pressed) QTest::keyClick(panel("editor").view(), key);
    settle();
  };
  const auto edited = [&] { return bench.workspace.edited().at(0).set.structures.at(0); };
  keys({Qt::Key_Left, Qt::Key_Down, Qt::Key_Down, Qt::Key_Right, Qt::Key_Space, Qt::Key_Right, Qt::Key_Return});
  ASSERT_EQ(edited(), (Structure{{-1, 0}, {1, 0}})) << "the cursor stops at the edge and skips the centre";

  const std::vector<CandidateScore> gains = bench.explorer.lab()->gains(edited(), 0, Criterion::Pixel);
  EXPECT_THAT(panel("editor").figure().table().rows, SizeIs(24));
  keys({Qt::Key_B});
  const CandidateScore best = gains[bestScore(gains)];
  EXPECT_THAT(panel("editor").view()->accessibleDescription().toStdString(),
              HasSubstr("Would add " + significantText(best.score)));
  keys({Qt::Key_Space});
  EXPECT_EQ(edited().back(), best.neighbour);
  keys({Qt::Key_Delete, Qt::Key_Delete});
  EXPECT_THAT(edited(), SizeIs(2));
}

TEST_F(Window, AnEditedStructureTakesANameAndANote) {
  open(writeDataset());
  go("Structures", "Edit");
  for (const char* note : {"first try", "second try"}) {
    pickFromMenu("newStructure", "The square 3×3");
    settle();
    type("structureName", "ring: a=1");
    type("structureNote", note);
  }
  const std::vector<EditedStructure>& edited = bench.workspace.edited();
  EXPECT_EQ(edited.at(0).name, "ring: a=1");
  EXPECT_EQ(edited.at(1).name, "ring: a=1 2");
  EXPECT_EQ(edited.at(1).note, "second try");
  click("undo");
  EXPECT_THAT(edited.at(1).note, IsEmpty());
  click("evaluate");
  settle();
  EXPECT_NO_THROW(MethodSpec::parse(lastResult().methods.at(0).name));
}

TEST_F(Window, TheStudyMeasuresThePatchOfTheOtherViewsAndSaysWhenItNoLongerDoes) {
  open(writeDataset());
  go("Structures");
  click("divide");
  settle();
  const std::string pixels = "Measured on level 0, at ¼ size";
  EXPECT_THAT(printedText(panel("structures").figure()), HasSubstr(pixels));
  go("Structures", "Information");
  clickButtonLabelled("Run the study");
  settle();
  EXPECT_THAT(printedText(panel("studyScatter").figure()), HasSubstr(pixels));
  choose("patch", "level 2, row 1, column 1");
  settle();
  EXPECT_THAT(all("studyScatter"), IsEmpty());
  EXPECT_THAT(words(), HasSubstr("level 2, row 1, column 1, at full size"));
  click("study");
  settle();
  EXPECT_THAT(printedText(panel("studyScatter").figure()), HasSubstr("level 2, row 1, column 1"));
}

TEST_F(Window, InformationIsSetAgainstAccuracyOnRequest) {
  open(writeDataset());
  go("Structures", "Information");
  type("accuracyCount", "8");
  type("accuracyBits", "3");
  click("accuracy");
  settle();
  EXPECT_THAT(panel("accuracyStudy").figure().table().rows, SizeIs(8 + 3 + 1));
  EXPECT_THAT(panel("accuracyStudy").figure().table().columns, ::testing::Contains("Sample score"));
  hoverPart(panel("accuracyStudy"), [](const figures::Part& part) { return part.index == 4; });
  EXPECT_THAT(numbersOf("accuracyStructure"), HasSubstr("Random structure 5"));
}

TEST_F(Window, APairOfClassesShowsTheCodesOfEachAgainstTheOther) {
  open(writeDataset());
  go("Structures", "Codes");
  const std::vector<std::string>& classes = bench.workspace.corpus()->dataset().classes;
  choose("codeAgainst", qt(classes[2]));
  settle();
  EXPECT_THAT(numbersOf("classCodes", 0), HasSubstr(classes[0] + ',' + classes[2]));
  EXPECT_THAT(numbersOf("classCodes", 1), HasSubstr(classes[2] + ',' + classes[0]));
  choose("codeClass", qt(classes[2]));
  settle();
  EXPECT_THAT(numbersOf("classCodes"), HasSubstr(classes[2] + ",all other classes"));
}

TEST_F(Window, NothingThatIsCalledBitsExceedsTheEntropyOfTheClasses) {
  const std::array<cv::Size, 6> blurs{{{1, 1}, {3, 1}, {1, 3}, {3, 3}, {9, 1}, {1, 9}}};
  for (int sample = 0; sample < 48; ++sample) {
    cv::Mat noise(64, 64, CV_8U);
    cv::RNG(sample + 1).fill(noise, cv::RNG::UNIFORM, 0, 256);
    cv::blur(noise, noise, blurs.at(sample % 6));
    writeImage(scratch.file("six/" + std::to_string(sample % 6) + '/' + std::to_string(sample) + ".png"), noise);
  }
  open(scratch.path() / "six");
  type("bits", "4");
  go("Structures");
  click("addSampleMi");
  settle();
  const ExploredStructure chosen = bench.explorer.structures().at(2);
  const double score = bench.explorer.lab(bench.explorer.wideSpace())->sampleInformation(chosen.panel.structure, 0);
  ASSERT_GT(score, std::log2(6));
  std::string seen = printedText(panel("structures").figure());
  EXPECT_THAT(seen, HasSubstr("Sample score " + fixedText(score, 2)));
  EXPECT_THAT(numbersOf("structures"), Not(HasSubstr("bits")));
  go("Structures", "Edit");
  pickFromMenu("newStructure", "Sample-MI");
  settle();
  EXPECT_EQ(text("information"), "Score " + fixedText(score, 2));
  EXPECT_THAT(numbersOf("editor"), ::testing::StartsWith("Structure,Pick,Would add,"));
  seen += words();
  for (const QRegularExpressionMatch& number : QRegularExpression("([0-9.]+) bits").globalMatch(qt(seen)))
    EXPECT_LE(number.captured(1).toDouble(), std::log2(6));
}

}  // namespace lbpw::ui::testing
