#include <QMenu>
#include <QTabBar>
#include <QTableView>
#include <opencv2/imgcodecs.hpp>

#include "core/dataset/synthetic.hpp"
#include "core/evaluation/preset.hpp"
#include "tests/support/scratch.hpp"
#include "tests/ui/figures/driving.hpp"
#include "tests/ui/figures/examples.hpp"
#include "ui/views/export/export_run.hpp"
#include "ui/views/model/model_views.hpp"
#include "ui/views/model/nearest_strip.hpp"
#include "ui/views/structures/structure_views.hpp"
#include "ui/views/widgets/figure_panel.hpp"

namespace lbpw::ui {
namespace {

using namespace lbpw::testing;
using ::testing::HasSubstr;

/// A generated dataset, open in a workspace.
class OnAPage : public ::testing::Test {
 protected:
  void openDataset(MediaKind kind) {
    const DataSource source{folder.path() / (kind == MediaKind::Clip ? "clips" : "images")};
    writeSyntheticDataset({.classes = 3, .perClass = 6, .shape = {48, 48, kind == MediaKind::Clip ? 8 : 1}},
                          source.path);
    workspace.reset({defaultExperiment(kind, source)}, Corpus::load(source));
    settle();
  }
  void show(QWidget& page) {
    lendBench(&page, bench);
    page.resize(1040, 640);
    page.show();
    settle();
    EXPECT_EQ(page.size(), QSize(1040, 640));
  }
  /// Until no job is left and none follows.
  void settle() {
    int quietTurns = 0;
    EXPECT_TRUE(eventually([&] { return (quietTurns = jobs.idle() ? quietTurns + 1 : 0) > 2; }));
  }
  const std::filesystem::path& samplePath(int sample) const { return corpus().dataset().samples[sample].path; }
  const Corpus& corpus() const { return *workspace.corpus(); }

  const ScratchFolder folder;
  Workbench bench;
  Workspace& workspace = bench.workspace;
  JobQueue& jobs = bench.jobs;
};

class OnTheModelPage : public OnAPage {
 protected:
  OnTheModelPage() {
    lendBench(&problems, bench);
    show(page);
  }

  void trainMcmi(MediaKind kind = MediaKind::Image) {
    openDataset(kind);
    QMenu* menu = childOf<QPushButton>(page, "trainOther").menu();
    menu->popup({});
    QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(menu->actions().front()).center());
    settle();
  }
  void showTab(int tab) {
    auto& tabs = childOf<QTabBar>(page, "modelViews");
    QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(tab).center());
    settle();
  }
  QTableView& table() { return childOf<QTableView>(page, "predictions"); }
  std::string cell(int row, int column) { return table().model()->index(row, column).data().toString().toStdString(); }
  std::string summary() { return childOf<QLabel>(page, "modelSummary").text().toStdString(); }
  const figures::Figure& figureIn(const char* panel) { return childOf<FigurePanel>(page, panel).figure(); }

  MessageBar problems{"problems", MessageBar::Tone::Warning};
  FileCommands files{bench, &problems, problems};
  const std::unique_ptr<QWidget> owned{makeModelPage(bench, files)};
  QWidget& page = *owned;
};

TEST_F(OnTheModelPage, OneButtonTrainsTheBestModelAndShowsWhatItChose) {
  EXPECT_FALSE(childOf(page, "trainBest").isEnabled());
  openDataset(MediaKind::Image);
  EXPECT_FALSE(dropOn(page, {samplePath(0)})) << "without a model, a drop is the window's";
  press(page, "trainBest");
  settle();
  EXPECT_THAT(summary(), ::testing::ContainsRegex("18 images in 3 classes. It tolerates .* Not saved"));
  showTab(2);
  EXPECT_EQ(childOf(page, "learnedFigures").findChild<FigurePanel*>()->figure().id(), "auto-parts");
}

TEST_F(OnTheModelPage, TheOpenDatasetIsAddedToTheModel) {
  trainMcmi();
  const DataSource more{folder.file("more")};
  writeSyntheticDataset({.classes = 4, .perClass = 2, .shape = {48, 48, 1}, .seed = 5}, more.path);
  workspace.reset({defaultExperiment(MediaKind::Image, more)}, Corpus::load(more));
  settle();
  press(page, "addSamples");
  settle();
  EXPECT_THAT(summary(), HasSubstr("26 images in 4 classes"));
}

TEST_F(OnTheModelPage, DroppedFilesGetLabelsNeighboursAndEvidence) {
  trainMcmi();
  const std::filesystem::path copy = folder.file("caf\xe9 copy.png");
  std::filesystem::copy_file(samplePath(7), copy);
  ASSERT_TRUE(dropOn(page, {samplePath(0).parent_path(), folder.write("broken.png", "not pixels")}));
  ASSERT_TRUE(dropOn(page, {copy, samplePath(0)}));
  settle();
  ASSERT_EQ(table().model()->rowCount(), 8);
  EXPECT_THAT(cell(7, 1), HasSubstr("Skipped"));

  const QModelIndex row = table().model()->match(table().model()->index(0, 0), Qt::DisplayRole, "caf").value(0);
  QTest::mouseClick(table().viewport(), Qt::LeftButton, {}, table().visualRect(row).center());
  settle();
  const std::string& truth = corpus().dataset().classes[corpus().label(7)];
  EXPECT_EQ(cell(row.row(), 1), truth);
  EXPECT_EQ(dynamic_cast<NearestStrip&>(childOf(childOf(page, "predictionView"), "nearest")).tiles().at(1).file,
            samplePath(7));
  ASSERT_FALSE(figureIn("evidence").empty());
  EXPECT_EQ(figureIn("evidence").title().toStdString(), "Evidence for " + truth);
  QTest::keyClick(&childOf(page, "evidenceClass"), Qt::Key_Down);
  settle();
  EXPECT_NE(figureIn("evidence").title().toStdString(), "Evidence for " + truth);

  const DialogAnswers answers{folder.file("labels"), folder.file("vectors.libsvm")};
  press(*table().parentWidget()->parentWidget(), "savePredictions");
  press(page, "exportFeatures");
  settle();
  EXPECT_EQ(std::ranges::count(contentsOf(folder.file("labels.csv")), '\n'), 9);
  EXPECT_EQ(std::ranges::count(contentsOf(folder.file("vectors.libsvm")), '\n'), 18);
  press(page, "clearPredictions");
  settle();
  EXPECT_TRUE(figureIn("evidence").empty());
}

TEST_F(OnTheModelPage, AnUnsavedModelIsLostOnlyWithConsent) {
  trainMcmi();
  bool mayClose = false;
  const DialogAnswers answers{QMessageBox::Cancel, QMessageBox::Save, folder.file("kept")};
  files.whenModelIsSafe([&] { mayClose = true; });
  settle();
  EXPECT_FALSE(mayClose);
  EXPECT_TRUE(bench.models.unsaved());
  files.whenModelIsSafe([&] { mayClose = std::filesystem::exists(folder.file("kept.lbpm")); });
  settle();
  EXPECT_TRUE(mayClose);
  EXPECT_FALSE(bench.models.unsaved());

  const std::string saved = summary();
  bench.models.adopt(std::nullopt);
  for (const std::filesystem::path& file : {folder.file("kept.lbpm"), folder.write("damaged.lbpm", "?")}) {
    EXPECT_FALSE(dropOn(page, {file})) << "a model is the window's to open";
    files.open({file});
    settle();
    EXPECT_EQ(summary(), saved);
  }
}

TEST_F(OnTheModelPage, ALargeImageBecomesAClassMap) {
  trainMcmi();
  cv::Mat collage;
  cv::hconcat(cv::imread(samplePath(0)), cv::imread(samplePath(17)), collage);
  cv::imwrite(folder.file("collage.png"), collage);
  showTab(1);
  ASSERT_TRUE(dropOn(page, {folder.file("collage.png")}));
  settle();
  ASSERT_FALSE(figureIn("classMap").empty());
  const figures::Table windows = figureIn("classMap").table();
  ASSERT_EQ(windows.rows.size(), 3);
  EXPECT_EQ(std::get<std::string>(windows.rows.front()[4]), corpus().dataset().classes.front());
  EXPECT_EQ(std::get<std::string>(windows.rows.back()[4]), corpus().dataset().classes.back());
  const DialogAnswers answers{folder.file("labels.png")};
  press(page, "saveLabelImage");
  settle();
  EXPECT_EQ(cv::imread(folder.file("labels.png")).size(), collage.size());
}

TEST_F(OnTheModelPage, AVideoBecomesATimeline) {
  trainMcmi();
  cv::imwritemulti(folder.file("video.tif"), std::vector{cv::imread(samplePath(0)), cv::imread(samplePath(17))});
  showTab(1);
  ASSERT_TRUE(dropOn(page, {folder.file("video.tif")}));
  settle();
  ASSERT_FALSE(figureIn("classMap").empty());
  EXPECT_EQ(std::get<std::string>(figureIn("classMap").table().rows.at(1)[2]), corpus().dataset().classes.back());
}

TEST_F(OnTheModelPage, UnfamiliarFilesAreMarkedAndAToleratedErrorMarksOthersForReview) {
  trainMcmi();
  cv::imwrite(folder.file("blank.png"), cv::Mat::zeros(48, 48, CV_8UC1));
  ASSERT_TRUE(dropOn(page, {samplePath(0)}));
  settle();
  ASSERT_TRUE(dropOn(page, {folder.file("blank.png")}));
  settle();
  EXPECT_EQ(cell(0, 3), "");
  EXPECT_EQ(cell(1, 3), "unfamiliar");
  showTab(2);
  childOf<QDoubleSpinBox>(page, "toleratedError").setValue(1);
  showTab(0);
  EXPECT_EQ(cell(0, 3), "review") << "eighteen samples cannot promise one error in a hundred";
}

TEST_F(OnTheModelPage, AWrongLabelIsFoundCorrectedUndoneAndExported) {
  openDataset(MediaKind::Image);
  const DataSource source = workspace.settings().data;
  const std::string truth = corpus().dataset().classes.back();
  const std::filesystem::path stray = samplePath(0).parent_path() / "stray.png";
  std::filesystem::rename(samplePath(17), stray);
  workspace.setCorpus(Corpus::load(source));
  const std::unique_ptr<QWidget> audit(widgetOf(column({makeAuditView(bench)})));
  show(*audit);
  press(*audit, "remedy");
  settle();
  EXPECT_EQ(childOf<QTableView>(*audit, "suspects").model()->index(0, 0).data(), "stray.png");
  press(*audit, "relabel");
  press(*audit, "excludeSample");
  settle();
  EXPECT_EQ(workspace.settings().data.corrections.size(), 2);
  workspace.labelHistory.undo();
  EXPECT_THAT(workspace.settings().data.corrections,
              ::testing::ElementsAre(::testing::Pair(::testing::EndsWith("stray.png"), truth)));

  const DialogAnswers answers{folder.file("mended.csv")};
  press(*audit, "exportManifest");
  settle();
  EXPECT_THAT(contentsOf(folder.file("mended.csv")), HasSubstr("stray.png," + truth));
  EXPECT_TRUE(std::filesystem::exists(stray));
}

TEST_F(OnTheModelPage, AFolderOfUnlabelledFilesGetsSuggestions) {
  trainMcmi();
  page.resize(1000, 1100);
  settle();
  childOf<QSpinBox>(page, "suggestionCount").setValue(4);
  ASSERT_TRUE(dropOn(page, {samplePath(0).parent_path()}, childOf(page, "suggestionCount").mapTo(&page, QPoint(2, 2))));
  settle();
  EXPECT_EQ(childOf<QTableView>(page, "suggestions").model()->rowCount(), 4);
}

TEST_F(OnTheModelPage, ClipsAreClassifiedToo) {
  trainMcmi(MediaKind::Clip);
  workspace.cursor.set({17});
  press(page, "classifyCurrent");
  settle();
  EXPECT_EQ(cell(0, 1), corpus().dataset().classes.back());
  EXPECT_FALSE(figureIn("evidence").empty());
}

class OnTheRbmPage : public OnAPage {
 protected:
  OnTheRbmPage() {
    show(page);
    openDataset(MediaKind::Image);
  }
  std::string traced() {
    settle();
    const figures::Figure& figure = childOf<FigurePanel>(page, "rbmPixel").figure();
    return figure.empty() ? "" : figure.title().toStdString();
  }

  const std::unique_ptr<QWidget> owned{makeRbmPage(workspace, jobs)};
  QWidget& page = *owned;
};

TEST_F(OnTheRbmPage, OneClickTrainsAndTheMouseAndKeysChooseThePixel) {
  press(page, "remedy");
  EXPECT_THAT(traced(), HasSubstr("(24, 24)"));
  figures::FigureWidget* view = childOf<FigurePanel>(page, "rbmEllipses").view();
  const auto place = view->findPart([](const figures::Part& part) { return part.pixel == QPoint(10, 30); });
  QTest::mouseClick(view, Qt::LeftButton, {}, place.value_or(QPoint()));
  EXPECT_THAT(traced(), HasSubstr("(10, 30)"));
  QTest::keyClick(view, Qt::Key_Up);
  EXPECT_THAT(traced(), HasSubstr("(10, 29)"));

  const auto levels = [&] { return figures::toCsv(childOf<FigurePanel>(page, "rbmPixel").figure().table()); };
  const std::string before = levels();
  workspace.cursor.set({1});
  EXPECT_THAT(traced(), HasSubstr("(10, 29)"));
  EXPECT_NE(levels(), before);
}

TEST_F(OnTheRbmPage, ItShowsTheRbmOfARunAndExplainsItselfOnClips) {
  ExperimentResult result = exampleResult(plainNames(3));
  result.methods[1].trials[0].learned.rbm = exampleRbm();
  workspace.runs.put({workspace.runs.reserveId(), std::make_shared<const ExperimentResult>(result)});
  EXPECT_THAT(traced(), HasSubstr("(24, 24)"));
  EXPECT_EQ(childOf<FigurePanel>(page, "rbmTraining").figure().table().rows.size(), 4);
  openDataset(MediaKind::Clip);
  EXPECT_FALSE(childOf(page, "rbmPixel").isVisible());
}

}  // namespace
}  // namespace lbpw::ui
