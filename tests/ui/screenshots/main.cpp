#include <QDir>
#include <QTest>
#include <iostream>

#include "core/codecs/image_writer.hpp"
#include "core/dataset/synthetic.hpp"
#include "tests/ui/driver/window_driver.hpp"
#include "tests/ui/screenshots/pixel_pictures.hpp"
#include "ui/views/widgets/theme.hpp"

// Writes the manual's pictures of the real window, on the built-in sample, into the folder given.
int main(int argc, char** argv) try {
  using namespace lbpw::ui;
  const lbpw::ui::testing::SandboxedApplication application(argc, argv);
  const QDir folder(QApplication::arguments().value(1, "."));
  lbpw::ui::testing::WindowDriver driver;
  const auto shoot = [&](const QString& name) {
    driver.settle();
    const QImage picture = driver.window.grab().toImage();
    if (!picture.convertToFormat(QImage::Format_RGB888).save(folder.filePath(name), "PNG", 0))
      throw std::runtime_error("Cannot write " + folder.filePath(name).toStdString());
  };

  lbpw::ui::testing::shootPixelJobs(driver, shoot);

  driver.click("imageSample");
  driver.settle();
  driver.click("compare");
  shoot("workbench.png");

  driver.go("Results");
  driver.clickPart(driver.panel("confusion"),
                   [](const lbpw::figures::Part& part) { return part.row == 0 && part.column == 2; });
  shoot("results.png");

  driver.go("Structures");
  driver.click("sample-mi");
  shoot("side-by-side.png");
  driver.click("sample-mi");
  driver.go("Structures", "By class");
  shoot("class-codes.png");
  driver.go("Information", "Against accuracy");
  driver.click("accuracy");
  shoot("information-accuracy.png");

  driver.go("Model");
  driver.click("trainBest");
  driver.settle();
  const QTemporaryDir unseen;
  const std::filesystem::path parts = unseen.path().toStdString();
  for (int label = 0; label < 8; ++label) {
    lbpw::writeImage(parts / ("part-" + std::to_string(label + 1) + ".png"),
                     lbpw::syntheticPicture({.seed = 2}, label, 0).frames.front());
  }
  driver.drop(parts);
  driver.clickRow("predictions", 2);
  shoot("model.png");

  chooseAppearance(Appearance::Dark);
  driver.go("Structures", "Side by side");
  driver.click("divide");
  driver.settle();
  QTest::keyClick(&driver.find("step"), Qt::Key_Home);
  for (int round = 1; round < 4; ++round) QTest::keyClick(&driver.find("step"), Qt::Key_Right);
  shoot("structures.png");
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
