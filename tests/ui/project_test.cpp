#include <QTableView>

#include "tests/ui/window_fixture.hpp"

namespace lbpw::ui::testing {

namespace fs = std::filesystem;

/// A window with a result and an edited structure.
class WindowWithWork : public Window {
 protected:
  void SetUp() override {
    open(writeDataset(MediaKind::Image, "study/textures"));
    type("bits", "5");
    compare();
    go("Structures", "Edit");
    clickPart(panel("editor"), kAnyPart);
    settle();
  }

  void saveAs(const fs::path& file, const char* keys = "Ctrl+S") {
    inDialog([&] { press(keys); }, [&] { giveFile(file); });
    settle();
  }

  fs::path project = scratch.path() / "study/work.lbpw";
};

TEST_F(WindowWithWork, AProjectMovedWithItsDatasetReopensWithoutRecomputing) {
  EXPECT_TRUE(window.windowTitle().endsWith('*'));
  saveAs(scratch.path() / "study/work");
  EXPECT_EQ(window.windowTitle(), "work.lbpw");
  fs::rename(scratch.path() / "study", scratch.path() / "moved");

  WindowDriver next;
  int queued = 0;
  QObject::connect(&next.bench.jobs, &JobQueue::jobChanged, &next.window,
                   [&](const JobStatus& status) { queued += int(status.lane == Lane::Queued); });
  next.open(scratch.path() / "moved/work.lbpw");
  const Workspace& reopened = next.bench.workspace;
  EXPECT_EQ(queued, 0);
  EXPECT_THAT(next.all("problems"), IsEmpty());
  EXPECT_EQ(next.text("datasetFacts"), "30 images in 3 classes");
  EXPECT_EQ(reopened.settings().shared, settings().shared);
  EXPECT_EQ(reopened.edited().at(0).set.structures, bench.workspace.edited().at(0).set.structures);
  EXPECT_EQ(reopened.runs().at(0).result->methods[1].confusion, lastResult().methods[1].confusion);
  EXPECT_FALSE(next.panel("overviewInformation").figure().empty());
  EXPECT_FALSE(next.bench.projects.hasUnsavedWork());
}

TEST_F(WindowWithWork, AChangedDatasetIsNoticed) {
  saveAs(project);
  fs::remove(bench.workspace.corpus()->dataset().samples[0].path);
  open(project);
  EXPECT_THAT(find<MessageBar>("problems").text().toStdString(), HasSubstr("has changed"));
  EXPECT_THAT(bench.workspace.runs(), SizeIs(1));
}

TEST_F(WindowWithWork, AMissingDatasetKeepsTheResultsAndCanBeLocated) {
  saveAs(project);
  const fs::path elsewhere = scratch.path() / "elsewhere";
  fs::rename(settings().data.path, elsewhere);
  open(project);
  EXPECT_FALSE(panel("overviewConfusion").figure().empty());
  EXPECT_FALSE(find("compare").isEnabled());
  inDialog([&] { clickButtonLabelled("Locate it…"); }, [&] { giveFile(elsewhere); });
  settle();
  EXPECT_THAT(all("problems"), IsEmpty());
  EXPECT_TRUE(fs::exists(lastResult().dataset.samples[0].path));
  EXPECT_TRUE(find("compare").isEnabled());
}

TEST_F(WindowWithWork, WorkIsDiscardedOnlyWithConsent) {
  const fs::path other = writeDataset(MediaKind::Image, "other");
  inDialog([&] { window.close(); }, [&] { clickButtonLabelled("Cancel"); });
  inDialog([&] { window.open(other); }, [&] { clickButtonLabelled("Cancel"); });
  settle();
  EXPECT_TRUE(window.isVisible());
  EXPECT_THAT(bench.workspace.runs(), SizeIs(1));
  inDialog([&] { window.open(other); }, [&] { clickButtonLabelled("Discard"); });
  settle();
  EXPECT_THAT(bench.workspace.runs(), IsEmpty());
}

TEST_F(WindowWithWork, TheWindowClosesOnlyOnceTheWorkIsWritten) {
  saveAs(project);
  type("bits", "4");
  fs::rename(project, scratch.path() / "aside");
  fs::create_directories(project / "in the way");
  inDialog([&] { window.close(); }, [&] { clickButtonLabelled("Save"); });
  settle();
  EXPECT_TRUE(window.isVisible());
  EXPECT_THAT(find<MessageBar>("problems").text().toStdString(), HasSubstr("work.lbpw"));

  fs::remove_all(project);
  inDialog([&] { window.close(); }, [&] { clickButtonLabelled("Save"); });
  settle();
  EXPECT_FALSE(window.isVisible());
  EXPECT_EQ(loadProject(project).settings.shared.at("bits"), "4");
}

TEST_F(WindowWithWork, WorkLeftByACrashIsRecoveredButNotThatOfALivingWindow) {
  const auto backup = [] {
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(RecoveryFile::folder(), absent))
      if (entry.path().extension() == kProjectExtension) return entry.path();
    return fs::path();
  };
  waitUntil([&] { return !backup().empty() && !loadProject(backup()).edited.empty(); });
  EXPECT_EQ(RecoveryFile::findOrphan(), nullptr);

  const fs::path orphan = RecoveryFile::folder() / "crashed.lbpw";
  fs::copy(backup(), orphan);
  {
    WindowDriver next;
    next.clickButtonLabelled("Recover it");
    next.settle();
    EXPECT_THAT(next.bench.workspace.runs(), SizeIs(1));
    EXPECT_THAT(next.bench.workspace.edited(), SizeIs(1));
    EXPECT_TRUE(next.bench.projects.hasUnsavedWork());
  }
  EXPECT_FALSE(fs::exists(orphan));
}

TEST_F(WindowWithWork, ADamagedProjectIsRefusedAndLeavesTheWork) {
  saveAs(project);
  open(scratch.write("damaged.lbpw", lbpw::testing::contentsOf(project).substr(0, 100)));
  EXPECT_THAT(find<MessageBar>("problems").text().toStdString(), HasSubstr("damaged.lbpw"));
  EXPECT_THAT(bench.workspace.runs(), SizeIs(1));
  EXPECT_EQ(bench.projects.file(), project);
}

TEST_F(WindowWithWork, TheUsersOwnCorrectionsAreNoChangeOfTheDataset) {
  go("Data", "Samples");
  clickRow("gallery", 1);
  click("exclude");
  saveAs(project);  // While the dataset is still being read again.
  open(project);
  EXPECT_THAT(all("problems"), IsEmpty());
  saveAs(project = scratch.file("again.lbpw"), "Ctrl+Shift+S");
  open(project);
  EXPECT_THAT(all("problems"), IsEmpty());
  fs::remove(bench.workspace.corpus()->dataset().samples[0].path);
  open(project);
  EXPECT_THAT(find<MessageBar>("problems").text().toStdString(), HasSubstr("has changed"));
}

TEST_F(WindowWithWork, AStudyIsShownOnlyWithItsOwnSamplesAndSettings) {
  const auto shownAfter = [&](const std::function<void()>& change) {
    change();
    go("Structures", "Information");
    return !all("studyScatter").empty();
  };
  click("protocolSection");
  EXPECT_FALSE(shownAfter([&] { type("seed", "2"); }));
  EXPECT_TRUE(shownAfter([&] { type("seed", "1"); }));
  EXPECT_FALSE(shownAfter([&] {
    go("Data", "Samples");
    click("exclude");
  }));
  EXPECT_TRUE(shownAfter([&] {
    go("Data", "Samples");
    click("undo");
  }));
  go("Data", "Samples");
  click("exclude");
  settle();
  bench.launcher.compareWith({"lbp"});
  go("Results", "Overview");
  EXPECT_TRUE(panel("overviewInformation").figure().empty());
}

TEST_F(WindowWithWork, UndoChangesOnlyWhatIsInSight) {
  const Structure drawn = bench.workspace.edited().at(0).set.structures.at(0);
  go("Data", "Quality");
  EXPECT_FALSE(find("undo").isEnabled());
  press("Ctrl+Z");
  go("Data", "Samples");
  click("exclude");
  go("Structures", "Edit");
  click("undo");
  click("redo");
  EXPECT_THAT(settings().data.corrections, SizeIs(1));
  go("Data", "Quality");
  for (int times = 0; times < 2; ++times) press("Ctrl+Z");
  EXPECT_THAT(settings().data.corrections, IsEmpty());
  go("Results", "Overview");
  press("Ctrl+Z");
  EXPECT_EQ(bench.workspace.edited().at(0).set.structures.at(0), drawn);
}

TEST_F(WindowWithWork, ReopeningBringsBackTheStudiesTheAuditAndTheSelection) {
  go("Structures", "Information");
  type("accuracyCount", "5");
  type("accuracyBits", "2");
  click("accuracy");
  settle();
  const std::string study = numbersOf("accuracyStudy");
  go("Data", "Quality");
  clickButtonLabelled("Check the labels");
  settle();
  const auto suspects = [](WindowDriver& driver) {
    const QAbstractItemModel& rows = *driver.find<QTableView>("suspects").model();
    QStringList cells;
    for (int cell = 0; cell < rows.rowCount() * 4; ++cell) cells << rows.index(cell / 4, cell % 4).data().toString();
    return cells;
  };
  const QStringList listed = suspects(*this);
  go("Data", "Samples");
  clickRow("gallery", 7);
  compare();
  go("Results", "Scores");
  clickRow("runs", 3);
  saveAs(project);

  WindowDriver next;
  next.open(project);
  EXPECT_EQ(next.bench.workspace.cursor().sample, 7);
  next.go("Results", "Scores");
  EXPECT_EQ(next.find<QTableView>("runs").selectionModel()->selectedRows().value(0).row(), 3);
  next.go("Structures", "Information");
  EXPECT_EQ(figures::toCsv(next.panel("accuracyStudy").figure().table()), study);
  next.go("Data", "Quality");
  EXPECT_THAT(listed, SizeIs(20 * 4));
  EXPECT_EQ(suspects(next), listed);
  EXPECT_FALSE(next.bench.projects.hasUnsavedWork());
}

}  // namespace lbpw::ui::testing
