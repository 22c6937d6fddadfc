// How quickly the real window answers, on the dataset given: bench_window_latency DATA
// It runs without a display unless QT_QPA_PLATFORM names one, and exits with 1 if a limit is missed.

#include <fmt/format.h>

#include <QAbstractItemView>
#include <QScrollBar>
#include <QTest>
#include <algorithm>
#include <chrono>

#include "tests/ui/driver/window_driver.hpp"

namespace {

using namespace lbpw;
using namespace lbpw::ui;
using ui::testing::waitUntil;
using ui::testing::WindowDriver;
using Clock = std::chrono::steady_clock;
using Times = std::vector<double>;

double millisecondsSince(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

class Findings {
 public:
  Findings() { fmt::print("{:<46}{:>7}{:>10}{:>10}{:>10}\n", "Milliseconds", "Count", "Median", "Longest", "Limit"); }

  void add(const std::string& what, Times times, double limit) {
    std::ranges::sort(times);
    const bool missed = times.back() > limit;
    allMet_ = allMet_ && !missed;
    fmt::print("{:<46}{:>7}{:>10.1f}{:>10.1f}{:>10}{}\n", what, times.size(), times[times.size() / 2], times.back(),
               limit, missed ? "  missed" : "");
    std::fflush(stdout);
  }
  bool allMet() const { return allMet_; }

 private:
  bool allMet_ = true;
};

class PaintWatch : public QObject {
 public:
  explicit PaintWatch(QWidget& widget) { widget.installEventFilter(this); }
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    painted = painted || event->type() == QEvent::Paint;
    return false;
  }
  bool painted = false;
};

/// From the input until `widget` has been painted again.
double redrawTime(QWidget& widget, const std::function<void()>& input) {
  const PaintWatch watch(widget);
  const auto start = Clock::now();
  input();
  waitUntil([&] { return watch.painted; });
  return millisecondsSince(start);
}

/// The gaps between the turns of the event loop while `work` runs.
Times loopGaps(const std::function<void()>& work) {
  Times gaps;
  auto last = Clock::now();
  QTimer beat;
  beat.setTimerType(Qt::PreciseTimer);
  QObject::connect(&beat, &QTimer::timeout,
                   [&] { gaps.push_back(millisecondsSince(std::exchange(last, Clock::now()))); });
  beat.start(1);
  work();
  gaps.push_back(millisecondsSince(last));
  return gaps;
}

void measureScrolling(WindowDriver& driver, Findings& findings) {
  auto& gallery = driver.find<QAbstractItemView>("gallery");
  QScrollBar& bar = *gallery.verticalScrollBar();
  if (bar.maximum() == 0) return;
  Times frames;
  for (int page = 0; page < 100; ++page) {
    const Qt::Key key = bar.value() < bar.maximum() ? Qt::Key_PageDown : Qt::Key_Home;
    frames.push_back(redrawTime(*gallery.viewport(), [&] { QTest::keyClick(&bar, key); }));
    QTest::qWait(15);
  }
  findings.add("Gallery: scroll by a page", frames, 50);
  driver.settle();
}

/// Each input comes while the information of the one before is still being measured.
void measureRedraws(WindowDriver& driver, Findings& findings) {
  driver.go("Structures", "Selection");
  QWidget& figure = *driver.panel("structures").view();
  const auto measure = [&](const std::string& what, const std::function<void(int)>& input) {
    Times times(20);
    for (int turn = 0; double& time : times) time = redrawTime(figure, [&] { input(turn++); });
    findings.add(what, times, 50);
    driver.settle();
  };
  const std::array selectors{"mrmr", "cife", "mjmi", "max-relevance", "random"};
  const Experiment before = driver.bench.workspace.settings();
  measure("Redraw: another selector", [&](int turn) {
    Experiment settings = before;
    if (turn % 2 == 0) settings.methods.push_back({selectors.at(turn / 2 % selectors.size())});
    driver.bench.workspace.settings.set(settings);
  });
  QWidget& bits = driver.find("bits");
  measure("Redraw: another number of neighbours",
          [&](int turn) { QTest::keyClick(&bits, turn % 8 < 4 ? Qt::Key_Up : Qt::Key_Down); });
  driver.type("bits", "8");
  driver.click("divide");
  driver.settle();
  QWidget& patch = driver.find("patch");
  measure("Redraw: another patch", [&](int) { QTest::keyClick(&patch, Qt::Key_Down); });
  driver.type("layout", "whole");
  driver.settle();
}

void measureEditing(WindowDriver& driver, Findings& findings) {
  driver.go("Structures", "Edit");
  const QLabel& value = driver.find<QLabel>("information");
  figures::FigureWidget& grid = *driver.panel("editor").view();
  const std::vector<Neighbour> cells = driver.bench.explorer.grid().space.neighbourhood.candidates();
  Times estimates;
  Times exact;
  for (std::size_t turn = 0; turn < 16; ++turn) {
    const auto place = grid.findPart([&](const figures::Part& part) { return part.offset == cells[turn / 2]; });
    const auto start = Clock::now();
    QTest::mouseClick(&grid, Qt::LeftButton, {}, place.value_or(QPoint()));
    waitUntil([&] { return value.text().endsWith("bits"); });
    estimates.push_back(millisecondsSince(start));
    waitUntil([&] { return value.text().front().isDigit(); });
    exact.push_back(millisecondsSince(start));
    driver.settle();
  }
  findings.add("Edited structure: estimate", estimates, 100);
  findings.add("Edited structure: exact value", exact, 1000);
}

/// Cancels at several points of the run that `button` starts.
Times cancelTimes(WindowDriver& driver, const char* button, const std::vector<double>& fractions) {
  Times times;
  const JobQueue& jobs = driver.bench.jobs;
  for (const double fraction : fractions) {
    driver.click(button);
    waitUntil([&] { return jobs.idle() || jobs.active().front().fraction >= fraction; }, 3600);
    const auto start = Clock::now();
    driver.press("Ctrl+.");
    waitUntil([&] { return jobs.idle(); });
    times.push_back(millisecondsSince(start));
  }
  return times;
}

Times exportGaps(WindowDriver& driver) {
  driver.go("Export");
  driver.click("tickAll");
  driver.choose("exportFormat", "PDF, SVG and PNG");
  const QTemporaryDir folder;
  driver.inDialog([&] { driver.click("exportTicked"); }, [&] { driver.giveFile(folder.path().toStdString()); });
  return loopGaps([&] { waitUntil([&] { return !driver.window.findChild<QWidget*>("exportProgress"); }, 3600); });
}

void measureJobs(WindowDriver& driver, Findings& findings) {
  const auto compare = [&] {
    driver.click("compare");
    driver.settle(3600);
  };
  findings.add("Event loop: comparing", loopGaps(compare), 100);
  findings.add("Event loop: exporting all figures", exportGaps(driver), 100);
  if (driver.bench.workspace.corpus()->kind() == MediaKind::Image) {
    driver.click("moreSection");
    driver.choose("preset", "Aerial");
    driver.go("Results", "Scores");
    findings.add("Event loop: comparing with preset land-use", loopGaps(compare), 100);
  }
  findings.add("Cancel: a comparison", cancelTimes(driver, "compare", {0.03, 0.1, 0.2, 0.3, 0.45}), 500);
  Times cancels;
  findings.add("Event loop: finding the best model", loopGaps([&] {
                 cancels = cancelTimes(driver, "findBest", {0.03, 0.06, 0.1});
               }),
               100);
  findings.add("Cancel: finding the best model", cancels, 500);
}

}  // namespace

int main(int argc, char** argv) try {
  const ui::testing::SandboxedApplication application(argc, argv);
  if (argc != 2) throw std::runtime_error("Usage: bench_window_latency DATA");
  WindowDriver driver;
  driver.settle();
  Findings findings;
  const auto open = [&] {
    driver.window.open(argv[1]);
    driver.settle(3600);
  };
  findings.add("Event loop: opening the dataset", loopGaps(open), 100);
  if (!driver.bench.workspace.corpus())
    throw std::runtime_error(driver.find<MessageBar>("problems").text().toStdString());
  measureScrolling(driver, findings);
  measureRedraws(driver, findings);
  measureEditing(driver, findings);
  measureJobs(driver, findings);
  return findings.allMet() ? 0 : 1;
} catch (const std::exception& failure) {
  fmt::print(stderr, "{}\n", failure.what());
  return 2;
}
