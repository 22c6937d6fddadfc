#include "core/tasks/sweeps.hpp"
#include "tests/ui/window_fixture.hpp"
#include "ui/figures/export/command.hpp"
#include "ui/figures/plots/study_figures.hpp"

namespace lbpw::ui::testing {

/// A window with three datasets, the last of which is on show.
class StudyWindow : public Window {
 protected:
  void SetUp() override {
    for (std::uint64_t seed = 1; const char* name : {"cloth", "stone", "wood"}) {
      writeSyntheticDataset({kClasses, 6, {24, 24}, seed++}, scratch.path() / name);
      bench.workspace.isOpen() ? addDataset(scratch.path() / name) : open(scratch.path() / name);
    }
    type("bits", "3");
  }
};

TEST_F(StudyWindow, AStudyOfThreeDatasetsIsBuiltSavedReopenedAndExported) {
  click("protocolSection");
  type("folds", "2");
  type("foldRepeats", "2");
  compare();
  const Study study = bench.workspace.studies().at(0);
  ASSERT_THAT(study.experiments, SizeIs(3));
  const EarlierResults singles = mapped(study.experiments, [](const Experiment& experiment) {
    return std::make_shared<const ExperimentResult>(runExperiment(experiment, corpusFor(experiment)));
  });
  const StudyResult expected = summariseStudy(study, singles);
  EXPECT_THAT(singles[0]->splits, SizeIs(4));
  EXPECT_EQ(numbersOf("studyTable"), figures::toCsv(figures::studyTable(expected)));
  EXPECT_EQ(text("studyVerdict"), expected.verdict);
  press("Ctrl+Shift+C");
  EXPECT_EQ(QGuiApplication::clipboard()->text().toStdString(), commandFor(study));
  inDialog([&] { press("Ctrl+S"); }, [&] { giveFile(scratch.file("study.lbpw")); });
  settle();

  WindowDriver next;
  next.open(scratch.file("study.lbpw"));
  EXPECT_THAT(next.all("otherDataset"), SizeIs(2));
  EXPECT_THAT(next.all("problems"), IsEmpty());
  EXPECT_EQ(figures::toCsv(next.panel("studyTable").figure().table()), numbersOf("studyTable"));
  next.go("Export");
  const std::filesystem::path folder = scratch.file("out/x").parent_path();
  next.exportTicked("PDF", folder);
  using lbpw::testing::contentsOf;
  EXPECT_EQ(contentsOf(folder / "study-table.tex"), figures::toLatex(figures::studyTable(expected)));
  EXPECT_THAT(contentsOf(folder / "study-table.tex"), HasSubstr("\\textbf{"));
  EXPECT_THAT(contentsOf(folder / "critical-difference.pdf"), ::testing::StartsWith("%PDF"));
  EXPECT_THAT(contentsOf(folder / "shared-neighbours.csv"), HasSubstr("MmCMI, stone"));
  next.inDialog([&] { next.click("exportReport"); }, [&] { next.giveFile(folder / "report.html"); });
  waitUntil([&] { return std::filesystem::exists(folder / "report.html"); });
  const std::string report = contentsOf(folder / "report.html");
  EXPECT_LT(report.find(figures::htmlText(expected.verdict)), report.find("Contents"));
}

TEST_F(StudyWindow, AStudyThatWasStoppedGoesOnInItsOwnRuns) {
  QObject listener;
  QObject::connect(&bench.workspace.runs, &Part::changed, &listener, [&] {
    if (bench.workspace.runs().size() == 2) bench.jobs.cancelAll();
  });
  compare();
  bench.workspace.runs.disconnect(&listener);
  EXPECT_THAT(text("studyProgress"), HasSubstr("stopped. 1 of 3"));
  const std::vector<ui::Run> before = bench.workspace.runs();
  click("resumeStudy");
  settle();
  ASSERT_THAT(bench.workspace.runs(), SizeIs(3));
  EXPECT_EQ(bench.workspace.runs()[0].result, before.at(0).result);
  EXPECT_EQ(bench.workspace.runs()[1].result->methods[0].trainSeconds, before.at(1).result->methods[0].trainSeconds);
  EXPECT_THAT(all("resumeStudy"), IsEmpty());
  click("removeDataset");
  settle();
  compare();
  ASSERT_THAT(bench.workspace.studies(), SizeIs(1));
  EXPECT_THAT(bench.workspace.studies()[0].experiments, SizeIs(2));
  for (const ui::Run& run : std::vector(bench.workspace.runs())) bench.workspace.runs.remove(run.id);
  EXPECT_THAT(bench.workspace.studies(), IsEmpty());
}

TEST_F(StudyWindow, EachDatasetKeepsItsCorrectionsAndOneThatCannotBeReadIsRefused) {
  click("exclude");
  click("showDataset");
  settle();
  EXPECT_EQ(text("datasetName") + ", " + text("datasetFacts"), "cloth, 18 images in 3 classes");
  EXPECT_FALSE(find("undo").isEnabled());
  addDataset(scratch.file("empty/x").parent_path());
  EXPECT_THAT(all("problems"), SizeIs(1));
  for (int times = 0; times < 2; ++times) {
    click("removeDataset");
    settle();
  }
  EXPECT_EQ(text("datasetName") + ", " + text("datasetFacts"), "wood, 17 images in 3 classes");
  EXPECT_THAT(all("removeDataset"), IsEmpty());
}

TEST_F(Window, SweepsAreCrossedASettingIsTunedAndAnAblationHasItsReference) {
  open(writeDataset());
  click("protocolSection");
  type("folds", "2");
  click("variationSection");
  const auto vary = [&](const QString& kind, const char* key, const char* values) {
    pickFromMenu("add" + kind, qt(sweepInfoOf(settings(), key).title));
    type(key + kind + "Values", values);
  };
  vary("Sweep", "bits", "2 3");
  vary("Sweep", "neighbourhood", "3x3 5x5");
  click("cross");
  vary("Tuning", "classifier.cost", "1 10");
  choose("reference", "MmCMI");
  compare();
  EXPECT_TRUE(lastResult().sweeps.at(0).across.has_value());
  EXPECT_EQ(lastResult().reference, 1);
  go("Results", "Scores");
  EXPECT_THAT(numbersOf("sweeps", 0), HasSubstr("5x5"));
  EXPECT_EQ(panel("sweeps", 1).figure().id(), "ablation");
  EXPECT_EQ(numbersOf("sweeps", 2), figures::toCsv(figures::tuningTable(lastResult())));

  click("removeVaried");
  click("removeMethod", 1);
  EXPECT_FALSE(settings().cross || settings().reference);
  EXPECT_TRUE(find("compare").isEnabled());
}

}  // namespace lbpw::ui::testing
