#include <QUndoStack>

#include "core/base/error.hpp"
#include "tests/ui/window_fixture.hpp"
#include "ui/views/shell/classify_activity.hpp"

namespace lbpw::ui::testing {
namespace {

namespace fs = std::filesystem;

/// A job whose whole work is a row of marks on one file.
class TallyActivity : public Activity {
 public:
  explicit TallyActivity(Workbench& bench) : bench_(bench) {
    connect(&bench.workspace, &Workspace::replaced, &history_, &QUndoStack::clear);
  }

  Offer offer() override { return {.task = "tally", .title = "Keep a tally"}; }
  Views makeViews() override {
    QPushButton* mark = makeButton("Mark", "mark");
    mark->setProperty("history", QVariant::fromValue(&history_));
    connect(mark, &QPushButton::clicked, this, [this] {
      TaskWork work = bench_.workspace.taskWork();
      work.state += std::string("\0\xff", 2);
      bench_.workspace.setTaskWork([work] { return work; });
      history_.push(new QUndoCommand("mark"));
    });
    return {.pages = {{"Tally", makeLabel("The tally")}}, .settings = mark};
  }
  bool recognises(const fs::path& path) const override { return path.extension() == ".tally"; }
  void open(const Paths& paths) override { bench_.begin("tally", {.files = paths}); }
  QString workName() const override { return "marks"; }
  QUndoStack* history() override { return &history_; }

 private:
  Workbench& bench_;
  QUndoStack history_;
};

Activities classifyAndTally(Workbench& bench, FileCommands& files) {
  Activities activities;
  activities.push_back(std::make_unique<ClassifyActivity>(bench, files));
  activities.push_back(std::make_unique<TallyActivity>(bench));
  return activities;
}

}  // namespace

TEST(Activities, TheWindowShowsOnlyThePagesAndSettingsOfTheJobInHand) {
  const lbpw::testing::ScratchFolder scratch;
  WindowDriver driver(classifyAndTally);
  EXPECT_THAT(driver.words(), ::testing::AllOf(HasSubstr("Classify samples"), HasSubstr("Keep a tally")));
  EXPECT_THAT(driver.all("pages"), IsEmpty());

  driver.drop(scratch.write("a.tally", "x"));
  EXPECT_EQ(driver.find<QTabBar>("pages").count(), 1);
  EXPECT_THAT(driver.all("compare"), IsEmpty());
  driver.click("mark");
  EXPECT_EQ(driver.window.windowTitle(), "marks*");
  const QUndoStack& history = *driver.find("mark").property("history").value<QUndoStack*>();
  EXPECT_EQ(history.index(), 1);
  driver.press("Ctrl+Z");
  EXPECT_EQ(history.index(), 0);

  driver.inDialog([&] { driver.press("Ctrl+W"); }, [&] { driver.clickButtonLabelled("Discard"); });
  EXPECT_THAT(driver.all("mark"), IsEmpty());
  driver.click("recent");
  EXPECT_THAT(driver.words(), HasSubstr("The tally"));
}

TEST(Activities, AJobsWorkIsSavedAndItsFilesMoveWithTheProject) {
  const lbpw::testing::ScratchFolder scratch;
  WindowDriver driver(classifyAndTally);
  driver.open(scratch.write("here/a.tally", "x"));
  driver.click("mark");
  driver.inDialog([&] { driver.press("Ctrl+S"); }, [&] { driver.giveFile(scratch.path() / "here/work.lbpw"); });
  driver.settle();
  fs::rename(scratch.path() / "here", scratch.path() / "there");

  WindowDriver next(classifyAndTally);
  next.open(scratch.path() / "there/work.lbpw");
  EXPECT_THAT(next.words(), HasSubstr("The tally"));
  EXPECT_EQ(next.bench.workspace.taskWork().state, std::string("\0\xff", 2));
  EXPECT_THAT(next.bench.workspace.taskWork().files, ElementsAre(scratch.path() / "there/a.tally"));
  EXPECT_THROW(saveProject(next.bench.workspace.snapshot()(), scratch.path() / "there/a.tally"), Error);

  WindowDriver without;
  without.open(scratch.path() / "there/work.lbpw");
  EXPECT_THAT(without.find<MessageBar>("problems").text().toStdString(), HasSubstr("tally"));
}

}  // namespace lbpw::ui::testing
