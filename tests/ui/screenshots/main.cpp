#include <QDir>
#include <QTest>
#include <iostream>

#include "core/codecs/image_writer.hpp"
#include "core/dataset/synthetic.hpp"
#include "core/tasks/sweeps.hpp"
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

  driver.go("Results", "Mistakes");
  driver.clickPart(driver.panel("confusion"),
                   [](const lbpw::figures::Part& part) { return part.row == 0 && part.column == 2; });
  shoot("results.png");

  driver.go("Structures");
  driver.click("addSampleMi");
  shoot("side-by-side.png");
  driver.click("removeMethod", driver.all("removeMethod").size() - 1);
  driver.go("Structures", "Bits");
  shoot("bit-worth.png");
  driver.go("Structures", "Codes");
  driver.scrollTo(driver.panel("classCodes"));
  shoot("class-codes.png");
  driver.go("Structures", "Information");
  shoot("information.png");
  driver.click("accuracy");
  driver.settle();
  driver.scrollTo(driver.panel("accuracyStudy"));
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
  driver.go("Structures", "Selection");
  driver.click("divide");
  driver.settle();
  QTest::keyClick(&driver.find("step"), Qt::Key_Home);
  for (int round = 1; round < 4; ++round) QTest::keyClick(&driver.find("step"), Qt::Key_Right);
  shoot("structures.png");

  chooseAppearance(Appearance::Light);
  const QTemporaryDir study;
  driver.bench.models.adopt(std::nullopt);
  driver.bench.begin();
  for (int seed = 2;
       const auto& [name, side] : {std::pair{"large-tiles", 96}, {"medium-tiles", 64}, {"small-tiles", 40}}) {
    const std::filesystem::path dataset = study.filePath(name).toStdString();
    lbpw::writeSyntheticDataset({.shape = {side, side}, .seed = std::uint64_t(seed++)}, dataset);
    driver.bench.workspace.isOpen() ? driver.addDataset(dataset) : driver.open(dataset);
  }
  driver.click("structureSection");
  driver.click("compare");
  shoot("study.png");
  driver.go("Export");
  driver.choose("exportSize", "Two columns");
  shoot("export.png");
  driver.click("variationSection");
  for (const char* key : {"bits", "neighbourhood"})
    driver.pickFromMenu("addSweep", qt(lbpw::sweepInfoOf(driver.bench.workspace.settings(), key).title));
  driver.type("bitsSweepValues", "2 4 6 8");
  driver.type("neighbourhoodSweepValues", "3x3 5x5 7x7");
  driver.click("cross");
  driver.click("compare");
  driver.go("Results", "Scores");
  shoot("study-sweeps.png");
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
