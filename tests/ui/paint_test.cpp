#include <QComboBox>
#include <QListWidget>
#include <QMessageBox>
#include <QPushButton>
#include <QSpinBox>
#include <QTabBar>
#include <QTableView>
#include <QWheelEvent>
#include <nlohmann/json.hpp>

#include "core/codecs/decode.hpp"
#include "core/codecs/image_writer.hpp"
#include "core/codecs/volume_writer.hpp"
#include "core/evaluation/runner.hpp"
#include "core/store/model_file.hpp"
#include "tests/ui/driver/painting.hpp"
#include "tests/ui/window_fixture.hpp"
#include "ui/views/widgets/gallery.hpp"

namespace lbpw::ui::testing {
namespace {

/// Noise that is drawn out by `step`.
cv::Mat drawnOutNoise(cv::Size size, cv::Point step, int seed) {
  cv::Mat noise(size + cv::Size(2, 2), CV_8U);
  cv::RNG(seed + 1).fill(noise, cv::RNG::UNIFORM, 20, 60);
  return noise(cv::Rect({}, size)) + noise(cv::Rect(step, size)) + noise(cv::Rect(2 * step, size));
}

}  // namespace

class Painter : public Window {
 protected:
  /// The left half has one texture and the right another.
  std::filesystem::path writeHalves(const std::string& name, int seed) {
    cv::Mat image;
    cv::hconcat(drawnOutNoise({64, 96}, {1, 0}, seed), drawnOutNoise({64, 96}, {0, 1}, seed + 50), image);
    writeImage(scratch.file(name), image);
    return scratch.file(name);
  }

  /// Six good parts to learn from; two good ones and two with a hole to test.
  std::filesystem::path writeParts() {
    for (int index = 0; index < 10; ++index) {
      cv::Mat surface = drawnOutNoise({64, 64}, {1, 0}, index);
      if (index >= 8) surface({20, 30, 9, 9}) = 30;
      const std::string folder = index < 6 ? "parts/train/good/" : index < 8 ? "parts/test/good/" : "parts/test/hole/";
      writeImage(scratch.file(folder + std::to_string(index) + ".png"), surface);
    }
    return scratch.path() / "parts";
  }

  void saveAs(const std::filesystem::path& file) {
    inDialog([&] { press("Ctrl+S"); }, [&] { giveFile(file); });
    settle();
  }

  const Painting& painting() const { return bench.workspace.painting(); }
  std::string problem() { return all("problems").empty() ? "" : find<MessageBar>("problems").text().toStdString(); }

  void openFor(const QString& button, const std::filesystem::path& path) {
    inDialog([&] { click(button); }, [&] { giveFile(path); });
    settle();
  }

  void paintHalves() {
    dragOver(*this, {{20, 10}, {24, 85}});
    press("2");
    dragOver(*this, {{105, 10}, {100, 85}});
    settle();
  }

  QColor colourAt(cv::Point pixel) {
    auto& canvas = find<PaintCanvas>("canvas");
    return canvas.grab().toImage().pixelColor(canvas.placeOf(pixel).toPoint());
  }
};

TEST_F(Painter, StrokesLabelEveryPixelAndAreSavedReopenedAndExported) {
  openFor("segmentImages", writeHalves("images/a.png", 1));
  EXPECT_THAT(text("paintStatus"), HasSubstr("at least two classes"));
  paintHalves();
  EXPECT_THAT(text("paintStatus"), HasSubstr("This model uses"));
  EXPECT_GT(colourAt({45, 50}).blue(), colourAt({45, 50}).red());
  EXPECT_GT(colourAt({85, 50}).red(), colourAt({85, 50}).blue());
  EXPECT_THAT(numbersOf("pixelStructures"), HasSubstr("scale 1, sign"));
  find<QListWidget>("paintClasses").item(1)->setText("right");
  inDialog([&] { press("Ctrl+S"); }, [&] { giveFile(scratch.file("work.lbpw")); });
  settle();
  press("Ctrl+W");

  open(scratch.file("work.lbpw"));
  std::filesystem::create_directory(scratch.file("maps"));
  openFor("exportMaps", scratch.file("maps"));
  const cv::Mat map = readStoredImage(scratch.file("maps/a.png")).pixels;
  EXPECT_GT(cv::countNonZero(map.colRange(0, 64) == 1) + cv::countNonZero(map.colRange(64, 128) == 2),
            0.95 * map.total());
  EXPECT_THAT(lbpw::testing::contentsOf(scratch.file("maps/area-shares.csv")),
              ::testing::StartsWith("path,Class 1,right,skipped\n"));

  openFor("exportStrokes", scratch.path());
  const Dataset exported = listDataset({scratch.path()}, TaskKind::Segment);
  EXPECT_THAT(exported.legend.names(), ElementsAre("Class 1", "right"));
  const cv::Mat strokes = exported.samples.at(0).pixelLabels->read(map.size());
  EXPECT_EQ(strokes.at<uchar>(10, 105), 1);
  EXPECT_EQ(strokes.at<uchar>(50, 64), kUnlabelled);
  const Experiment plain{.methods = {automaticMethod()}, .task = SegmentTask()};
  const Segmenter fromFiles = Segmenter::train(plain, corpusOf(plain, exported));
  const Picture picture = fromFiles.input().open(scratch.file("images/a.png")).still();
  EXPECT_EQ(cv::norm(fromFiles.probabilities(picture)[0], bench.models.model<Segmenter>()->probabilities(picture)[0]),
            0);
  EXPECT_EQ(cv::countNonZero(fromFiles.segment(picture).labels + 1 != map), 0);

  go("Areas");
  const QAbstractItemModel& shares = *find<QTableView>("areaShares").model();
  EXPECT_NEAR(shares.index(0, 2).data().toString().chopped(1).toDouble(), 50, 5);
}

TEST_F(Painter, ObjectsAreMeasuredInATableThatIsLinkedToTheImages) {
  cv::Mat image = drawnOutNoise({128, 96}, {1, 0}, 1) / 3;
  image({10, 10, 30, 30}) += 150;
  writeImage(scratch.file("images/b.png"), image);
  image({70, 40, 40, 40}) += 150;
  writeImage(scratch.file("images/a.png"), image);
  openFor("segmentFolder", scratch.path() / "images");
  dragOver(*this, {{5, 60}, {55, 60}, {55, 10}, {120, 20}});
  press("2");
  dragOver(*this, {{76, 46}, {104, 74}});
  dragOver(*this, {{16, 16}, {34, 34}});
  type("pixelSize", "2");
  EXPECT_THAT(words(), HasSubstr("such as 0.5um"));
  type("pixelSize", "2um");
  go("Objects");
  auto& table = find<QTableView>("objects");
  ASSERT_EQ(table.model()->rowCount(), 2);
  EXPECT_THAT(numbersOf("figure"), HasSubstr("from (um)"));
  dragOver(*this, {{90, 60}});
  EXPECT_NEAR(table.currentIndex().siblingAtColumn(1).data().toString().chopped(4).toDouble(), 4 * 40 * 40, 1300);

  click("allImages");
  settle();
  clickRow("objects", 2);
  settle();
  EXPECT_EQ(bench.workspace.cursor().sample, 1);
  type("leastArea", "5000 um2");
  settle();
  openFor("exportObjects", scratch.file("objects.csv"));
  EXPECT_THAT(lbpw::testing::contentsOf(scratch.file("objects.csv")),
              AllOf(HasSubstr("a.png,Class 2,1,"), ::testing::Not(HasSubstr("b.png"))));

  go("Areas");
  std::filesystem::create_directory(scratch.file("probabilities"));
  openFor("exportProbabilities", scratch.file("probabilities"));
  EXPECT_GT(readStoredImage(scratch.file("probabilities/a.tif")).pixels.at<cv::Vec2f>(60, 90)[1], 0.5);

  saveAs(scratch.file("work.lbpw"));
  const Painting stored = loadProject(scratch.file("work.lbpw")).painting;
  EXPECT_EQ(stored.pixelSize, (PixelSize{2, 2, "um"}));
  EXPECT_EQ(stored.objects, (ObjectSettings{{5000, "um"}}));
}

TEST_F(Painter, TheDisplayChangesTheViewAndNotTheModel) {
  cv::Mat1w image(96, 128, 1000);
  image.colRange(64, 128) = 1200;
  image(0, 0) = 65535;
  writeImage(scratch.file("hot.png"), image);
  openFor("segmentImages", scratch.file("hot.png"));
  EXPECT_EQ(colourAt({85, 50}), QColor(Qt::white));
  paintHalves();
  choose("overlay", "No overlay");
  const int version = bench.models.version();
  click("display");
  find<QDoubleSpinBox>("channelWhite").setValue(2000);
  settle();
  EXPECT_EQ(colourAt({85, 50}), QColor(51, 51, 51));
  const Project kept = bench.workspace.snapshot()();
  find<QPushButton>("automaticContrast").click();
  EXPECT_EQ(colourAt({85, 50}), QColor(Qt::white));
  EXPECT_EQ(bench.models.version(), version);

  saveProject(kept, scratch.file("work.lbpw"));
  bench.workspace.reset(loadProject(scratch.file("work.lbpw")));
  settle();
  EXPECT_EQ(colourAt({85, 50}), QColor(51, 51, 51));
}

TEST_F(Painter, AVolumeIsPaintedOnAnySectionAndMappedMeasuredSavedAndExportedWhole) {
  // A bright block in sections 3 to 6.
  const std::filesystem::path file = scratch.file("images/block.tif");
  writeVolume(file, {64, 48, 8, 1, {1, 1, 4, "um"}}, [](const SectionSink& sink) {
    for (int z = 0; z < 8; ++z) {
      cv::Mat section = drawnOutNoise({64, 48}, {1, 0}, z) / 3;
      if (z >= 2 && z < 6) section({20, 10, 30, 30}) += 150;
      sink(section);
    }
  });
  openFor("segmentImages", file);
  EXPECT_EQ(find<QSlider>("section").value(), 5);
  dragOver(*this, {{5, 5}, {8, 44}, {60, 45}});
  press("2");
  press(",");
  settle();
  dragOver(*this, {{26, 16}, {44, 34}});
  settle();
  const auto isBlock = [&](const char* name, cv::Point pixel) {
    auto& canvas = find<PaintCanvas>(name);
    const QColor colour = canvas.grab().toImage().pixelColor(canvas.placeOf(pixel).toPoint());
    return colour.red() > colour.blue();
  };
  EXPECT_TRUE(isBlock("canvas", {42, 16}));
  EXPECT_TRUE(isBlock("cutAlongRow", {30, 18}));
  EXPECT_FALSE(isBlock("cutAlongRow", {8, 18}));
  EXPECT_TRUE(isBlock("cutAlongColumn", {20, 18}));

  QWheelEvent wheel({}, {}, {}, {0, -240}, {}, {}, Qt::NoScrollPhase, false);
  QApplication::sendEvent(&find("canvas"), &wheel);
  settle();
  EXPECT_EQ(find<QSlider>("section").value(), 6);
  auto& cut = find<PaintCanvas>("cutAlongRow");
  for (const auto type : {QEvent::MouseButtonPress, QEvent::MouseButtonRelease})
    sendLeftButton(cut, type, cut.placeOf({10, 1}));
  settle();
  EXPECT_EQ(find<QSlider>("section").value(), 1);
  EXPECT_FALSE(isBlock("canvas", {42, 16}));
  press("L");
  settle();
  EXPECT_EQ(find<QSlider>("section").value(), 4);

  go("Objects");
  type("leastArea", "500 um3");
  settle();
  const QAbstractItemModel& table = *find<QTableView>("objects").model();
  ASSERT_EQ(table.rowCount(), 1);
  EXPECT_NEAR(table.index(0, 1).data().toString().chopped(4).toDouble() / (30 * 30 * 16), 1, 0.25);

  saveAs(scratch.file("work.lbpw"));
  const Painting stored = loadProject(scratch.file("work.lbpw")).painting;
  EXPECT_EQ(stored, painting());
  EXPECT_EQ(stored.strokesOn(file).at(1).frame, 3);
  openFor("exportStrokes", scratch.path());
  const Experiment plain{.methods = {automaticMethod()}, .task = SegmentTask()};
  const Segmenter fromFiles =
      Segmenter::train(plain, corpusOf(plain, listDataset({scratch.path()}, TaskKind::Segment)));
  EXPECT_TRUE(fromFiles.save()["regions"] == bench.models.model<Segmenter>()->save()["regions"]);
}

TEST_F(Painter, NumberedImagesBecomeAVolumeWithAVoxelSize) {
  for (int z = 1; z <= 3; ++z) writeHalves("sections/s" + std::to_string(z) + ".png", z);
  openFor("segmentFolder", scratch.path() / "sections");
  EXPECT_THAT(all("section"), IsEmpty());
  click("asVolumes");
  settle();
  EXPECT_EQ(find<QSlider>("section").maximum(), 3);
  type("pixelSize", "9x9x47 nm");
  settle();
  EXPECT_EQ(bench.workspace.corpus()->geometry(0).spacing, (Spacing{9, 9, 47, "nm"}));
  paintHalves();
  EXPECT_THAT(text("paintStatus"), HasSubstr("This model uses"));
}

TEST_F(Painter, StrokesThatCameWithADatasetCanBeExported) {
  writeHalves("set/images/a.png", 1);
  cv::Mat scribbles = cv::Mat::zeros(96, 128, CV_8U);
  scribbles.col(20) = 1;
  scribbles.col(100) = 2;
  writeImage(scratch.file("set/scribbles/a.png"), scribbles);
  openFor("segmentFolder", scratch.path() / "set");
  std::filesystem::create_directory(scratch.file("out"));
  openFor("exportStrokes", scratch.file("out"));
  EXPECT_EQ(cv::norm(readStoredImage(scratch.file("out/scribbles/a.png")).pixels, scribbles), 0);
}

TEST_F(Painter, TheEraserPolygonsAndUndoChangeWhatIsLearnedFrom) {
  openFor("segmentImages", writeHalves("a.png", 1));
  paintHalves();
  press("E");
  type("brushSize", "40");
  dragOver(*this, {{105, 0}, {100, 95}});
  settle();
  EXPECT_THAT(text("paintStatus"), HasSubstr("at least two classes"));
  EXPECT_FALSE(find<QPushButton>("saveModel").isEnabled());
  press("Ctrl+Z");
  settle();
  EXPECT_TRUE(find<QPushButton>("saveModel").isEnabled());

  press("Ctrl+Z");
  press("P");
  for (const cv::Point corner : {cv::Point(90, 10), cv::Point(120, 10), cv::Point(110, 80)}) dragOver(*this, {corner});
  press("Return");
  settle();
  EXPECT_THAT(find<QListWidget>("paintImages").item(0)->text().toStdString(), HasSubstr("2 strokes"));
  EXPECT_GT(colourAt({85, 50}).red(), colourAt({85, 50}).blue());
}

TEST_F(Painter, SelectorsAreComparedOnTheStrokesAndASavedModelLabelsOtherImages) {
  openFor("segmentImages", writeHalves("a.png", 1));
  paintHalves();
  compare();
  ASSERT_THAT(lastResult().methods, SizeIs(allCodeSettings().size()));
  EXPECT_GT(lastResult().methods[0].measurements[0].value, 0.8);
  EXPECT_THAT(text("caution"), HasSubstr("Only one image has labels"));
  EXPECT_THAT(numbersOf("figure"), HasSubstr("Fixed codes"));
  openFor("saveModel", scratch.file("halves.lbpm"));

  inDialog([&] { drop(scratch.file("halves.lbpm")); }, [&] { clickButtonLabelled("Discard"); });
  settle();
  openFor("addImages", writeHalves("b.png", 2));
  EXPECT_THAT(text("paintStatus"), HasSubstr("This model uses"));
  EXPECT_GT(colourAt({100, 50}).red(), colourAt({100, 50}).blue());
}

TEST_F(Painter, OneButtonTrainsAnInspectorWhoseThresholdCanBeDragged) {
  open(writeParts());
  click("trainInspector");
  settle();
  clickRow("paintImages", 9);
  settle();
  EXPECT_THAT(text("paintStatus"), ::testing::StartsWith("Defective"));
  EXPECT_THAT(find<QListWidget>("paintImages").item(6)->text().toStdString(), HasSubstr("good"));

  go("Threshold");
  EXPECT_THAT(words(), ::testing::AllOf(HasSubstr("Misses: 0"), HasSubstr("False alarms: 0")));
  EXPECT_FALSE(panel("imageRoc").figure().empty());
  figures::FigureWidget& scores = *panel("inspectionScores").view();
  const QPoint low = scores.findPart([](const figures::Part& part) { return part.index < 40; }).value_or(QPoint());
  sendLeftButton(scores, QEvent::MouseButtonPress, low + QPoint(200, 0));
  sendLeftButton(scores, QEvent::MouseMove, low);
  sendLeftButton(scores, QEvent::MouseButtonRelease, low);
  settle();
  EXPECT_THAT(words(), HasSubstr("False alarms: 2"));
  openFor("saveModel", scratch.file("parts.lbpm"));
  EXPECT_LT(loadModel<Inspector>(scratch.file("parts.lbpm")).threshold(), 0.4);
  press("Ctrl+Z");
  settle();
  EXPECT_THAT(words(), HasSubstr("False alarms: 0"));
}

TEST_F(Painter, TheLineCountsThePartsThatComeIntoAFolder) {
  const std::filesystem::path parts = writeParts();
  open(parts);
  click("trainInspector");
  go("Line");
  const std::filesystem::path camera = scratch.path() / "camera";
  create_directory(camera);
  inDialog([&] { click("watch"); }, [&] { giveFile(camera); });
  const std::vector<Sample> samples = listDataset({parts}, TaskKind::Inspect).samples;
  copy_file(samples.at(6).path, camera / "1.png");
  copy_file(samples.at(9).path, camera / "2.png");
  waitUntil([&] { return words().find("1 good, 1 defective, 0 invalid") != std::string::npos; });
  EXPECT_EQ(panel("scoreTrend").figure().table().rows.size(), 2U);
  click("watch");
  settle();
  EXPECT_THAT(words(), HasSubstr("Stopped"));
}

TEST_F(Painter, EachTaskShowsItsOwnPagesAndComesBackFromTheRecentList) {
  writeHalves("tiles/a.png", 1);
  openFor("segmentFolder", scratch.path() / "tiles");
  EXPECT_EQ(find<QTabBar>("pages").tabText(0), "Paint");
  EXPECT_THAT(all("findBest"), IsEmpty());
  paintHalves();
  EXPECT_EQ(window.windowTitle(), "tiles*");
  inDialog([&] { press("Ctrl+W"); }, [&] { clickButtonLabelled("Discard"); });
  EXPECT_THAT(all("canvas"), IsEmpty());
  click("recent");
  settle();
  EXPECT_THAT(text("paintStatus"), HasSubstr("at least two classes"));
  open(writeParts());
  EXPECT_EQ(find<QTabBar>("pages").tabText(0), "Inspect");
  visitEveryView([](const QString&) {});
}

TEST_F(Painter, RunsOfASegmenterKeepGroupsTogetherAndAreReportedAndStored) {
  for (int index = 0; index < 4; ++index)
    writeHalves("tiles/s" + std::to_string(index / 2) + "_" + std::to_string(index) + ".png", index);
  openFor("segmentFolder", scratch.path() / "tiles");
  for (int image = 0; image < 4; ++image) {
    clickRow("paintImages", image);
    settle();
    press("1");
    paintHalves();
  }
  click("protocolSection");
  type("groupPattern", "^(s\\d)_");
  settle();
  click("test");
  settle();
  choose("pixelMethod", "Fixed codes");
  click("test");
  settle();
  ASSERT_THAT(lastResult().splits, SizeIs(2));
  EXPECT_THAT(lastResult().splits[0].test, ::testing::AnyOf(ElementsAre(0, 1), ElementsAre(2, 3)));

  auto& table = find<QTableView>("runs");
  EXPECT_EQ(table.model()->headerData(4, Qt::Horizontal), "Mean IoU");
  QTest::mouseClick(table.viewport(), Qt::LeftButton, Qt::ControlModifier,
                    table.visualRect(table.model()->index(1, 0)).center());
  go("Results", "Tests");
  EXPECT_EQ(find<QTableView>("tests").model()->rowCount(), 1);
  inDialog([&] { press("Ctrl+Shift+E"); }, [&] { giveFile(scratch.file("report.html")); });
  waitUntil([&] { return std::filesystem::exists(scratch.file("report.html")); });
  EXPECT_THAT(lbpw::testing::contentsOf(scratch.file("report.html")),
              ::testing::AllOf(HasSubstr("Mean IoU"), HasSubstr("Fixed codes")));

  saveAs(scratch.file("work.lbpw"));
  WindowDriver next;
  next.open(scratch.file("work.lbpw"));
  EXPECT_THAT(next.all("problems"), IsEmpty());
  EXPECT_EQ(next.bench.workspace.painting(), painting());
  EXPECT_EQ(next.bench.workspace.runs().at(1).result->methods[0].confusion, lastResult().methods[0].confusion);
}

TEST_F(Painter, AnInspectorIsTestedAsTheRunnerTestsIt) {
  open(writeParts());
  click("test");
  settle();
  const ExperimentResult direct = runExperiment(settings(), corpusFor(settings()));
  EXPECT_EQ(lastResult().methods.at(0).trials.at(0).outcomes, direct.methods.at(0).trials.at(0).outcomes);
  EXPECT_THAT(words(), HasSubstr("Image AUROC of Filters alone: 100.0%"));
}

TEST_F(Painter, NoExportReplacesAnImage) {
  const std::filesystem::path image = writeHalves("tiles/a.png", 1);
  const std::string pixels = lbpw::testing::contentsOf(image);
  openFor("segmentImages", image);
  paintHalves();
  QTimer agree;  // The question comes only once the file dialog has gone.
  QObject::connect(&agree, &QTimer::timeout, &agree, [&] {
    if (qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) clickButtonLabelled("Replace");
  });
  agree.start(1);
  openFor("exportMaps", image.parent_path());
  EXPECT_THAT(problem(), HasSubstr("a.png"));
  EXPECT_EQ(lbpw::testing::contentsOf(image), pixels);
  EXPECT_FALSE(std::filesystem::exists(image.parent_path() / "area-shares.csv"));
}

TEST_F(Painter, ThePaintingsOfFormat2OpenWhole) {
  const std::filesystem::path fixtures = std::filesystem::path(LBPW_FIXTURES) / "format-3";
  for (const char* name : {"painting.lbpw", "inspection.lbpw", "stored-inspector.lbpw", "inspector.lbpm"})
    std::filesystem::copy(fixtures / name, scratch.file(name));
  std::filesystem::copy(fixtures / "../probe.png", scratch.file("probe.png"));
  writeHalves("mosaics/a.png", 1);
  writeHalves("more/c.png", 2);
  writeParts();
  writeImage(scratch.file("region.png"), cv::Mat(64, 64, CV_8U, cv::Scalar(255)));

  open(scratch.file("painting.lbpw"));
  EXPECT_THAT(painting().legend.names(), ElementsAre("Class 1", "right"));
  EXPECT_THAT(painting().strokesOn(scratch.file("mosaics/a.png")), SizeIs(3));
  EXPECT_EQ(find<QListWidget>("paintImages").count(), 2);
  EXPECT_EQ(find<QComboBox>("pixelMethod").currentText(), "MmCMI");
  EXPECT_GT(colourAt({85, 50}).red(), colourAt({85, 50}).blue());

  WindowDriver inspecting;
  inspecting.open(scratch.file("inspection.lbpw"));
  EXPECT_EQ(inspecting.bench.workspace.settings().task, TaskSettings(InspectTask{0.2, {scratch.file("region.png")}}));
  EXPECT_THAT(inspecting.find<QListWidget>("paintImages").item(9)->text().toStdString(), HasSubstr("painted"));
  inspecting.click("trainInspector");
  inspecting.settle();
  EXPECT_THAT(inspecting.text("paintStatus"), HasSubstr("threshold 1.25"));

  WindowDriver stored;
  stored.open(scratch.file("stored-inspector.lbpw"));
  EXPECT_THAT(stored.text("paintStatus"), HasSubstr("threshold 2.50"));
}

TEST_F(Painter, AModelOfAnyTaskIsReadOnceByAJob) {
  for (const char* name : {"sparse-knn.lbpm", "segmenter.lbpm", "inspector.lbpm"}) {
    const std::filesystem::path file = scratch.file(name);
    std::filesystem::copy(std::filesystem::path(LBPW_FIXTURES) / "format-3" / name, file);
    WindowDriver fresh;
    QObject::connect(&fresh.bench.jobs, &JobQueue::jobChanged, &fresh.window, [&](const JobStatus& job) {
      if (job.state == JobState::Done) std::filesystem::remove(file);
    });
    fresh.window.open(file);
    EXPECT_EQ(fresh.bench.models.any(), nullptr);
    fresh.settle();
    EXPECT_FALSE(std::filesystem::exists(file));
    EXPECT_NE(fresh.bench.models.any(), nullptr) << name;
    EXPECT_THAT(fresh.all("problems"), IsEmpty()) << name;
  }
}

TEST_F(Painter, AProjectThatWasCopiedBesideOtherImagesOpensItsOwn) {
  const std::filesystem::path image = writeHalves("here/tiles/a.png", 1);
  writeHalves("there/tiles/a.png", 2);
  openFor("segmentFolder", image.parent_path());
  paintHalves();
  saveAs(scratch.file("here/work.lbpw"));
  std::filesystem::copy(scratch.file("here/work.lbpw"), scratch.file("there/work.lbpw"));
  open(scratch.file("there/work.lbpw"));
  EXPECT_EQ(settings().data.path, image.parent_path());
  EXPECT_THAT(painting().strokesOn(image), SizeIs(2));

  std::filesystem::copy(scratch.path() / "here", scratch.path() / "copy", std::filesystem::copy_options::recursive);
  open(scratch.file("copy/work.lbpw"));
  EXPECT_THAT(painting().strokesOn(scratch.file("copy/tiles/a.png")), SizeIs(2));
  EXPECT_EQ(problem(), "");

  std::filesystem::remove_all(scratch.path() / "here");
  open(scratch.file("there/work.lbpw"));
  EXPECT_THAT(problem(), HasSubstr("no longer the image that was painted"));
}

TEST_F(Painter, StrokesFollowARenamedImageAndALocatedDatasetOrImage) {
  writeHalves("tiles/b.png", 2);
  openFor("segmentFolder", writeHalves("tiles/a.png", 1).parent_path());
  paintHalves();
  saveAs(scratch.file("work.lbpw"));
  const auto reopenAfterMoving = [&](const char* from, const char* to) {
    press("Ctrl+S");
    settle();
    std::filesystem::rename(scratch.path() / from, scratch.file(to));
    open(scratch.file("work.lbpw"));
  };
  const auto locate = [&](const char* place) {
    inDialog([&] { clickButtonLabelled("Locate it…"); }, [&] { giveFile(scratch.path() / place); });
    settle();
  };
  reopenAfterMoving("tiles/a.png", "tiles/z.png");
  EXPECT_THAT(painting().strokesOn(scratch.file("tiles/z.png")), SizeIs(2));
  reopenAfterMoving("tiles", "renamed");
  locate("renamed");
  EXPECT_THAT(painting().strokesOn(scratch.file("renamed/z.png")), SizeIs(2));
  reopenAfterMoving("renamed/z.png", "elsewhere/y.png");
  EXPECT_THAT(problem(), HasSubstr("z.png is gone"));
  locate("elsewhere/y.png");
  EXPECT_EQ(problem(), "");
  EXPECT_THAT(find<QListWidget>("paintImages").item(1)->text().toStdString(), HasSubstr("y.png  ·  2 strokes"));
  EXPECT_THAT(text("paintStatus"), HasSubstr("This model uses"));
}

TEST_F(Painter, TheStrokesOfImagesWithOneNameAreReadBack) {
  writeHalves("set/images/a/1.png", 1);
  writeHalves("set/images/b/1.png", 2);
  openFor("segmentFolder", scratch.path() / "set");
  dragOver(*this, {{20, 10}, {24, 85}});
  clickRow("paintImages", 1);
  settle();
  press("2");
  dragOver(*this, {{105, 10}, {100, 85}});
  settle();
  openFor("exportStrokes", scratch.path() / "set");
  EXPECT_TRUE(std::filesystem::exists(scratch.path() / "set/scribbles/b/1.png"));
  const Dataset read = listDataset({scratch.path() / "set"}, TaskKind::Segment);
  ASSERT_THAT(read.samples, SizeIs(2));
  for (const int image : {0, 1}) {
    ASSERT_NE(read.samples[image].pixelLabels, nullptr);
    const cv::Mat painted = labelsOfStrokes(painting().strokesOn(read.samples[image].path), {0, 0, 128, 96});
    EXPECT_EQ(cv::countNonZero(read.samples[image].pixelLabels->read({128, 96}) != painted), 0);
    EXPECT_THAT(read.samples[image].pixelLabels->classes, ElementsAre(image));
  }
}

TEST_F(Painter, OpeningAFolderAsksBeforeItEndsATrainingOrLosesItsModel) {
  const std::filesystem::path parts = writeParts();
  open(parts);
  click("trainInspector");
  inDialog([&] { window.open(parts); }, [&] { clickButtonLabelled("Let it run"); });
  settle();
  inDialog([&] { window.open(parts); }, [&] { clickButtonLabelled("Cancel"); });
  settle();
  EXPECT_NE(bench.models.model<Inspector>(), nullptr);
}

TEST_F(Painter, PaintingGoodOnAGoodImageKeepsItInTraining) {
  open(writeParts());
  press("1");
  dragOver(*this, {{10, 10}, {40, 40}});
  ASSERT_EQ(painting().strokes.begin()->second.at(0).label, kGoodPixel);
  click("trainInspector");
  settle();
  EXPECT_THAT(bench.models.model<Inspector>()->goodScores(), SizeIs(6));
}

TEST_F(Painter, AnAlarmYieldsToTheLeastAreaOrToBeingMarkedGood) {
  open(writeParts());
  click("trainInspector");
  settle();
  clickRow("paintImages", 9);
  settle();
  ASSERT_THAT(text("paintStatus"), ::testing::StartsWith("Defective"));
  bench.workspace.painting.change([](Painting& now) { now.objects.leastArea = {4000}; });
  settle();
  EXPECT_THAT(text("paintStatus"), HasSubstr("No defect has the least area"));
  EXPECT_THAT(find<QListWidget>("paintImages").item(9)->text().toStdString(), HasSubstr("good, "));
  bench.workspace.painting.change([](Painting& now) { now.objects.leastArea = {}; });
  settle();
  click("markGood");
  settle();
  EXPECT_THAT(text("paintStatus"), ::testing::StartsWith("Good"));
}

TEST_F(Painter, ADoubleClickOnAMissShowsItAndPaintsNothing) {
  open(writeParts());
  bench.workspace.painting.change([](Painting& now) { now.threshold = 1000; });
  click("trainInspector");
  go("Threshold");
  auto& misses = find<QAbstractItemView>("misses");
  const QPoint place = misses.viewport()->mapTo(&window, misses.visualRect(misses.model()->index(1, 0)).center());
  QTest::mouseDClick(window.windowHandle(), Qt::LeftButton, {}, place);
  settle();
  EXPECT_THAT(painting().strokes, IsEmpty());
  EXPECT_EQ(find<QListWidget>("paintImages").currentRow(), 9);
  auto& canvas = find<PaintCanvas>("canvas");
  for (const QEvent::Type type : {QEvent::MouseButtonDblClick, QEvent::MouseButtonRelease})
    sendLeftButton(canvas, type, canvas.placeOf({30, 30}));
  EXPECT_THAT(painting().strokes, IsEmpty());
  dragOver(*this, {{30, 30}});
  EXPECT_THAT(painting().strokes, SizeIs(1));
}

}  // namespace lbpw::ui::testing
