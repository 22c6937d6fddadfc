#include <gmock/gmock.h>

#include <QRegularExpression>
#include <set>

#include "tests/ui/figures/examples.hpp"
#include "ui/figures/draw/chart_shape.hpp"
#include "ui/figures/draw/colours.hpp"
#include "ui/figures/export/export.hpp"
#include "ui/figures/export/report.hpp"
#include "ui/figures/plots/information_figures.hpp"
#include "ui/figures/plots/result_figures.hpp"

namespace lbpw::figures {
namespace {

using namespace lbpw::testing;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

struct DrawnText {
  std::string text;
  double y = 0;
  int size = 0;
};

std::vector<DrawnText> textsDrawn(const Figure& figure, const ExportOptions& options) {
  static const QRegularExpression kText(R"re(<text [^>]* y="([^"]*)"[^>]* font-size="(\d+)"[^>]*>([^<]*)<)re");
  std::vector<DrawnText> texts;
  for (const auto& match : kText.globalMatch(QString::fromStdString(renderBytes(figure, Format::Svg, options))))
    texts.push_back({match.captured(3).toStdString(), match.captured(1).toDouble(), match.captured(2).toInt()});
  return texts;
}

std::vector<std::string> wordsDrawn(const Figure& figure, const FigureStyling& styling) {
  std::vector<std::string> words;
  for (const DrawnText& drawn : textsDrawn(figure, {.styling = styling})) words.push_back(drawn.text);
  return words;
}

Inventory inventoryOf(const Figure& figure, const ExportOptions& options) {
  Inventory inventory;
  renderImage(figure, options, &inventory);
  return inventory;
}

Figure accuracyWithPapers() {
  return accuracyFigure(exampleResult(plainNames(3)), {{"", "Old", 0.5}, {"", "Older", 0.4}});
}

TEST(OnPaper, NoTextButASubscriptIsSmallerThanTheChosenSize) {
  for (const Figure& figure : everyFigure()) {
    for (const DrawnText& drawn : textsDrawn(figure, {.widthMm = kOneColumnMm})) {
      const bool lowered = drawn.text == "i" || drawn.text == "j" || drawn.text == "m";
      EXPECT_GE(drawn.size, lowered ? 9 : 12) << figure.id() << ": " << drawn.text;
    }
  }
}

TEST(OnPaper, ASubscriptIsSmallerAndLower) {
  const std::vector<DrawnText> texts = textsDrawn(interactionFigure(exampleLab().table(0)), {});
  const auto base = std::ranges::find(texts, "I(x", &DrawnText::text);
  ASSERT_NE(base, texts.end());
  EXPECT_EQ(base[1].text, "i");
  EXPECT_LT(base[1].size, base->size);
  EXPECT_GT(base[1].y, base->y);
}

TEST(OnPaper, TwoMatricesOf21ClassesKeepEveryNumberAndNameAtOneColumn) {
  std::vector<std::string> names = plainNames(21);
  names[4] = "mediumresidential";
  ExperimentResult result = exampleResult(names);
  result.methods[0].confusion[3][3] = 987;
  result.methods[1].confusion[20][0] = 654;
  const Figure figure = confusionFigure(result, {0, 1});
  EXPECT_EQ(inventoryOf(figure, {.widthMm = kOneColumnMm, .dpi = 20}).cramped, 0);
  EXPECT_THAT(renderBytes(figure, Format::Svg, {.widthMm = kOneColumnMm}),
              AllOf(HasSubstr(">987<"), HasSubstr(">654<"), HasSubstr(">mediumresidential<")));
  EXPECT_LT(pageSizeMm(figure, {.widthMm = kOneColumnMm}).height(), 235) << "the height of a journal's page";
  EXPECT_GT(inventoryOf(figure, {.widthMm = kOneColumnMm, .heightMm = 60, .dpi = 20}).cramped, 0);
}

TEST(Styling, HidesReordersAndRenamesRowsInThePictureAndItsNumbers) {
  const FigureStyling styling{.names = {{"MCMI", "Ours_{8}"}},
                              .shapes = {{"accuracy", {.hidden = {"Old (published)"}, .order = {"MmCMI"}}}}};
  const Figure figure = accuracyWithPapers().named("run-3-accuracy", "Accuracy");
  const std::vector<std::string> words = wordsDrawn(figure, styling);
  EXPECT_THAT(words, AllOf(Contains("Older (published)"), Contains("Ours"), Not(Contains("Old (published)")),
                           Not(Contains("MCMI"))));
  EXPECT_LT(std::ranges::find(words, "MmCMI"), std::ranges::find(words, "Ours"));
  const std::string numbers = renderBytes(figure, Format::Csv, {.styling = styling});
  EXPECT_THAT(numbers, AllOf(HasSubstr("high\nMmCMI,"), HasSubstr("\nOurs_{8},"), Not(HasSubstr("Old "))));
  EXPECT_THAT(renderBytes(figure, Format::Latex, {.styling = styling}), HasSubstr("\nOurs\\textsubscript{8} & "));
  EXPECT_THAT(toHtml(figure.styled(styling).table()), HasSubstr("Ours<sub>8</sub>"));
}

TEST(Styling, HidingThePublishedSeriesTakesItsRowsAway) {
  EXPECT_THAT(wordsDrawn(accuracyWithPapers(), {.shapes = {{"accuracy", {.hidden = {"Published"}}}}}),
              AllOf(Contains("MCMI"), Not(Contains(HasSubstr("ublished")))));
}

TEST(Styling, AClassNamedByANumberIsRenamedButTheCountsAreNot) {
  ExperimentResult result = exampleResult({"7", "8"});
  result.methods[0].confusion = {{7, 8}, {0, 30}};
  const FigureStyling styling{.names = {{"7", "8"}, {"8", "bark"}}};
  EXPECT_THAT(wordsDrawn(confusionFigure(result, {0}), styling), AllOf(Contains("7"), Contains("bark").Times(2)));
  EXPECT_THAT(wordsDrawn(commonMistakesFigure(result, 0), styling), Contains("8 → bark"));
}

TEST(Styling, SetsTheFontAndTheAxesAndCountsWhatFallsOutside) {
  const Figure figure = chartFigure("line", "Line", {.series = {{.data = {{1, 1}, {2, 5}, {3, 50}}}}}, {});
  const ExportOptions options{.dpi = 20, .styling = {.font = "Times", .shapes = {{"line", {.values = {0, 10}}}}}};
  EXPECT_THAT(renderBytes(figure, Format::Svg, options),
              AllOf(HasSubstr("font-family=\"Times\""), HasSubstr(">10<"), Not(HasSubstr(">50<"))));
  EXPECT_EQ(inventoryOf(figure, options).beyondAxes, 1);
}

TEST(Styling, EveryFigureCanBeDrawnWithAllHiddenAndItsAxesReversed) {
  for (const Figure& figure : everyFigure()) {
    const Inventory inventory = inventoryOf(figure, {.dpi = 10});
    if (inventory.series.isEmpty()) continue;
    FigureShape shape{.keys = {5, 5}, .values = {1e300, -1e300}};
    for (const QString& name : inventory.series + inventory.rows) shape.hidden.insert(name.toStdString());
    EXPECT_THAT(renderBytes(figure, Format::Svg, {.styling = {.shapes = {{figure.kind(), shape}}}}),
                Not(::testing::ContainsRegex("[\" ,(-](nan|inf)[\" ,)]")))
        << figure.id();
  }
}

TEST(Chart, ALineIsCutWhereItLeavesTheAxesAndResumesWhereItReturns) {
  const std::vector<QPointF> line = clippedLine({{0, 0}, {2, 20}, {4, 0}}, {0, 4}, {0, 10});
  ASSERT_EQ(line.size(), 5);
  EXPECT_EQ(line[1], QPointF(1, 10));
  EXPECT_TRUE(std::isnan(line[2].y()));
  EXPECT_EQ(line[3], QPointF(3, 10));
}

TEST(Chart, TiedTrialsAreEachDrawnInAPlaceOfTheirOwn) {
  EXPECT_THAT(stackLevels({10, 10, 50, 11, 20}, 3), ElementsAre(0, 1, 0, 2, 0));
  ExperimentResult result = exampleResult(plainNames(2));
  result.methods.resize(1);
  result.methods[0].trialValues.assign(5, result.methods[0].accuracy);
  static const QRegularExpression kDot(R"(<circle (cx="[^"]*" cy="[^"]*") r="1.6")");
  std::set<QString> places;
  for (const auto& dot : kDot.globalMatch(QString::fromStdString(renderBytes(accuracyFigure(result), Format::Svg))))
    places.insert(dot.captured(1));
  EXPECT_EQ(places.size(), 5);
}

TEST(Chart, PublishedRowsGiveWayBeforeAMethodLosesItsName) {
  const Figure figure = accuracyFigure(exampleResult(plainNames(2)), std::vector<PublishedFigure>(9, {"", "Old", 0.5}));
  EXPECT_THAT(renderBytes(figure, Format::Svg, {.heightMm = 32}),
              AllOf(HasSubstr(">MCMI<"), HasSubstr(">MmCMI<"), HasSubstr("no room for")));
}

TEST(Colours, AMethodKeepsItsColourWhereverItStandsInARun) {
  ExperimentResult result = exampleResult(plainNames(3));
  result.methods.erase(result.methods.begin());
  const auto inkOf = [](const char* method) {
    return Colours::of(Theme::Light).series(methodStyle(method)).name().toStdString();
  };
  for (const Figure& figure :
       {accuracyFigure(result), rankFigure(result), perClassFigure(result), commonMistakesFigure(result, 0)})
    EXPECT_THAT(renderBytes(figure, Format::Svg), AllOf(HasSubstr(inkOf("MmCMI")), Not(HasSubstr(inkOf("MCMI")))))
        << figure.id();
}

TEST(Report, StatesTheVersionAndTheSettingsThatWereLeftAtTheirDefaults) {
  ExperimentResult result = exampleResult(plainNames(2));
  result.experiment.methods = {{"mcmi"}};
  result.experiment.shared = {{"bits", "5"}};
  std::string page;
  for (const ReportPiece& piece : reportPieces(sectionsOf({{result}}), {})) page += piece.html;
  const std::string words =
      QString::fromStdString(page).replace(QRegularExpression("(<[^>]*>|\\s)+"), " ").toStdString();
  EXPECT_THAT(
      words, AllOf(::testing::ContainsRegex("LBP Workbench [0-9]+\\.[0-9]+"), HasSubstr("MCMI bits: 5; coding: binary"),
                   HasSubstr("Classifier cost: 32; gamma: automatic"), HasSubstr("seed: 1")));
}

}  // namespace
}  // namespace lbpw::figures
