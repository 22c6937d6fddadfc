#include <QApplication>
#include <QClipboard>
#include <QMimeData>
#include <QRegularExpression>
#include <QXmlStreamReader>

#include <QProcess>
#include <QStandardPaths>
#include <opencv2/imgproc.hpp>
#include "core/evaluation/preset.hpp"
#include "tests/support/scratch.hpp"
#include "tests/ui/figures/examples.hpp"
#include "ui/figures/draw/canvas.hpp"
#include "ui/figures/draw/chart_shape.hpp"
#include "ui/figures/export/catalogue.hpp"
#include "ui/figures/export/command.hpp"
#include "ui/figures/export/export.hpp"
#include "ui/figures/export/headless.hpp"
#include "ui/figures/export/report.hpp"
#include "ui/figures/plots/result_figures.hpp"
#include "ui/figures/plots/result_tables.hpp"
#include "ui/figures/plots/sample_figures.hpp"
#include "ui/figures/plots/structure_figures.hpp"

namespace lbpw::figures {
namespace {

using namespace lbpw::testing;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;

/// The text of a document, which must be well-formed XML, without its spaces.
std::string wordsIn(const std::string& xml) {
  QXmlStreamReader reader(QByteArray::fromStdString(xml));
  QString words;
  while (!reader.atEnd()) {
    if (reader.readNext() == QXmlStreamReader::Characters) words += reader.text();
  }
  EXPECT_FALSE(reader.hasError()) << reader.errorString().toStdString();
  return words.simplified().remove(' ').toStdString();
}

/// How many pixels a figure marks further than its page's margin from the area that it is given.
int strayPixels(const Figure& figure, double width, Theme theme) {
  constexpr int kRim = 24;
  const QRect area(kRim, kRim, int(width), int(figure.heightFor(width)));
  QImage image(area.size() + QSize(2 * kRim, 2 * kRim), QImage::Format_RGB32);
  image.fill(Qt::magenta);
  {
    Canvas canvas(image, theme, 1);
    figure.draw(canvas, area);
  }
  int stray = 0;
  int inside = 0;
  const QRect page = area.adjusted(-3, -3, 3, 3);
  for (int y = 0; y < image.height(); ++y) {
    const auto* row = reinterpret_cast<const QRgb*>(image.constScanLine(y));
    for (int x = 0; x < image.width(); ++x) {
      if (row[x] != qRgb(255, 0, 255)) ++(page.contains(x, y) ? inside : stray);
    }
  }
  EXPECT_GT(inside, 500) << figure.id() << " is blank";
  return stray;
}

TEST(EveryFigure, StaysOnItsPageAtOneAndTwoColumns) {
  for (const Figure& figure : everyFigure()) {
    EXPECT_EQ(strayPixels(figure, 368, Theme::Light), 0) << figure.id();
    EXPECT_EQ(strayPixels(figure, 760, Theme::Dark), 0) << figure.id();
  }
}

TEST(EveryFigure, IsWellFormedSvgWithOnlyFiniteNumbersEvenOnTheSmallestPage) {
  for (const Figure& figure : everyFigure()) {
    const std::string svg = renderBytes(figure, Format::Svg, {.widthMm = 30, .heightMm = 20, .withTitle = true});
    EXPECT_FALSE(wordsIn(svg).empty());
    EXPECT_FALSE(QString::fromStdString(svg).contains(QRegularExpression("[\" ,(-](nan|inf)[\" ,)]"))) << figure.id();
  }
}

TEST(EveryFigure, HasARectangularTable) {
  for (const Figure& figure : everyFigure()) {
    const Table table = figure.table();
    EXPECT_FALSE(table.rows.empty()) << figure.id();
    for (const auto& row : table.rows) ASSERT_EQ(row.size(), table.columns.size()) << figure.id();
  }
}

TEST(VectorExport, KeepsClassNamesWholeAsTextAndCellsAsShapes) {
  const ExperimentResult result = exampleResult(awkwardNames());
  for (const Figure& figure : {confusionFigure(result, {0}), perClassFigure(result)}) {
    const std::string svg = renderBytes(figure, Format::Svg);
    for (std::size_t name = 0; name < 5; ++name) {
      EXPECT_THAT(wordsIn(svg), HasSubstr(QString::fromStdString(awkwardNames()[name]).remove(' ').toStdString()))
          << figure.id();
    }
    EXPECT_THAT(svg, Not(HasSubstr("<image")));
    const std::string pdf = renderBytes(figure, Format::Pdf);
    EXPECT_THAT(pdf, HasSubstr("/ToUnicode"));
    EXPECT_THAT(pdf, Not(HasSubstr("/Subtype /Image")));
  }
}

TEST(Export, HasTheSizeAskedFor) {
  const Figure figure = timeFigure(exampleResult(plainNames(2)));
  const ExportOptions options{.widthMm = 101.6, .heightMm = 50.8, .dpi = 150};
  const QImage png = QImage::fromData(QByteArray::fromStdString(renderBytes(figure, Format::Png, options)));
  EXPECT_EQ(png.size(), QSize(600, 300));
  EXPECT_NEAR(png.dotsPerMeterX() * 0.0254, 150, 0.1);
  EXPECT_THAT(renderBytes(figure, Format::Svg, options), HasSubstr("width=\"101.6mm\" height=\"50.8mm\""));
  EXPECT_THAT(renderBytes(figure, Format::Pdf, options), HasSubstr("MediaBox [0 0 288.000000 144.000000]"));
}

TEST(Export, RefusesWhatItCannotWriteAndLeavesNoFile) {
  const ScratchFolder folder;
  const Figure figure = timeFigure(exampleResult(plainNames(2)));
  EXPECT_THAT([&] { exportFigure(figure, folder.file("time.jpg")); }, refusesWith("time.jpg"));
  EXPECT_THAT([&] { exportFigure(figure, folder.file("time.pdf"), {.widthMm = 0}); }, refusesWith("width"));
  EXPECT_THAT([&] { exportFigure(figure, folder.file("time.png"), {.widthMm = 1200, .heightMm = 1200, .dpi = 1200}); },
              refusesWith("megapixels"));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  EXPECT_THAT([&] { exportFigures({figure}, folder.write("file", "") / "figures", {Format::Pdf}); },
              refusesWith("folder"));
}

TEST(Export, GivesFiguresOfOneIdFilesOfTheirOwn) {
  const ScratchFolder folder;
  const Figure figure = classMapFigure(exampleClassMap()).named("../A: 木材", "Title");
  EXPECT_THAT(exportFigures({figure, figure}, folder.path(), {Format::Svg, Format::Csv}),
              ::testing::ElementsAre(folder.file("a.svg"), folder.file("a.csv"), folder.file("a-2.svg"),
                                     folder.file("a-2.csv")));
}

TEST(Export, OfAResultWritesItsFigures) {
  const ScratchFolder folder;
  const auto files =
      exportFigures(figuresOf(exampleResult(plainNames(3))), folder.path() / "new", {Format::Pdf, Format::Csv});
  for (const char* name :
       {"accuracy.pdf", "accuracy.csv", "structures.pdf", "confusion-mmcmi.pdf", "sweep-noise.pdf"}) {
    EXPECT_THAT(files, Contains(folder.path() / "new" / name));
    EXPECT_FALSE(contentsOf(folder.path() / "new" / name).empty());
  }
}

TEST(Export, IsTheSameInADecimalCommaLocale) {
  const Figure figure = sweepFigure(exampleResult(plainNames(2)).sweeps.front());
  const auto both = [&] { return renderBytes(figure, Format::Svg) + renderBytes(figure, Format::Csv); };
  const std::string plain = both();
  const QLocale before;
  QLocale::setDefault(QLocale::German);
  EXPECT_EQ(both(), plain);
  QLocale::setDefault(before);
}

TEST(Clipboard, GetsAnImageAndSvg) {
  copyToClipboard(timeFigure(exampleResult(plainNames(2))), {.widthMm = 127, .dpi = 100});
  EXPECT_EQ(QApplication::clipboard()->image().width(), 500);
  EXPECT_TRUE(QApplication::clipboard()->mimeData()->data("image/svg+xml").contains("Training"));
}

TEST(Tables, KeepUsersTextAsText) {
  const Table table{{"Class", "Share", "Count"},
                    {{"a_b & <c>", 0.5, 3}, {"=1+1", Rounded{-2.26}, {}}, {"[木材], 5%", 1e-7, 0}}};
  EXPECT_THAT(toCsv(table), HasSubstr("a_b & <c>,0.5,3\n"));
  EXPECT_THAT(toCsv(table), Not(HasSubstr("\n=1+1")));
  EXPECT_THAT(toCsv(table), HasSubstr(",-2.3,\n\"[木材], 5%\",1e-07,0\n"));
  EXPECT_THAT(toLatex(table), HasSubstr("{lrr}"));
  EXPECT_THAT(toLatex(table), HasSubstr("a\\_b \\& \\textless{}c\\textgreater{} & 0.5 & 3 \\\\\n"));
  EXPECT_THAT(toLatex(table), HasSubstr("], 5\\% & 1${}\\times10^{-7}$ & "));
  EXPECT_THAT(wordsIn(toHtml(table)), HasSubstr("a_b&<c>0.53"));
}

TEST(Report, IsOneWellFormedPageWithTheCommandAndEveryFigure) {
  const ExperimentResult result = exampleResult(awkwardNames());
  std::vector<ReportSection> sections = sectionsOf({{result}, exampleStudy()});
  keepFigures(sections, {"all"});
  const std::string html = reportHtml(sections);
  const std::string words = wordsIn(html);
  EXPECT_THAT(words, HasSubstr(QString::fromStdString(commandFor(result.experiment)).remove(' ').toStdString()));
  EXPECT_THAT(words, HasSubstr("<script>isaclass."));
  const QString page = QString::fromStdString(html);
  EXPECT_EQ(page.count("<img"), figuresOf(result).size() + 2);
  EXPECT_FALSE(page.contains(QRegularExpression("(src|href)=\"(?!data:|#)")));
}

TEST(Report, OpensWithTheVerdictAndContentsAndHasOnlyTheFiguresAskedFor) {
  const ExperimentResult result = exampleResult(plainNames(3));
  const auto pageWith = [&](const std::vector<std::string>& names) {
    std::vector<ReportSection> sections = sectionsOf({{result}});
    EXPECT_THAT(keepFigures(sections, names), ::testing::AnyOf(::testing::IsEmpty(), ::testing::ElementsAre("none")));
    return QString::fromStdString(reportHtml(sections));
  };
  const QString page = pageWith({"main"});
  const qsizetype verdict = page.indexOf(QString::fromStdString(htmlText(result.comparisons.at(0).verdict)));
  EXPECT_THAT(verdict, ::testing::AllOf(::testing::Gt(0), ::testing::Lt(page.indexOf("<nav>"))));
  EXPECT_LT(page.indexOf("</nav>"), page.indexOf("<table>"));
  for (const QRegularExpressionMatch& link : QRegularExpression("href=\"#([^\"]*)\"").globalMatch(page))
    EXPECT_EQ(page.count("id=\"" + link.captured(1) + '"'), 1) << link.captured(1).toStdString();
  EXPECT_EQ(page.count("<img"), 4) << "accuracy, the sweep, the structures and one matrix";
  EXPECT_EQ(pageWith({"confusion", "time"}).count("<img"), 4);
  EXPECT_EQ(pageWith({"none"}).count("<img"), 0);
}

TEST(Tables, HaveTheBestOfWhatIsShownInBold) {
  Table table{
      {"Method", "Accuracy", "Error", "Same"},
      {{"A", "90.0 ± 1.0", Rounded{1.04}, 1}, {"B", "85.5 ± 9.9", Rounded{0.96}, 1}, {"C", "9.1", Rounded{-2}, 1}}};
  table.best = {Best::None, Best::Highest, Best::Lowest, Best::Highest};
  EXPECT_THAT(toLatex(table),
              HasSubstr("A & \\textbf{90.0 $\\pm$ 1.0} & 1.0 & 1 \\\\\nB & 85.5 $\\pm$ 9.9 & 1.0 & 1 \\\\\n"
                        "C & 9.1 & \\textbf{$-$2.0} & 1 \\\\\n"));
  EXPECT_THAT(toHtml(table), HasSubstr("<td><b>-2.0</b></td>"));
  EXPECT_THAT(toLatex(styledTable(table, {}, {.hidden = {"A", "Accuracy"}})), HasSubstr("C & \\textbf{$-$2.0} & 1"));
  EXPECT_THAT(toLatex(styledTable(table, {}, {.hidden = {"A"}})), HasSubstr("B & \\textbf{85.5"));
  EXPECT_THAT(toLatex(summaryTable(exampleResult(plainNames(2)))), HasSubstr("\\textbf{"));
}

TEST(Tables, CompileUnderInputWithBooktabsAlone) {
  if (QStandardPaths::findExecutable("pdflatex").isEmpty()) GTEST_SKIP() << "pdflatex is not installed.";
  const ScratchFolder folder;
  Table symbols{{"3×3 ± χ² ≤ R²", "µm"}, {{"[é ß Ł ą þ ж 😀] \"a\"--b `c' ~^\\{}|<>&%$#_", -1e-9}, {"*", 1e12}}};
  symbols.markBest(1, Best::Highest);
  std::string tables = toLatex(symbols) + '\n' + toLatex(summaryTable(exampleResult(awkwardNames())));
  for (const Figure& figure : everyFigure()) {
    Table table = figure.table();
    table.rows.resize(std::min<std::size_t>(table.rows.size(), 8));
    tables += '\n' + toLatex(table);
  }
  folder.write("tables.tex", tables);
  const ExperimentResult plain = exampleResult(plainNames(2));
  folder.write("usual.tex",
               "\\noindent" + toLatex(summaryTable(plain)) + "\n\\noindent" + toLatex(comparisonTable(plain)));
  folder.write("paper.tex",
               "\\documentclass{article}\\usepackage{booktabs}\\begin{document}\\input{usual}\\par\\input{tables}\\end{"
               "document}");
  QProcess latex;
  latex.setWorkingDirectory(folder.path().c_str());
  latex.start("pdflatex", {"-halt-on-error", "-interaction=nonstopmode", "paper.tex"});
  ASSERT_TRUE(latex.waitForFinished(-1));
  EXPECT_EQ(latex.exitCode(), 0) << latex.readAll().right(1500).toStdString();
  const std::string log = contentsOf(folder.file("paper.log"));
  EXPECT_THAT(log, Not(HasSubstr("Missing character")));
  EXPECT_THAT(log.substr(0, log.find("tables.tex")),
              ::testing::AllOf(HasSubstr("usual.tex"), Not(HasSubstr("Overfull"))));
}

/// In CIELAB, as seen through a matrix on linear RGB.
cv::Vec3f seenAs(const QColor& colour, const cv::Matx33f& vision) {
  const auto linear = [](float value) {
    return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
  };
  const cv::Vec3f seen = vision * cv::Vec3f(linear(colour.redF()), linear(colour.greenF()), linear(colour.blueF()));
  cv::Mat lab(1, 1, CV_32FC3,
              cv::Scalar(std::clamp(seen[0], 0.F, 1.F), std::clamp(seen[1], 0.F, 1.F), std::clamp(seen[2], 0.F, 1.F)));
  cv::cvtColor(lab, lab, cv::COLOR_LRGB2Lab);
  return lab.at<cv::Vec3f>(0);
}

TEST(Colours, OfTwelveMethodsStayApartForColourBlindReaders) {
  // Full colour vision; then protanopia, deuteranopia and tritanopia after Machado, Oliveira and Fernandes (2009).
  const std::array<cv::Matx33f, 4> visions{
      {cv::Matx33f::eye(),
       {0.152286F, 1.052583F, -0.204868F, 0.114503F, 0.786281F, 0.099216F, -0.003882F, -0.048116F, 1.051998F},
       {0.367322F, 0.860646F, -0.227968F, 0.280085F, 0.672501F, 0.047413F, -0.011820F, 0.042940F, 0.968881F},
       {1.255528F, -0.076749F, -0.178779F, -0.078411F, 0.930809F, 0.147602F, 0.004733F, 0.691367F, 0.303900F}}};
  for (const Theme theme : {Theme::Light, Theme::Dark}) {
    const Colours& colours = Colours::of(theme);
    for (const cv::Matx33f& vision : visions) {
      for (int one = 0; one < 12; ++one) {
        const cv::Vec3f seen = seenAs(colours.series(one), vision);
        EXPECT_GT(cv::norm(seen - seenAs(colours.paper, vision)), 20) << one;
        for (int other = 0; other < one; ++other)
          EXPECT_GT(cv::norm(seen - seenAs(colours.series(other), vision)), 14) << one << " and " << other;
      }
    }
  }
}

TEST(Colours, TwelveMethodsInAChartDifferHoweverManyTheProjectHasSeen) {
  Chart chart;
  for (int method = 0; method < 12; ++method) chart.series.push_back({.style = 6 * method});
  std::set<QRgb> used;
  for (const Series& series : shapedChart(chart).series)
    used.insert(Colours::of(Theme::Light).series(series.style).rgb());
  EXPECT_EQ(used.size(), 12U);
}

TEST(SharedNeighbours, AreThoseOfEveryTrialOfEveryDataset) {
  std::array results{exampleResult(plainNames(2)), exampleResult(plainNames(2))};
  for (int dataset = 0; ExperimentResult & result : results) {
    result.methods.resize(1);
    for (TrialResult& trial : result.methods[0].trials)
      trial.learned.grid = StructureSet{{Neighbourhood::parse("3x3")}, {{{1, 1}, {-1, dataset}}}};
    ++dataset;
  }
  const Figure figure = sharedNeighboursFigure({{"oak", &results[0]}, {"ash", &results[1]}});
  EXPECT_THAT(wordsIn(renderBytes(figure, Format::Svg)), HasSubstr("byMCMI:(1,1)."));
  EXPECT_THAT(toCsv(figure.table()), ::testing::AllOf(HasSubstr("\n1,1,0,1,1,1\n"), HasSubstr("\n-1,1,0,0.5,0,1\n")));
  EXPECT_TRUE(sharedNeighboursFigure({{"oak", &results[0]}}).empty());
}

TEST(Colours, StayApartInGreyscale) {
  for (const Theme theme : {Theme::Light, Theme::Dark}) {
    const Colours& colours = Colours::of(theme);
    const auto contrast = [&](const QColor& colour) {
      return std::abs(qGray(colour.rgb()) - qGray(colours.paper.rgb()));
    };
    EXPECT_GT(std::abs(contrast(colours.blue) - contrast(colours.orange)), 60);
    for (int step = 0; step < 10; ++step) {
      EXPECT_GT(contrast(colours.heat((step + 1) / 10.0)), contrast(colours.heat(step / 10.0)));
    }
  }
}

}  // namespace
}  // namespace lbpw::figures
