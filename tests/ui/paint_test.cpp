#include <QListWidget>
#include <QPushButton>
#include <QTableView>

#include "core/codecs/decode.hpp"
#include "core/codecs/image_writer.hpp"
#include "core/store/pixel_model_file.hpp"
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
  EXPECT_THAT(text("paintStatus"), HasSubstr("Held-out labels chose"));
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
              ::testing::StartsWith("path,Class 1,right\n"));

  openFor("exportStrokes", scratch.path());
  const PixelDataset exported = listSegmentation({scratch.path()});
  EXPECT_THAT(exported.legend.names(), ElementsAre("Class 1", "right"));
  const cv::Mat strokes = exported.labels(exported.images.samples.at(0), map.size());
  EXPECT_EQ(strokes.at<uchar>(10, 105), 1);
  EXPECT_EQ(strokes.at<uchar>(50, 64), kUnlabelled);

  go("Areas");
  const QAbstractItemModel& shares = *find<QTableView>("areaShares").model();
  EXPECT_NEAR(shares.index(0, 2).data().toString().chopped(1).toDouble(), 50, 5);
}

TEST_F(Painter, TheEraserPolygonsAndUndoChangeWhatIsLearnedFrom) {
  openFor("segmentImages", writeHalves("a.png", 1));
  paintHalves();
  press("E");
  type("brushSize", "40");
  dragOver(*this, {{105, 0}, {100, 95}});
  settle();
  EXPECT_THAT(text("paintStatus"), HasSubstr("at least two classes"));
  EXPECT_FALSE(find<QPushButton>("savePixelModel").isEnabled());
  press("Ctrl+Z");
  settle();
  EXPECT_TRUE(find<QPushButton>("savePixelModel").isEnabled());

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
  go("Compare");
  click("remedy");
  settle();
  EXPECT_THAT(words(), HasSubstr("What a structure says about the class"));
  openFor("savePixelModel", scratch.file("halves.lbpm"));

  inDialog([&] { drop(scratch.file("halves.lbpm")); }, [&] { clickButtonLabelled("Discard"); });
  settle();
  openFor("addImages", writeHalves("b.png", 2));
  EXPECT_THAT(text("paintStatus"), HasSubstr("This model uses"));
  EXPECT_GT(colourAt({100, 50}).red(), colourAt({100, 50}).blue());
}

TEST_F(Painter, OneButtonTrainsAnInspectorWhoseThresholdCanBeDragged) {
  for (int index = 0; index < 10; ++index) {
    cv::Mat surface = drawnOutNoise({64, 64}, {1, 0}, index);
    if (index >= 8) surface({20, 30, 9, 9}) = 30;
    writeImage(scratch.file(std::string(index < 6   ? "parts/train/good/"
                                        : index < 8 ? "parts/test/good/"
                                                    : "parts/test/hole/") +
                            std::to_string(index) + ".png"),
               surface);
  }
  open(scratch.path() / "parts");
  click("trainInspector");
  settle();
  clickRow("paintImages", 9);
  settle();
  EXPECT_THAT(text("paintStatus"), ::testing::StartsWith("Defective"));
  EXPECT_THAT(find<QListWidget>("paintImages").item(6)->text().toStdString(), HasSubstr("good"));

  go("Results");
  EXPECT_THAT(words(), ::testing::AllOf(HasSubstr("Misses: 0"), HasSubstr("False alarms: 0")));
  EXPECT_FALSE(panel("imageRoc").figure().empty());
  figures::FigureWidget& scores = *panel("inspectionScores").view();
  const QPoint low = scores.findPart([](const figures::Part& part) { return part.index < 40; }).value_or(QPoint());
  sendLeftButton(scores, QEvent::MouseButtonPress, low + QPoint(200, 0));
  sendLeftButton(scores, QEvent::MouseMove, low);
  sendLeftButton(scores, QEvent::MouseButtonRelease, low);
  settle();
  EXPECT_THAT(words(), HasSubstr("False alarms: 2"));
  openFor("savePixelModel", scratch.file("parts.lbpm"));
  EXPECT_LT(std::get<Inspector>(loadPixelModel(scratch.file("parts.lbpm")).value()).threshold(), 0.4);
  press("Ctrl+Z");
  settle();
  EXPECT_THAT(words(), HasSubstr("False alarms: 0"));
}

}  // namespace lbpw::ui::testing
