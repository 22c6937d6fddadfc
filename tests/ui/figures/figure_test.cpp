#include <gmock/gmock.h>

#include <QApplication>
#include <QTest>
#include <QToolTip>

#include "tests/ui/figures/examples.hpp"
#include "ui/figures/draw/colours.hpp"
#include "ui/figures/draw/figure_widget.hpp"
#include "ui/figures/export/export.hpp"
#include "ui/figures/plots/information_figures.hpp"
#include "ui/figures/plots/result_figures.hpp"
#include "ui/figures/plots/sample_figures.hpp"
#include "ui/figures/plots/structure_figures.hpp"

namespace lbpw::figures {
namespace {

using namespace lbpw::testing;
using ::testing::HasSubstr;
using ::testing::Not;

class OnScreen : public ::testing::Test {
 protected:
  OnScreen() {
    widget.setPalette(QPalette(Qt::white, Qt::white));
    widget.resize(520, 400);
    widget.show();
    QObject::connect(&widget, &FigureWidget::partClicked, [this](const Part& part) { clicks.push_back(part); });
  }

  QPoint placeOf(const std::function<bool(const Part&)>& wanted) {
    const std::optional<QPoint> place = widget.findPart(wanted);
    EXPECT_TRUE(place.has_value());
    return place.value_or(QPoint());
  }
  Part click(QPoint place) {
    clicks.clear();
    QTest::mouseClick(&widget, Qt::LeftButton, {}, place);
    return clicks.at(0);
  }
  Part gridCell(int panel, const Neighbour& offset) {
    return click(placeOf([&](const Part& part) { return part.panel == panel && part.offset == offset; }));
  }
  /// Near a corner, clear of any number.
  QColor fillOf(const Part& part) {
    return widget.grab().toImage().pixelColor(part.area.topLeft().toPoint() + QPoint(4, 4));
  }

  FigureWidget widget;
  std::vector<Part> clicks;
};

TEST_F(OnScreen, StructuresHaveXRightYDownAndTimeAcrossSlices) {
  widget.setFigure(structuresFigure({1, 1}, {{"One", {{1, 0, 0}}}}));
  const QRectF origin = gridCell(0, {0, 0, -1}).area;
  EXPECT_EQ(click((origin.center() + QPointF(origin.width(), 0)).toPoint()).offset, (Neighbour{1, 0, -1}));
  EXPECT_EQ(click((origin.center() + QPointF(0, origin.height())).toPoint()).offset, (Neighbour{0, 1, -1}));
  const QRectF later = gridCell(0, {0, 0, 1}).area;
  EXPECT_GT(later.left(), origin.right());
  EXPECT_FALSE(widget.partAt((origin.center() + later.center()) / 2).has_value()) << "the centre is no neighbour";
}

TEST_F(OnScreen, SharedAndDifferingNeighboursHaveTheirOwnColours) {
  widget.setFigure(structuresFigure({}, {{"A", {{1, 0}, {2, 2}}}, {"B", {{0, 1}, {1, 0}}}}));
  const Colours& colours = Colours::of(Theme::Light);
  EXPECT_EQ(fillOf(gridCell(1, {1, 0})), colours.blue);
  EXPECT_EQ(fillOf(gridCell(0, {2, 2})), colours.orange);
  EXPECT_EQ(fillOf(gridCell(1, {2, 2})), colours.well);
  EXPECT_THAT(gridCell(1, {1, 0}).tip.toStdString(), HasSubstr("Pick 2"));
}

TEST_F(OnScreen, ARoundShowsLaterPicksAsOpenCandidates) {
  const Selection selection = exampleLab().select(Selector::Mcmi, 4, 0);
  widget.setFigure(structuresFigure({}, {{"MCMI", structureOf(selection), selection}}, 1));
  EXPECT_THAT(gridCell(0, selection[1].neighbour).tip.toStdString(), ::testing::ContainsRegex("Pick 2: adds .* given"));
  EXPECT_THAT(gridCell(0, selection[3].neighbour).tip.toStdString(), HasSubstr("Would add"));
  EXPECT_EQ(fillOf(gridCell(0, selection[1].neighbour)), Colours::of(Theme::Light).heat(1));
  EXPECT_EQ(widget.figure().table().rows.size(), 24);
}

TEST_F(OnScreen, ConfusionRowsAreTrueClassesAndColumnsPredictions) {
  ExperimentResult result = exampleResult(plainNames(2));
  result.methods[1].confusion = {{5, 15}, {0, 20}};
  widget.setFigure(confusionFigure(result, {0, 1}, {.shares = true}));
  const Part corner = click(placeOf([](const Part& part) { return part.panel == 1; }));
  const Part right = click((corner.area.center() + QPointF(corner.area.width(), 0)).toPoint());
  EXPECT_EQ(std::pair(right.row, right.column), std::pair(0, 1));
  EXPECT_EQ(right.tip, "True: class 1\nPredicted: class 2\nMmCMI: 75.0% of the class");
  EXPECT_THAT(toCsv(widget.figure().table()), HasSubstr("MmCMI,class 1,25,75\n"));
}

TEST(Confusion, PrintsNoNumberBelowTheThresholdButKeepsItInTheTable) {
  ExperimentResult result = exampleResult({"a", "b"});
  result.methods[0].confusion = {{971, 37}, {38, 983}};
  result.methods[1].confusion = {{961, 47}, {38, 983}};
  const Figure figure = confusionFigure(result, {0}, {.threshold = 38});
  EXPECT_THAT(renderBytes(figure, Format::Svg), HasSubstr(">38<"));
  EXPECT_THAT(renderBytes(figure, Format::Svg), Not(HasSubstr(">37<")));
  EXPECT_EQ(toCsv(figure.table()), "True class,a,b\na,971,37\nb,38,983\n");
  EXPECT_EQ(toCsv(confusionDifferenceFigure(result, 0, 1).table()), "True class,a,b\na,10,-10\nb,0,0\n");
}

TEST(Confusion, CondensesANumberThatIsTooWideForItsCell) {
  ExperimentResult result = exampleResult(plainNames(21));
  result.methods[0].confusion[3][3] = 987;
  EXPECT_THAT(renderBytes(confusionFigure(result, {0}), Format::Svg, {.widthMm = 88}), HasSubstr(">987<"));
}

TEST_F(OnScreen, HoveringNamesAClassAsPlainText) {
  widget.setFigure(confusionFigure(exampleResult(awkwardNames()), {0}));
  int hovers = 0;
  QObject::connect(&widget, &FigureWidget::partHovered, [&](const Part& /*part*/) { ++hovers; });
  const QPoint place = placeOf([](const Part& part) { return part.row == 0 && part.column == 1; });
  QTest::mouseMove(widget.windowHandle(), place);
  QTest::mouseMove(widget.windowHandle(), place + QPoint(1, 1));
  EXPECT_EQ(hovers, 1);
  EXPECT_THAT(QToolTip::text().toStdString(), HasSubstr("a_b &amp; &lt;c&gt;"));
  QToolTip::hideText();
}

TEST_F(OnScreen, ZoomingEnlargesCellsAndDraggingPansWithoutAClick) {
  widget.setFigure(confusionFigure(exampleResult(plainNames(300)), {0}));
  const QPoint middle = widget.rect().center();
  const Part whole = click(middle);
  for (int press = 0; press < 6; ++press) QTest::keyClick(&widget, Qt::Key_Plus);
  const Part near = click(middle);
  EXPECT_GT(near.area.width(), 7 * whole.area.width());
  clicks.clear();
  QTest::mousePress(&widget, Qt::LeftButton, {}, middle);
  QTest::mouseMove(&widget, middle - QPoint(100, 0));
  QTest::mouseRelease(&widget, Qt::LeftButton, {}, middle - QPoint(100, 0));
  EXPECT_TRUE(clicks.empty());
  EXPECT_EQ(click(middle - QPoint(100, 0)).column, near.column);
  QTest::keyClick(&widget, Qt::Key_0);
  EXPECT_EQ(click(middle).area, whole.area);
}

TEST_F(OnScreen, TheRightmostScatterPointIsTheSubsetWithMostInformation) {
  std::vector<StudyTrial> trials = exampleStudy().trials;
  std::ranges::copy(exampleStudy().learned, std::back_inserter(trials));
  widget.setFigure(informationScatterFigure(exampleStudy()));
  const int best = int(std::ranges::max_element(trials, {}, &StudyTrial::trueInformation) - trials.begin());
  const double right = placeOf([&](const Part& part) { return part.index == best; }).x();
  EXPECT_FALSE(widget.findPart([&](const Part& part) { return part.area.center().x() > right + 1; }).has_value());
}

TEST_F(OnScreen, EveryPatchOfThePyramidCanBeClicked) {
  const Layout pyramid{.pyramid = true};
  const StructureSet set{{.layout = pyramid}, std::vector<Structure>(31, squareRing())};
  for (const Figure& figure :
       {layoutFigure(cv::Mat::zeros(40, 60, CV_8UC3), pyramid, 0), structureOverviewFigure(set, "LBP")}) {
    widget.setFigure(figure);
    std::set<int> patches;
    for (int place = 0; place < 52 * 40; ++place) {
      if (const auto part = widget.partAt(10 * QPoint(place % 52, place / 52))) patches.insert(part->index);
    }
    EXPECT_EQ(patches.size(), 31) << figure.id();
  }
}

TEST_F(OnScreen, AChosenBinLightsExactlyItsPixels) {
  const CodeView view = viewCodes(exampleLab(), 0, 0, {{1, 0}, {0, 1}}, 0);
  widget.setFigure(codeHistogramFigure(view, {}));
  const Part bin = click(placeOf([](const Part& part) { return part.index == 2; }));
  EXPECT_EQ(bin.kind, Part::Kind::Bin);
  EXPECT_THAT(bin.tip.toStdString(), HasSubstr("(10)\n" + std::to_string(view.histogram.counts[2]) + " pixels"));

  widget.setFigure(codeImageFigure(view, 2));
  const QImage shown = widget.grab().toImage();
  const QRectF first = click(placeOf([](const Part& part) { return part.panel == 0; })).area;
  for (int x = 0; x < view.codes.cols; ++x) {
    const QPoint place(int(first.center().x() + x * first.width()), int(first.center().y()));
    EXPECT_EQ(shown.pixelColor(place) == Colours::of(Theme::Light).orange, view.codes.at<int>(0, x) == 2) << x;
  }
}

TEST_F(OnScreen, PixelsOfALargeImageKeepTheirOwnCoordinates) {
  widget.setFigure(sampleFigure(cv::Mat::zeros(2000, 4000, CV_8UC1)));
  const QPoint pixel = click(widget.rect().center()).pixel;
  EXPECT_LT((pixel - QPoint(2000, 1000)).manhattanLength(), 20);
}

TEST_F(OnScreen, AClassMapNamesTheClassUnderThePointer) {
  widget.setFigure(classMapFigure(exampleClassMap()));
  const QPoint corner = placeOf([](const Part& part) { return part.row == 0 && part.column == 3; });
  EXPECT_EQ(click(corner).tip, "木材\nConfidence 75.0%");
  EXPECT_GT(corner.x(), widget.width() / 2);
}

TEST_F(OnScreen, ItFollowsThePaletteIntoTheDark) {
  widget.setFigure(structuresFigure({}, {{"A", {}}}));
  widget.setPalette(QPalette(Qt::black, Qt::black));
  EXPECT_EQ(fillOf(gridCell(0, {1, 1})), Colours::of(Theme::Dark).well);
}

}  // namespace
}  // namespace lbpw::figures
