#include <QAbstractItemView>
#include <QHeaderView>
#include <QTableView>

#include "core/evaluation/runner.hpp"
#include "core/tasks/sweeps.hpp"
#include "tests/ui/window_fixture.hpp"
#include "ui/models/run_table_model.hpp"

namespace lbpw::ui::testing {
namespace {

/// Holds up the queue of experiments until it is cancelled.
JobId occupyQueue(Workbench& bench) {
  return bench.jobs.start("Slow work", Lane::Queued, &bench.workspace, [](const Job& job) {
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) job.part(0, 1, "Halfway").report(0.5);
  });
}

int columnCalled(const QTableView& table, const QString& header) {
  for (int column = 0; column < table.model()->columnCount(); ++column)
    if (table.model()->headerData(column, Qt::Horizontal).toString().startsWith(header)) return column;
  return -1;
}

}  // namespace

TEST_P(OpenWindow, OneButtonFillsTheOverviewWithWhatTheRunnerFinds) {
  removeBaseline();
  compare();
  for (const char* name : {"overviewStructures", "overviewInformation", "overviewAccuracy", "overviewConfusion"})
    EXPECT_THAT(numbersOf(name), Not(IsEmpty())) << name;
  const ExperimentResult direct = runExperiment(settings(), corpusFor(settings()));
  ASSERT_THAT(lastResult().methods, SizeIs(2));
  EXPECT_EQ(lastResult().methods[1].confusion, direct.methods[1].confusion);
  EXPECT_EQ(text("verdict"), direct.comparisons.at(0).verdict);
}

TEST_P(OpenWindow, ClickingAConfusionCellShowsItsSamples) {
  removeBaseline();
  compare();
  clickPart(panel("overviewConfusion"),
            [](const figures::Part& part) { return part.panel == 1 && part.row == 2 && part.column == 2; });
  const auto listed = [&] { return find<QAbstractItemView>("cellSamples").model()->rowCount(); };
  EXPECT_EQ(listed(), lastResult().methods[1].confusion[2][2]);
  EXPECT_THAT(text("cell"), HasSubstr("MmCMI recognised"));

  clickPart(panel("confusion"),
            [](const figures::Part& part) { return part.panel == 1 && part.row == 0 && part.column == 1; });
  EXPECT_EQ(listed(), lastResult().methods[0].confusion[0][1]);
  EXPECT_THAT(text("cell"), HasSubstr("MCMI took"));
}

TEST_F(Window, ConfusionMatricesComeAsSharesDifferencesAndWithAThreshold) {
  open(writeDataset());
  compare();
  go("Results", "Mistakes");
  const std::string counts = numbersOf("confusion");
  const QImage printed = looks("confusion");
  type("confusionThreshold", "50");
  EXPECT_NE(looks("confusion"), printed);
  choose("confusionUnit", "Shares");
  const std::string shares = numbersOf("confusion");
  EXPECT_NE(shares, counts);
  choose("confusionMode", "Difference");
  EXPECT_NE(numbersOf("confusion"), shares);
}

TEST_P(OpenWindow, EveryResultViewHasItsFigures) {
  click("variationSection");
  pickFromMenu("addSweep", qt(sweepInfoOf(settings(), "bits").title));
  type("bitsSweepValues", "2 4");
  compare();
  go("Results", "Scores");
  for (const char* board : {"accuracy", "sweeps"}) EXPECT_THAT(numbersOf(board), HasSubstr("MmCMI")) << board;
  go("Results", "Mistakes");
  for (const char* board : {"mistakes", "curves"}) EXPECT_THAT(numbersOf(board, 1), HasSubstr("MmCMI")) << board;
}

TEST_F(Window, ARunWithoutASweepOffersOne) {
  open(writeDataset());
  compare();
  go("Results", "Scores");
  clickButtonLabelled("Run it against the number of neighbours");
  settle();
  EXPECT_THAT(numbersOf("sweeps"), HasSubstr("MmCMI"));
}

TEST_F(Window, TheHalvesProtocolReportsItsRank) {
  open(writeDataset());
  click("protocolSection");
  choose("protocol", "Left halves");
  type("rank", "3");
  compare();
  go("Results", "Scores");
  const auto& table = find<QTableView>("runs");
  EXPECT_EQ(table.model()->index(0, columnCalled(table, "Among the best")).data(), "100.0% in top 3");
}

TEST_F(Window, RunsAreSortedByAClickAndCanBeRestoredOrDeleted) {
  open(writeDataset());
  removeBaseline();
  type("bits", "1");
  compare();
  const Experiment first = settings();
  type("bits", "6");
  compare();
  go("Results", "Scores");
  auto& table = find<QTableView>("runs");
  const auto clickHeader = [&](int column) {
    QHeaderView& header = *table.horizontalHeader();
    QTest::mouseClick(header.viewport(), Qt::LeftButton, {}, {header.sectionViewportPosition(column) + 20, 8});
  };
  clickHeader(columnCalled(table, "Accuracy"));
  std::vector<double> accuracies(table.model()->rowCount());
  for (int row = 0; double& accuracy : accuracies)
    accuracy = table.model()->index(row++, columnCalled(table, "Accuracy")).data(TextTableModel::kOrderRole).toDouble();
  ASSERT_THAT(accuracies, SizeIs(4));
  EXPECT_TRUE(std::ranges::is_sorted(accuracies));

  clickHeader(columnCalled(table, "Run"));
  clickRow("runs", 0);
  pickFromMenu("runMenu", "Go back to its settings");
  EXPECT_EQ(settings(), first);
  table.setFocus();
  inDialog([&] { press("Del"); }, [&] { clickButtonLabelled("Yes"); });
  ASSERT_THAT(bench.workspace.runs(), SizeIs(1));
  EXPECT_EQ(bench.workspace.runs()[0].id, 2);
}

TEST_F(Window, RowsOfSeveralRunsArePlottedTestedAndExportedTogether) {
  open(writeDataset());
  removeBaseline();
  type("bits", "2");
  compare();
  go("Results", "Scores");
  inDialog([&] { pickFromMenu("runMenu", "Name and note…"); },
           [&] {
             type("runName", "Two & less");
             clickButtonLabelled("OK");
           });
  type("bits", "6");
  compare();
  go("Results", "Scores");
  auto& table = find<QTableView>("runs");
  clickRow("runs", 2);
  QTest::mouseClick(table.viewport(), Qt::LeftButton, Qt::ControlModifier,
                    table.visualRect(table.model()->index(0, 0)).center());
  settle();
  EXPECT_THAT(numbersOf("accuracy"),
              ::testing::AllOf(HasSubstr("\nTwo & less,"), HasSubstr("MCMI, run 2"), Not(HasSubstr("MmCMI"))));
  EXPECT_EQ(find<QTableView>("tests").model()->index(0, 6).data(), "paired t-test over independent units");
  exportFromTable("Table of methods, for one column", scratch.file("table.tex"));
  EXPECT_THAT(lbpw::testing::contentsOf(scratch.file("table.tex")),
              ::testing::ContainsRegex("Two .& less & (.textbf.)?[0-9.]+ ..pm. [0-9].*MCMI"));
}

TEST_F(Window, AnUnchangedMethodIsNotComputedAgain) {
  open(writeDataset());
  click("compare");
  bench.launcher.compareWith({"lbp"});
  settle();
  EXPECT_EQ(lastResult().methods.at(1).trainSeconds, bench.workspace.runs().at(0).result->methods[0].trainSeconds);
}

TEST_F(Window, ExportedPredictionsJoinTheirRunWhenImported) {
  open(writeDataset());
  removeBaseline();
  compare();
  go("Results", "Scores");
  const std::filesystem::path file = scratch.file("predictions.csv");
  exportFromTable("Every prediction", file);
  inDialog([&] { pickFromMenu("runMenu", "Import predictions on these splits…"); }, [&] { giveFile(file); });
  settle();
  ASSERT_THAT(lastResult().methods, SizeIs(4));
  EXPECT_EQ(lastResult().methods[3].confusion, lastResult().methods[1].confusion);
  clickRow("runs", 3);
  visitEveryView([](const QString&) {});
}

TEST_F(Window, PointingAtTheMapOfFeaturesShowsThatSample) {
  open(writeDataset());
  compare();
  go("Results", "Mistakes");
  clickButtonLabelled("Draw the map");
  settle();
  hoverPart(panel("featureMap"), [](const figures::Part& part) { return part.panel == 2; });
  settle();
  EXPECT_THAT(text("mapSample"), ::testing::StartsWith(lastResult().dataset.classes[2]));
  EXPECT_FALSE(find<QLabel>("mapPicture").pixmap().isNull());
}

TEST_F(Window, DeletingARunThatIsStillGrowingStopsIt) {
  open(writeDataset());
  Experiment experiment = settings();
  experiment.sweeps = {
      {"classifier.cost", mapped(indicesBelow(2000), [](int cost) { return std::to_string(cost + 1); })}};
  bench.launcher.launch(experiment);
  waitUntil([&] { return !bench.workspace.runs().empty(); });
  bench.workspace.runs.remove(1);
  settle(5);
  EXPECT_THAT(bench.workspace.runs(), IsEmpty());
}

TEST_F(Window, OneButtonFindsTheBestModelAndShowsWhatItChose) {
  open(writeDataset());
  click("findBest");
  settle();
  EXPECT_EQ(lastResult().methods.at(0).name, "auto");
  EXPECT_THAT(numbersOf("overviewStructures"), Not(IsEmpty()));
}

TEST_F(Window, AFailedRunExplainsItselfAndLeavesTheRest) {
  open(writeDataset());
  compare();
  click("protocolSection");
  choose("protocol", "Leave one group out");
  compare();
  EXPECT_THAT(find<MessageBar>("problems").text().toStdString(), HasSubstr("group"));
  EXPECT_THAT(bench.workspace.runs(), SizeIs(1));
  press("Ctrl+J");
  EXPECT_THAT(words(), HasSubstr("Failed"));
}

TEST_F(Window, AComparisonWaitsItsTurnWhileViewsStayAliveAndCancelFreesIt) {
  open(writeDataset());
  occupyQueue(bench);
  click("compare");
  waitUntil([&] { return text("jobText") == "Slow work · Halfway"; });
  press("Ctrl+2");
  type("bits", "3");
  EXPECT_THAT(panel("structures").figure().table().rows, SizeIs(2 * 3));
  EXPECT_THAT(bench.workspace.runs(), IsEmpty());
  click("cancelJob");
  settle();
  EXPECT_EQ(lastResult().experiment.shared.at("bits"), "8");
}

TEST_F(Window, ResultsOfTheDatasetBeforeNeverReachTheNext) {
  open(writeDataset());
  const JobId slow = occupyQueue(bench);
  click("compare");
  inDialog([&] { window.open(writeDataset(MediaKind::Clip, "clips")); }, [&] { clickButtonLabelled("Stop it"); });
  waitUntil([&] { return bench.workspace.corpus()->kind() == MediaKind::Clip; });
  bench.jobs.cancel(slow);
  settle();
  EXPECT_THAT(bench.workspace.runs(), IsEmpty());
  EXPECT_FALSE(bench.workspace.study().found.has_value());
}

TEST_F(Window, ClosingDuringWorkEndsIt) {
  const std::filesystem::path folder = writeDataset();
  std::weak_ptr<int> heldByJob;
  {
    WindowDriver other;
    other.open(folder);
    occupyQueue(other.bench);
    other.click("compare");
    const auto token = std::make_shared<int>();
    heldByJob = token;
    other.bench.jobs.start("Endless", Lane::Background, &other.window, [token](const Job& job) {
      for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) job.throwIfCancelled();
    });
    other.press("Ctrl+2");
    other.inDialog([&] { other.window.close(); }, [&] { other.clickButtonLabelled("Let it run"); });
    EXPECT_TRUE(other.window.isVisible() && other.bench.launcher.comparing());
    other.inDialog([&] { other.window.close(); }, [&] { other.clickButtonLabelled("Stop it"); });
    waitUntil([&] { return !other.window.isVisible(); });
  }
  EXPECT_TRUE(heldByJob.expired());
}

}  // namespace lbpw::ui::testing
