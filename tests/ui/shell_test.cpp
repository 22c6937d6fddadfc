#include <QScreen>

#include <QTextBlock>
#include "tests/ui/window_fixture.hpp"
#include "ui/models/recent_list.hpp"
#include "ui/views/widgets/manual.hpp"

namespace lbpw::ui::testing {

TEST_F(Window, ItOpensInsideTheScreen) {
  Workbench other;
  const MainWindow fresh(other);
  const QSize room = fresh.screen()->availableSize();
  EXPECT_EQ(fresh.size().boundedTo(room), fresh.size());
}

TEST_F(Window, EveryPageFitsHalfOfALargeScreenAndTheHeightOfASmallOne) {
  open(writeDataset());
  type("bits", "3");
  type("layout", "2x2");
  compare();
  go("Model");
  pickFromMenu("trainOther", "MCMI");
  // The sidebar and the margins take the rest of 960 pixels.
  const QSize room(960 - (window.width() - window.pages()->width()), 560);
  visitEveryView([&](const QString& place) {
    const QSize needed = window.pages()->currentView()->minimumSizeHint();
    EXPECT_TRUE(needed.boundedTo(room) == needed)
        << place.toStdString() << ": " << needed.width() << 'x' << needed.height();
  });
}

TEST_F(Window, ClassifyingHasAtMostTwentyPagesAndSubPagesAndTheManualHasEach) {
  open(writeDataset());
  int tabs = 0;
  for (const QTabBar* bar : window.findChildren<QTabBar*>()) tabs += bar->count();
  EXPECT_LE(tabs, 20);

  type("bits", "2");
  compare();
  ManualBrowser manual;
  std::set<QString> topics;
  visitEveryView([&](const QString& place) {
    const QString topic = *topics.insert(manualTopicIn(window)).first;
    EXPECT_TRUE(manual.showTopic(topic)) << place.toStdString() << ": " << topic.toStdString();
  });
  EXPECT_GE(topics.size(), 12U);
  EXPECT_FALSE(manual.showTopic("window.md#no-such-heading"));
  EXPECT_FALSE(manual.showTopic("no-such-page.md"));
}

TEST_F(Window, HelpOpensTheManualAtThePageInViewWithItsPictures) {
  open(writeDataset());
  go("Structures", "Edit");
  press("F1");
  auto& manual = find<QTextBrowser>("manualText");
  EXPECT_THAT(manual.cursorForPosition({60, 24}).block().text().toStdString(),
              ::testing::AnyOf("Edit", HasSubstr("Each free cell")));
  EXPECT_FALSE(manual.document()
                   ->resource(QTextDocument::ImageResource, QUrl("images/side-by-side.png"))
                   .value<QImage>()
                   .isNull());
  manual.setSource(QUrl("methods.md"));
  EXPECT_EQ(manual.source(), QUrl("qrc:/docs/methods.md"));
  click("manualBack");
  EXPECT_EQ(manual.source().fileName(), "structures.md");
}

TEST_F(Window, TheOverviewShowsOnlyAStudyOfItsRunsSettings) {
  open(writeDataset());
  type("bits", "4");
  compare();
  EXPECT_EQ(bench.workspace.study().found.value_or(InformationStudy{}).settings.bits, 4);
  EXPECT_FALSE(panel("overviewInformation").figure().empty());
  bench.launcher.study(6, 10);
  settle();
  EXPECT_TRUE(panel("overviewInformation").figure().empty());
  clickButtonLabelled("Run the study");
  settle();
  EXPECT_FALSE(panel("overviewInformation").figure().empty());
}

TEST(Workspace, ARunThatWasRemovedStaysAwayWhenMoreOfItArrives) {
  Workspace workspace;
  const ui::Run run{workspace.runs.reserveId(), std::make_shared<const ExperimentResult>()};
  workspace.runs.put(run);
  workspace.runs.remove(run.id);
  workspace.runs.put(run);
  EXPECT_THAT(workspace.runs(), IsEmpty());
}

TEST(RecentList, KeepsEveryOptionOfASource) {
  const DataSource source{.path = "/data/caf\xe9", .labelPattern = "(.)_", .groupPattern = "_(.)", .exclude = "tmp"};
  rememberOpened({source, TaskKind::Segment});
  EXPECT_EQ(DataSource(recentlyOpened().at(0)), source);
  EXPECT_EQ(recentlyOpened().at(0).task, TaskKind::Segment);
  forgetOpened();
  EXPECT_THAT(recentlyOpened(), IsEmpty());
}

}  // namespace lbpw::ui::testing
