#pragma once

#include <QApplication>
#include <QTemporaryDir>
#include <stdexcept>

#include "tests/ui/driver/waiting.hpp"
#include "ui/views/shell/main_window.hpp"
#include "ui/views/widgets/figure_panel.hpp"

// Works the real window with mouse and key events, as a user would: for tests, the benchmark and the screenshots.
// Whatever cannot be found or does not happen in time throws.
namespace lbpw::ui::testing {

/// An application with settings, cache and recovery files of its own, and no display unless one is asked for.
class SandboxedApplication {
 public:
  SandboxedApplication(int& argc, char** argv);

 private:
  QTemporaryDir home_;
  std::optional<QApplication> application_;
};

using PartTest = std::function<bool(const figures::Part&)>;

class WindowDriver {
 public:
  WindowDriver();

  /// Those that can be seen, in the open dialog if there is one.
  template <class Widget = QWidget>
  std::vector<Widget*> all(const QString& name) {
    std::vector<Widget*> found;
    for (Widget* widget : front().findChildren<Widget*>(name))
      if (widget->isVisible()) found.push_back(widget);
    return found;
  }

  template <class Widget = QWidget>
  Widget& find(const QString& name, std::size_t which = 0) {
    QCoreApplication::processEvents();
    const std::vector<Widget*> found = all<Widget>(name);
    if (which >= found.size()) throw std::runtime_error("Cannot see " + name.toStdString());
    return *found[which];
  }

  /// A panel, or one of a board.
  FigurePanel& panel(const QString& name, std::size_t which = 0);
  std::string text(const QString& label) { return find<QLabel>(label).text().toStdString(); }
  /// The words of every label that can be seen.
  std::string words();

  /// Waits until no job is left and every view is up to date.
  void settle(int seconds = 300);
  void open(const std::filesystem::path& path);
  void drop(const std::filesystem::path& path);
  /// Clicks the tabs whose titles start so, and settles.
  void go(const QString& page, const QString& view = {});
  /// Goes to each page and each of its views, and calls `visit` there with their titles.
  void visitEveryView(const std::function<void(const QString& place)>& visit);

  void addDataset(const std::filesystem::path& folder);
  /// On the Export page. It returns once all is written.
  void exportTicked(const QString& format, const std::filesystem::path& folder);
  static void scrollTo(QWidget& widget);
  void click(const QString& name, std::size_t which = 0);
  void clickButtonLabelled(const QString& label);
  void clickRow(const QString& view, int row);
  void press(const QString& keys);
  /// Replaces the text of a spin box, line or editable list, and leaves it with the Tab key.
  void type(const QString& name, const QString& text);
  void choose(const QString& comboBox, const QString& item);
  void pickFromMenu(const QString& button, const QString& item);
  void clickPart(FigurePanel& panel, const PartTest& wanted);
  void hoverPart(FigurePanel& panel, const PartTest& wanted);

  /// Calls `opener`, and `answer` on the dialog that it brings up.
  void inDialog(const std::function<void()>& opener, const std::function<void()>& answer);
  /// In a file dialog.
  void giveFile(const std::filesystem::path& path);

  Workbench bench;
  MainWindow window;

 private:
  QWidget& front();
  void activate();
};

}  // namespace lbpw::ui::testing
