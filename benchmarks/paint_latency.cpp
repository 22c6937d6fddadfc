// How soon the real window answers the brush, and a stroke, on a mosaic of the side given (1024). Its classes are
// textures, or with "levels" after the side, greys. With "volume" there, it has 200 sections of rods and grains, and
// each stroke is on another. Prints JSON.
#include <sys/resource.h>

#include <QSlider>
#include <ctime>
#include <iostream>
#include <nlohmann/json.hpp>

#include "core/base/parallel.hpp"
#include "core/codecs/volume_writer.hpp"
#include "core/dataset/solids.hpp"
#include "core/dataset/synthetic.hpp"
#include "tests/ui/driver/painting.hpp"

namespace {

using namespace lbpw;
using namespace lbpw::ui;

constexpr int kClasses = 4;

/// Four upright bands.
void writeBands(const std::filesystem::path& file, int side, bool levels) {
  constexpr int kPiece = 256;
  cv::Mat image(side, side, CV_8U);
  for (int label = 0; label < kClasses; ++label) {
    const cv::Mat piece = syntheticPicture({.shape = {kPiece, kPiece}}, 2 * label, 0).frames.front();
    const cv::Mat band = image.colRange(side * label / kClasses, side * (label + 1) / kClasses);
    cv::repeat(piece, band.rows / kPiece + 1, band.cols / kPiece + 1)(cv::Rect({}, band.size())).copyTo(band);
    if (levels) band.convertTo(band, CV_8U, 0.05, 50 * (label + 1));
  }
  writeImage(file, image);
}

constexpr int kSections = 200;

/// Four upright bands: rods and grains, dark and bright.
void writeSolidBands(const std::filesystem::path& file, int side) {
  const Shape band{side / kClasses, side, kSections};
  const std::array solids{syntheticSolid(Solid::Rods, band, 1), syntheticSolid(Solid::Grains, band, 1)};
  writeVolume(file, {band.width * kClasses, side, kSections, 1, kSolidSpacing}, [&](const SectionSink& sink) {
    for (int z = 0; z < kSections; ++z) {
      cv::Mat section;
      cv::hconcat(std::vector<cv::Mat>{solids[0][z], solids[1][z], solids[0][z] + 40, solids[1][z] + 40}, section);
      sink(section);
    }
  });
}

double milliseconds(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return 1e3 * double(now.tv_sec) + 1e-6 * double(now.tv_nsec);
}

double middleOf(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

}  // namespace

int main(int argc, char** argv) try {
  const ui::testing::SandboxedApplication application(argc, argv);
  limitThreads(0);
  const int side = QApplication::arguments().value(1, "1024").toInt();
  const QTemporaryDir folder;
  const std::filesystem::path file = folder.filePath("bands.tif").toStdString();
  const bool volume = QApplication::arguments().value(2) == "volume";
  volume ? writeSolidBands(file, side) : writeBands(file, side, QApplication::arguments().value(2) == "levels");

  ui::testing::WindowDriver driver;
  driver.inDialog([&] { driver.click("segmentImages"); }, [&] { driver.giveFile(file); });
  driver.settle();
  driver.click("addClass");
  driver.click("addClass");
  auto& canvas = driver.find<PaintCanvas>("canvas");

  // The overlay has followed once the job that a stroke starts has gone on to refine its draft.
  bool refining = false;
  QObject::connect(&driver.bench.jobs, &JobQueue::jobChanged, &canvas, [&](const JobStatus& status) {
    refining = refining || (status.stage == "Refining" && !status.ended() && status.state != JobState::Stopping);
  });
  std::vector<double> brush;
  std::vector<double> overlay;
  std::vector<double> overlayWork;
  std::vector<double> whole;
  std::vector<double> turning, turningWork;
  const QSlider* slider = volume ? &driver.find<QSlider>("section") : nullptr;
  const auto turn = [&](int steps) {
    const double asked = milliseconds(CLOCK_MONOTONIC);
    const double worked = milliseconds(CLOCK_THREAD_CPUTIME_ID);
    const int before = slider->value();
    emit canvas.stepped(steps);
    ui::testing::waitUntil([&] { return slider->value() != before; });
    QCoreApplication::processEvents();
    canvas.repaint();
    turning.push_back(milliseconds(CLOCK_MONOTONIC) - asked);
    turningWork.push_back(milliseconds(CLOCK_THREAD_CPUTIME_ID) - worked);
  };
  const int strokes = side > 2048 ? kClasses : (volume ? 2 : 3) * kClasses;
  for (int stroke = 0; stroke < strokes; ++stroke) {
    for (int step = 0; volume && step < 5; ++step) turn(1);
    driver.press(QString::number(stroke % kClasses + 1));
    const cv::Point start(side * (2 * (stroke % kClasses) + 1) / (2 * kClasses), side * (1 + stroke / kClasses) / 5);
    ui::testing::sendLeftButton(canvas, QEvent::MouseButtonPress, canvas.placeOf(start));
    for (int step = 1; step <= 30; ++step) {
      const double before = milliseconds(CLOCK_THREAD_CPUTIME_ID);
      ui::testing::sendLeftButton(canvas, QEvent::MouseMove, canvas.placeOf(start + cv::Point(0, step * side / 256)));
      canvas.repaint();
      brush.push_back(milliseconds(CLOCK_THREAD_CPUTIME_ID) - before);
    }
    const double released = milliseconds(CLOCK_MONOTONIC);
    const double worked = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
    refining = false;
    ui::testing::sendLeftButton(canvas, QEvent::MouseButtonRelease, canvas.placeOf(start));
    if (stroke < kClasses - 1) continue;
    ui::testing::waitUntil([&] { return refining; });
    canvas.repaint();
    overlay.push_back(milliseconds(CLOCK_MONOTONIC) - released);
    overlayWork.push_back(milliseconds(CLOCK_PROCESS_CPUTIME_ID) - worked);
    // The user of a volume does not wait for the other sections.
    if (volume && stroke + 1 < strokes) {
      ui::testing::waitUntil([&] { return driver.text("paintStatus").starts_with("This model"); });
      continue;
    }
    driver.settle(3600);
    whole.push_back(milliseconds(CLOCK_PROCESS_CPUTIME_ID) - worked);
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  nlohmann::json found{{"side", side},
                       {"plan", driver.text("paintStatus")},
                       {"brush_cpu_ms", middleOf(brush)},
                       {"slowest_brush_cpu_ms", std::ranges::max(brush)},
                       {"overlay_ms", middleOf(overlay)},
                       {"overlay_cpu_ms", middleOf(overlayWork)},
                       {"settled_and_whole_cpu_ms", middleOf(whole)},
                       {"peak_mib", usage.ru_maxrss / 1024}};
  if (volume) {
    found.update({{"section_ms", middleOf(turning)},
                  {"slowest_section_ms", std::ranges::max(turning)},
                  {"section_cpu_ms", middleOf(turningWork)},
                  {"each_overlay_cpu_ms", overlayWork}});
  }
  std::cout << found << '\n';
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
