#include <QTableWidget>
#include <set>

#include "tests/ui/window_fixture.hpp"
#include "ui/figures/draw/colours.hpp"

namespace lbpw::ui::testing {

using lbpw::testing::contentsOf;

TEST_P(OpenWindow, OpenCompareAndExportWritesTheMainFiguresWithTheirNumbers) {
  compare();
  const std::filesystem::path folder = scratch.file("figures/x").parent_path();
  go("Export");
  exportTicked("SVG", folder);
  go("Results");

  const figures::Figure& onScreen = panel("overviewInformation").figure();
  EXPECT_EQ(contentsOf(folder / (onScreen.id() + ".csv")), figures::toCsv(onScreen.table()));
  std::string drawings;
  for (const auto& entry : std::filesystem::directory_iterator(folder))
    if (entry.path().extension() == ".svg") drawings += entry.path().filename().string() + ' ';
  for (const char* name : {"structures", "information", "confusion", "accuracy"})
    EXPECT_THAT(drawings, HasSubstr(name));
}

TEST_P(OpenWindow, TheExportPageHoldsEveryFigureOfEveryPageWithItsNumbers) {
  type("bits", "4");
  compare();
  find("bits").setFocus();  // A spin box would take the keys for itself.
  press("Ctrl+E");
  EXPECT_THAT(all("exportPage"), SizeIs(1));
  const std::filesystem::path folder = scratch.file("figures/x").parent_path();
  go("Export");
  click("tickAll");
  exportTicked("Numbers as CSV", folder);
  std::set<std::string> exported;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) exported.insert(contentsOf(entry.path()));

  std::set<std::string> seen;
  visitEveryView([&](const QString& place) {
    for (const FigurePanel* panel : all<FigurePanel>({})) {
      if (panel->figure().empty()) continue;
      seen.insert(panel->figure().id());
      EXPECT_TRUE(exported.contains(figures::toCsv(panel->figure().table())))
          << place.toStdString() << ": " << panel->figure().id();
    }
  });
  EXPECT_THAT(seen, ::testing::IsSupersetOf({"pick-frequency", "class-precision", "rank-among-random",
                                             "information-curves", "bit-worth-mcmi"}));
}

TEST_F(Window, OnlyWhatIsTickedIsExportedAndAsItIsOnScreen) {
  open(writeDataset());
  compare();
  go("Results", "Mistakes");
  type("confusionThreshold", "7");
  const std::filesystem::path folder = scratch.file("figures/x").parent_path();
  go("Export");
  click("tickNone");
  auto& items = find<QTreeWidget>("exportItems");
  items.findItems("Confusion: MCMI, MmCMI", Qt::MatchRecursive).at(0)->setCheckState(0, Qt::Checked);
  settle();
  exportTicked("SVG", folder);
  go("Results");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 2);
  EXPECT_THAT(contentsOf(folder / (panel("confusion").figure().id() + ".svg")), HasSubstr("numbers from 7"));
}

TEST_F(Window, AFiguresShapeReachesTheScreenAndOutlastsTheWindow) {
  open(writeDataset());
  removeBaseline();
  compare();
  inDialog([&] { panel("overviewAccuracy").findChild<QPushButton*>("export")->click(); },
           [&] {
             auto& entries = find<QTableWidget>("shapeEntries");
             const auto rowOf = [&](const char* name) {
               return entries.findItems(name, Qt::MatchCaseSensitive).at(0)->row();
             };
             entries.item(rowOf("One trial"), 0)->setCheckState(Qt::Unchecked);
             entries.item(rowOf("MCMI"), 1)->setText("Proposed");
             entries.setCurrentCell(rowOf("MCMI"), 0);
             click("shapeDown");
             type("shapeValueLow", "12,5");
             click("exportClose");
           });
  const FigureStyling expected{
      .names = {{"MCMI, run 1", "Proposed"}},
      .shapes = {
          {"accuracy", {{"One trial"}, {"Mean and 95% interval", "One trial", "MmCMI", "MCMI"}, {}, {12.5, {}}}}}};
  EXPECT_EQ(bench.workspace.styling(), expected);
  EXPECT_THAT(figures::toCsv(panel("overviewConfusion").view()->figure().table()), HasSubstr("\nProposed,"));
  EXPECT_THAT(all("shaped"), SizeIs(1));

  const int style = figures::methodStyle("Another method");
  inDialog([&] { press("Ctrl+S"); }, [&] { giveFile(scratch.path() / "work.lbpw"); });
  settle();
  WindowDriver next;
  next.open(scratch.path() / "work.lbpw");
  EXPECT_EQ(next.bench.workspace.styling(), expected);
  EXPECT_NE(figures::methodStyle("Yet another"), style);
  EXPECT_EQ(figures::methodStyle("Another method"), style);
}

TEST_F(Window, OneFigureIsExportedFromItsPanel) {
  open(writeDataset());
  go("Structures");
  const std::filesystem::path file = scratch.path() / "structures.pdf";
  inDialog([&] { click("export"); }, [&] { inDialog([&] { click("exportSave"); }, [&] { giveFile(file); }); });
  waitUntil([] { return !QApplication::activeModalWidget(); });
  EXPECT_THAT(contentsOf(file), ::testing::StartsWith("%PDF"));
}

TEST_F(Window, ClassNamesStayTextOnScreenAndInTheReport) {
  const std::filesystem::path folder = writeDataset();
  const std::string name = "a_b & <i>c 木材";
  std::filesystem::rename(folder / listDataset({folder}).classes[0], folder / name);
  open(folder);
  EXPECT_THAT(words(), HasSubstr(name));
  for (const QLabel* label : all<QLabel>({}))
    EXPECT_TRUE(!label->text().contains("<i>") || label->textFormat() == Qt::PlainText);

  compare();
  const std::filesystem::path file = scratch.path() / "report.html";
  inDialog([&] { press("Ctrl+Shift+E"); }, [&] { giveFile(file); });
  waitUntil([&] { return std::filesystem::exists(file); });
  EXPECT_THAT(contentsOf(file), HasSubstr(lastResult().methods[1].title));
  EXPECT_THAT(contentsOf(file), Not(HasSubstr("<i>c")));
}

TEST_F(Window, AFigureCanBeShownLarge) {
  open(writeDataset());
  go("Structures");
  const std::string numbers = numbersOf("structures");
  const int width = panel("structures").width();
  click("enlarge");
  EXPECT_EQ(numbersOf("enlarged"), numbers);
  EXPECT_GT(panel("enlarged").width(), width);
  press("Esc");
  EXPECT_THAT(all("enlarged"), IsEmpty());
}

TEST_F(Window, ClosingAsksAboutAModelThatWasNotSaved) {
  open(writeDataset());
  go("Model");
  pickFromMenu("trainOther", "MCMI");
  settle();
  inDialog([&] { window.close(); }, [&] { clickButtonLabelled("Cancel"); });
  settle();
  EXPECT_TRUE(window.isVisible());
}

TEST_F(Window, ARenameStaysWithItsRunAndReachesEveryTable) {
  open(writeDataset());
  removeBaseline();
  for (const char* bits : {"2", "3", "4"}) {
    type("bits", bits);
    compare();
  }
  bench.workspace.runs.remove(1);
  const auto rename = [&](const QString& name, const QString& called) {
    inDialog([&] { click("export"); },
             [&] {
               auto& entries = find<QTableWidget>("shapeEntries");
               entries.item(entries.findItems(name, Qt::MatchCaseSensitive).at(0)->row(), 1)->setText(called);
               click("exportClose");
             });
  };
  go("Structures");
  rename("MmCMI", "Baseline");
  go("Results", "Scores");
  clickRow("runs", 2);
  rename("MCMI", "Three bits");
  inDialog([&] { press("Ctrl+S"); }, [&] { giveFile(scratch.file("work.lbpw")); });
  settle();
  open(scratch.file("work.lbpw"));

  const auto onScreen = [&] { return figures::toCsv(panel("accuracy").view()->figure().table()); };
  go("Results", "Scores");
  clickRow("runs", 0);
  EXPECT_THAT(onScreen(),
              ::testing::AllOf(HasSubstr("\nMCMI,"), HasSubstr("\nBaseline,"), Not(HasSubstr("Three bits"))));
  clickRow("runs", 2);
  EXPECT_THAT(onScreen(), HasSubstr("\nThree bits,"));
  find<QTableView>("runs").selectAll();
  settle();
  exportFromTable("Table of methods, for one column", scratch.file("table.tex"));
  EXPECT_THAT(contentsOf(scratch.file("table.tex")),
              ::testing::AllOf(HasSubstr("\nThree bits &"), HasSubstr("\nMCMI, run 3 &"),
                               HasSubstr("\nBaseline, run 2 &"), Not(HasSubstr("MmCMI"))));
}

}  // namespace lbpw::ui::testing
