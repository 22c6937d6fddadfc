#include <QAbstractItemView>
#include <QLineEdit>
#include <opencv2/imgcodecs.hpp>

#include "tests/ui/window_fixture.hpp"
#include "ui/models/recent_list.hpp"
#include "ui/views/widgets/theme.hpp"

namespace lbpw::ui::testing {

INSTANTIATE_TEST_SUITE_P(On, OpenWindow, ::testing::Values(MediaKind::Image, MediaKind::Clip),
                         [](const auto& kind) { return kind.param == MediaKind::Image ? "Images" : "Clips"; });

TEST_F(Window, TheBuiltInSamplesOpenAndAreMarkedAsSynthetic) {
  click("videoSample");
  settle();
  EXPECT_EQ(text("datasetName"), "Synthetic video sample");
  EXPECT_EQ(bench.workspace.corpus()->kind(), MediaKind::Clip);
}

TEST_F(Window, AFolderOpensByDialogAndThenFromTheRecentList) {
  const std::filesystem::path folder = writeDataset();
  inDialog([&] { press("Ctrl+O"); }, [&] { giveFile(folder); });
  settle();
  EXPECT_EQ(text("datasetFacts"), "30 images in 3 classes");

  WindowDriver next;
  next.click("recent");
  next.settle();
  EXPECT_EQ(next.bench.workspace.settings().data.path, folder);
}

TEST_F(Window, ADroppedFolderOpensEvenIfItsNameIsNotUtf8) {
  const std::filesystem::path folder = writeDataset(MediaKind::Image, "caf\xe9 & <b>");
  drop(folder);
  EXPECT_EQ(settings().data.path, folder);
  EXPECT_EQ(recentlyOpened().front().path, folder);
}

TEST_F(Window, AFolderThatIsNoDatasetIsExplainedAndLeavesTheOpenOne) {
  const std::filesystem::path folder = writeDataset();
  open(folder);
  open(scratch.path() / "nowhere");
  EXPECT_THAT(find<MessageBar>("problems").text().toStdString(), HasSubstr("nowhere"));
  EXPECT_EQ(settings().data.path, folder);
  EXPECT_NE(bench.workspace.corpus(), nullptr);
}

TEST_F(Window, LabelsCanComeFromFileNames) {
  const std::filesystem::path flat = scratch.file("flat/x").parent_path();
  for (int number = 0; const Sample& sample : listDataset({writeDataset()}).samples)
    std::filesystem::copy(sample.path, flat / ((sample.label == 0 ? "oak_" : "ash_") + std::to_string(number++) +
                                               sample.path.extension().string()));
  inDialog([&] { click("openWithOptions"); },
           [&] {
             type("path", flat.c_str());
             type("pattern", "^([a-z]+)_");
             settle();
             EXPECT_THAT(text("found"), HasSubstr("30 samples in 2 classes"));
             click("open");
           });
  settle();
  EXPECT_THAT(bench.workspace.corpus()->dataset().classes, ElementsAre("ash", "oak"));
}

TEST_F(Window, EveryViewCopesWithADatasetThatCannotBeLearnedFrom) {
  for (const SyntheticSpec& spec : {SyntheticSpec{1, 3, {16, 16}}, {2, 1, {16, 16}}, {2, 6, {4, 4}}}) {
    WindowDriver other;
    const std::filesystem::path folder = scratch.path() / std::to_string(spec.perClass);
    for (int label = 0; label < spec.classes; ++label)
      for (int index = 0; index < spec.perClass; ++index) {
        const std::string file = folder / std::to_string(label) / (std::to_string(index) + ".png");
        cv::imwrite(scratch.file(file),
                    syntheticPicture({}, label, index).frames[0]({0, 0, spec.shape.width, spec.shape.height}));
      }
    other.open(folder);
    if (other.bench.workspace.corpus()) other.click("compare");
    other.settle();
    EXPECT_THAT(other.all("problems"), SizeIs(1)) << folder;
    for (const char* view : {"Selection", "Bits", "Information", "Codes", "Edit", "Trials"})
      other.go("Structures", view);
    EXPECT_THAT(other.bench.workspace.runs(), IsEmpty());
  }
}

TEST_F(Window, SkippedFilesAreListedWithTheirReasons) {
  const std::filesystem::path folder = writeDataset();
  scratch.write(listDataset({folder}).samples.front().path.parent_path() / "broken.png", "no picture");
  open(folder);
  go("Data", "Quality");
  const QAbstractItemModel& skipped = *find<QAbstractItemView>("skipped").model();
  EXPECT_TRUE(skipped.index(0, 0).data().toString().endsWith("broken.png"));
  EXPECT_EQ(skipped.index(0, 1).data().toString().toStdString(), bench.workspace.corpus()->dataset().skipped[0].reason);
  EXPECT_THAT(text("skipReason"), HasSubstr(bench.workspace.corpus()->dataset().skipped[0].reason));
}

TEST_F(Window, GroupsAndFilesToLeaveOutCanComeFromFileNames) {
  open(writeDataset());
  inDialog([&] { click("labelOptions"); },
           [&] {
             type("groupPattern", "-(\\d+)\\.");
             type("excludePattern", "010");
             settle();
             EXPECT_THAT(text("found"), ::testing::AllOf(HasSubstr("27 samples"), HasSubstr("9 groups")));
             click("open");
           });
  settle();
  EXPECT_EQ(bench.workspace.corpus()->size(), 27);
  EXPECT_EQ(bench.workspace.corpus()->dataset().samples[1].group, "002");
}

TEST_F(Window, SearchingNarrowsTheGalleryToNamesWithEveryWord) {
  open(writeDataset());
  const QAbstractItemModel& gallery = *find<QAbstractItemView>("gallery").model();
  for (const auto& [words, found] : {std::pair("004", kClasses), {"FINE-weave 004", 1}, {"textures", 0}}) {
    type("search", words);
    settle();
    EXPECT_EQ(gallery.rowCount(), found) << words;
  }
  EXPECT_FALSE(find("exclude").isEnabled());
}

TEST_F(Window, AnExcludedSampleLeavesTheDatasetUntilItIsRestored) {
  open(writeDataset());
  const std::vector<Sample> all = bench.workspace.corpus()->dataset().samples;
  clickRow("classes", 2);
  for (int round = 0; round < 3; ++round) {
    clickRow("gallery", 1);
    click("exclude");
    settle();
  }
  click("undo");
  settle();
  const Corpus& corpus = *bench.workspace.corpus();
  EXPECT_EQ(corpus.size(), kClasses * kPerClass - 2);
  EXPECT_EQ(corpus.dataset().samples[kPerClass + 1], all[kPerClass + 3]);
  EXPECT_EQ(corpus.dataset().samples[bench.workspace.cursor().sample], all[kPerClass + 4]);
  EXPECT_EQ(find<QAbstractItemView>("gallery").model()->rowCount(), kPerClass - 2);
  go("Data", "Quality");
  click("restore");
  settle();
  EXPECT_THAT(settings().data.corrections, SizeIs(1));
  click("restoreAll");
  settle();
  EXPECT_EQ(bench.workspace.corpus()->dataset().samples, all);
}

TEST_F(Window, DuplicatesAreListedTogether) {
  const std::filesystem::path folder = writeDataset();
  const std::filesystem::path first = listDataset({folder}).samples.front().path;
  cv::imwrite(first.parent_path() / "again.jpg", cv::imread(first));
  open(folder);
  go("Data", "Quality");
  EXPECT_EQ(find<QAbstractItemView>("duplicatesGallery").model()->rowCount(), 2);
}

TEST_F(Window, AClipPlaysToItsEnd) {
  open(writeDataset(MediaKind::Clip));
  std::vector<int> frames;
  QObject listener;
  QObject::connect(&bench.workspace.cursor, &Part::changed, &listener,
                   [&] { frames.push_back(bench.workspace.cursor().frame); });
  click("play");
  waitUntil([&] { return frames.size() == 5 && find<QPushButton>("play").text() == "Play"; });
  EXPECT_THAT(frames, ElementsAre(1, 2, 3, 4, 5));
}

TEST_P(OpenWindow, ChoosingAClassNarrowsTheGalleryAndAThumbnailChoosesTheSample) {
  auto& gallery = find<QAbstractItemView>("gallery");
  EXPECT_EQ(gallery.model()->rowCount(), kClasses * kPerClass);
  clickRow("classes", 2);
  EXPECT_EQ(gallery.model()->rowCount(), kPerClass);
  settle();
  const QImage before = looks("original");
  clickRow("gallery", 3);
  QTest::keyClick(&gallery, Qt::Key_Left);
  settle();
  EXPECT_EQ(bench.workspace.cursor().sample, kPerClass + 2);
  EXPECT_NE(looks("original"), before);
}

TEST_P(OpenWindow, OnlyAClipHasAScrubberAndItChangesTheFrame) {
  ASSERT_THAT(all("frame"), SizeIs(clips() ? 1 : 0));
  if (!clips()) return;
  const QImage before = looks("original");
  QTest::keyClick(&find("frame"), Qt::Key_End);
  settle();
  EXPECT_THAT(words(), HasSubstr("Frame 6 of 6"));
  EXPECT_NE(looks("original"), before);
}

TEST_P(OpenWindow, PreprocessingIsPreviewedAndReachesThePixels) {
  EXPECT_TRUE(panel("processed").figure().empty());
  click("moreSection");
  click("preprocessingSection");
  choose("resize", "To a shortest side");
  type("shortestSide", "16");
  click("tanTriggs");
  settle();
  EXPECT_FALSE(panel("processed").figure().empty());
  EXPECT_EQ(bench.workspace.corpus()->options().preprocessing, (Preprocessing{.shortestSide = 16, .tanTriggs = true}));
}

TEST_F(Window, TheDarkAppearanceReachesTheFigures) {
  open(writeDataset());
  go("Data", "Quality");
  EXPECT_GT(looks("classSizes").pixelColor(0, 0).lightness(), 200);
  chooseAppearance(Appearance::Dark);
  EXPECT_LT(looks("classSizes").pixelColor(0, 0).lightness(), 60);
  chooseAppearance(Appearance::System);
}

TEST_F(Window, TheSuggestedGroupPatternKeepsEveryClassInTheTest) {
  for (int number = 0; const Sample& sample : listDataset({writeDataset()}).samples) {
    const std::string label = "p" + std::to_string(sample.label);
    std::filesystem::copy(sample.path,
                          scratch.file(fmt::format("named/{0}/{0}_s{1}_{2}.png", label, number % 5, number)));
    ++number;
  }
  inDialog([&] { click("openWithOptions"); },
           [&] {
             type("path", (scratch.path() / "named").c_str());
             type("groupPattern", "^(p1)_");
             settle();
             EXPECT_THAT(text("found"), HasSubstr("all of 'p1', which could then not be tested"));
             EXPECT_FALSE(find<QPushButton>("open").isDefault());
             type("groupPattern", find<QLineEdit>("groupPattern").placeholderText().section(' ', 1, 1));
             settle();
             EXPECT_THAT(text("found"), HasSubstr("15 groups"));
             click("open");
           });
  settle();
  compare();
  EXPECT_THAT(lastResult().methods.at(0).recall,
              ::testing::AllOf(SizeIs(kClasses), ::testing::Each(::testing::Ne(std::nullopt))));
}

}  // namespace lbpw::ui::testing
