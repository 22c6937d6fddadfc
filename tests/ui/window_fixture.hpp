#pragma once

#include <QTest>

#include <QTreeWidget>
#include "core/dataset/synthetic.hpp"
#include "tests/support/scratch.hpp"
#include "tests/ui/driver/window_driver.hpp"

namespace lbpw::ui::testing {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;

constexpr int kClasses = 3;
constexpr int kPerClass = 10;

inline const auto kAnyPart = [](const figures::Part&) { return true; };

/// A window, and a folder for a small dataset.
class Window : public ::testing::Test, public WindowDriver {
 protected:
  std::filesystem::path writeDataset(MediaKind kind = MediaKind::Image, const std::string& name = "textures") {
    const Shape shape = kind == MediaKind::Image ? Shape{48, 48} : Shape{20, 20, 6};
    writeSyntheticDataset({kClasses, kPerClass, shape}, scratch.path() / name);
    return scratch.path() / name;
  }

  void compare() {
    click("compare");
    settle();
  }

  void removeBaseline() {
    bench.workspace.settings.change([](Experiment& experiment) { experiment.methods.resize(2); });
  }
  /// One of the files of the rows that are chosen on the Results page.
  void exportFromTable(const QString& title, const std::filesystem::path& file) {
    inDialog([&] { click("exportTables"); },
             [&] {
               auto& items = find<QTreeWidget>("exportItems");
               items.setCurrentItem(items.findItems(title, Qt::MatchRecursive).at(0));
               inDialog([&] { click("exportSave"); }, [&] { giveFile(file); });
             });
    waitUntil([] { return !QApplication::activeModalWidget(); });
  }
  const Experiment& settings() const { return bench.workspace.settings(); }
  const ExperimentResult& lastResult() const {
    return *bench.workspace.runs().at(bench.workspace.runs().size() - 1).result;
  }
  /// The numbers behind the figure on show.
  std::string numbersOf(const QString& name, std::size_t which = 0) {
    const figures::Figure& figure = panel(name, which).figure();
    return figure.empty() ? std::string() : figures::toCsv(figure.table());
  }
  /// What the figure looks like now.
  QImage looks(const QString& name) { return panel(name).view()->grab().toImage(); }

  lbpw::testing::ScratchFolder scratch;
};

/// The same, with images or clips open.
class OpenWindow : public Window, public ::testing::WithParamInterface<MediaKind> {
 protected:
  void SetUp() override { open(writeDataset(GetParam())); }
  bool clips() const { return GetParam() == MediaKind::Clip; }
};

}  // namespace lbpw::ui::testing
