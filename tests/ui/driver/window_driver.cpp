#include "tests/ui/driver/window_driver.hpp"

#include <QAbstractItemView>
#include <QCheckBox>
#include <QComboBox>
#include <QDeadlineTimer>
#include <QMenu>
#include <QMimeData>
#include <QScrollArea>
#include <QTest>
#include <iostream>

#include "core/base/parallel.hpp"
#include "ui/models/text.hpp"
#include "ui/views/widgets/figure_board.hpp"
#include "ui/views/widgets/theme.hpp"

namespace lbpw::ui::testing {
namespace {

void require(bool condition, const QString& otherwise) {
  if (!condition) throw std::runtime_error(otherwise.toStdString());
}

QPoint placeOf(FigurePanel& panel, const PartTest& wanted) {
  const std::optional<QPoint> place = panel.view()->findPart(wanted);
  require(place.has_value(), "No such part in " + panel.objectName());
  return *place;
}

/// `opener` may not return until the window that `appeared` finds is closed, so `answer` runs from a timer.
void answerWhenShown(const std::function<void()>& opener, QWidget* (*appeared)(), const std::function<void()>& answer) {
  const QWidget* before = appeared();
  std::exception_ptr failure;
  bool answered = false;
  QTimer watch;
  QObject::connect(&watch, &QTimer::timeout, &watch, [&] {
    const QPointer<QWidget> shownNow = appeared();
    if (!shownNow || shownNow == before) return;
    watch.stop();
    try {
      answer();
    } catch (const std::exception&) {
      failure = std::current_exception();
      if (shownNow) shownNow->close();
    }
    answered = true;
  });
  watch.start(1);
  opener();
  waitUntil([&] { return answered; }, 30);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

SandboxedApplication::SandboxedApplication(int& argc, char** argv) {
  for (const char* place : {"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"})
    qputenv(place, home_.path().toUtf8());
  if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) qputenv("QT_QPA_PLATFORM", "offscreen");
  QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString& message) {
    // The off-screen platform says this of every window.
    if (!message.startsWith("This plugin does not support")) std::cerr << message.toStdString() << '\n';
  });
  application_.emplace(argc, argv);
  prepareApplication();
  limitThreads(0);
}

WindowDriver::WindowDriver() : window(bench) {
  window.resize(1366, 740);
  window.show();
  activate();
}

QWidget& WindowDriver::front() {
  return QApplication::activeModalWidget() ? *QApplication::activeModalWidget() : window;
}

void WindowDriver::activate() {
  front().activateWindow();
  waitUntil([this] { return front().isActiveWindow(); });
}

std::string WindowDriver::words() {
  QCoreApplication::processEvents();
  std::string seen;
  for (const QLabel* label : all<QLabel>({})) seen += label->text().toStdString() + '\n';
  return seen;
}

void WindowDriver::settle(int seconds) {
  // A result refreshes a view, whose painting may ask for more.
  for (int quiet = 0; quiet < 3; ++quiet) {
    QCoreApplication::processEvents();
    if (bench.jobs.idle()) continue;
    waitUntil([this] { return bench.jobs.idle(); }, seconds);
    quiet = -1;
  }
}

void WindowDriver::open(const std::filesystem::path& path) {
  window.open(path);
  settle();
}

void WindowDriver::drop(const std::filesystem::path& path) {
  QMimeData data;
  data.setUrls({QUrl::fromEncoded("file://" + QByteArray::fromStdString(path).toPercentEncoding("/"))});
  const QPoint place = window.rect().center();
  QDragEnterEvent enter(place, Qt::CopyAction, &data, Qt::LeftButton, {});
  QCoreApplication::sendEvent(window.windowHandle(), &enter);
  QDropEvent release(place, Qt::CopyAction, &data, Qt::LeftButton, {});
  QCoreApplication::sendEvent(window.windowHandle(), &release);
  settle();
}

void WindowDriver::go(const QString& page, const QString& view) {
  for (const auto& [role, title] : {std::pair{"pages", page}, {"views", view}}) {
    bool found = title.isEmpty();
    for (QTabBar* tabs : all<QTabBar>({}))
      for (int tab = 0; !found && tab < tabs->count(); ++tab) {
        found = tabs->property("role") == role && tabs->tabText(tab).startsWith(title);
        if (found) QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(tab).center());
      }
    require(found, "No tab " + title);
    settle();
  }
  if (page == "Export")
    waitUntil([this] { return bench.jobs.idle() && !all("exportNote").empty() && text("exportNote").empty(); });
}

FigurePanel& WindowDriver::panel(const QString& name, std::size_t which) {
  QCoreApplication::processEvents();
  const std::vector<FigureBoard*> boards = all<FigureBoard>(name);
  if (boards.empty()) return find<FigurePanel>(name, which);
  const QList<FigurePanel*> panels = boards.front()->findChildren<FigurePanel*>();
  require(which < std::size_t(panels.size()) && panels[qsizetype(which)]->isVisible(), "No such figure in " + name);
  return *panels[qsizetype(which)];
}

void WindowDriver::addDataset(const std::filesystem::path& folder) {
  inDialog([&] { pickFromMenu("addDataset", "A folder…"); }, [&] { giveFile(folder); });
  settle();
}

void WindowDriver::exportTicked(const QString& format, const std::filesystem::path& folder) {
  choose("exportFormat", format);
  inDialog([&] { click("exportTicked"); }, [&] { giveFile(folder); });
  waitUntil([this] { return window.findChild<QWidget*>("exportProgress") == nullptr; }, 3600);
}

void WindowDriver::visitEveryView(const std::function<void(const QString&)>& visit) {
  auto& pages = find<QTabBar>("pages");
  for (int page = 0; page < pages.count(); ++page) {
    pages.setCurrentIndex(page);
    settle();
    std::vector<QTabBar*> bars = all<QTabBar>({});
    std::erase(bars, &pages);
    if (bars.empty()) visit(pages.tabText(page));
    for (QTabBar* views : bars) {
      const int before = views->currentIndex();
      for (int view = 0; view < views->count(); ++view) {
        views->setCurrentIndex(view);
        settle();
        visit(pages.tabText(page) + ", " + views->tabText(view));
      }
      views->setCurrentIndex(before);
    }
  }
}

void WindowDriver::scrollTo(QWidget& widget) {
  for (QWidget* above = widget.parentWidget(); above; above = above->parentWidget())
    if (auto* area = qobject_cast<QScrollArea*>(above)) area->ensureWidgetVisible(&widget, 0, 10);
}

void WindowDriver::click(const QString& name, std::size_t which) {
  QWidget& widget = find(name, which);
  require(widget.isEnabled(), name + " is disabled");
  scrollTo(widget);
  const bool tickBox = qobject_cast<QCheckBox*>(&widget) != nullptr;
  QTest::mouseClick(&widget, Qt::LeftButton, {}, tickBox ? QPoint(8, widget.height() / 2) : widget.rect().center());
}

void WindowDriver::clickButtonLabelled(const QString& label) {
  QCoreApplication::processEvents();
  for (QPushButton* button : all<QPushButton>({}))
    if (button->text().remove('&') == label) return QTest::mouseClick(button, Qt::LeftButton);
  require(false, "No button " + label);
}

void WindowDriver::clickRow(const QString& view, int row) {
  auto& items = find<QAbstractItemView>(view);
  const QModelIndex index = items.model()->index(row, 0);
  require(index.isValid(), "No such row in " + view);
  items.scrollTo(index);
  QTest::mouseClick(items.viewport(), Qt::LeftButton, {}, items.visualRect(index).center());
}

void WindowDriver::press(const QString& keys) {
  activate();
  QTest::keySequence(front().windowHandle(), QKeySequence(keys));
}

void WindowDriver::type(const QString& name, const QString& text) {
  activate();
  QWidget& input = find(name);
  scrollTo(input);
  input.setFocus();
  QTest::keyClick(&input, Qt::Key_A, Qt::ControlModifier);
  QTest::keyClicks(&input, text);
  QTest::keyClick(&input, Qt::Key_Tab);
}

void WindowDriver::choose(const QString& comboBox, const QString& item) {
  auto& box = find<QComboBox>(comboBox);
  const int place = box.findText(item, Qt::MatchStartsWith | Qt::MatchCaseSensitive);
  require(place >= 0, "No item " + item);
  scrollTo(box);
  QTest::mouseClick(&box, Qt::LeftButton, {}, {box.width() - 8, box.height() / 2});
  QTest::keyClick(box.view(), Qt::Key_Home);
  for (int step = 0; step < place; ++step) QTest::keyClick(box.view(), Qt::Key_Down);
  QTest::keyClick(box.view(), Qt::Key_Return);
}

void WindowDriver::pickFromMenu(const QString& button, const QString& item) {
  answerWhenShown([&] { click(button); }, QApplication::activePopupWidget,
                  [&] {
                    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
                    for (QAction* action : menu->actions()) {
                      if (action->text().remove('&') != item) continue;
                      menu->setActiveAction(action);
                      return QTest::keyClick(menu, Qt::Key_Return);
                    }
                    require(false, "No item " + item);
                  });
}

void WindowDriver::clickPart(FigurePanel& panel, const PartTest& wanted) {
  QTest::mouseClick(panel.view(), Qt::LeftButton, {}, placeOf(panel, wanted));
}

void WindowDriver::hoverPart(FigurePanel& panel, const PartTest& wanted) {
  scrollTo(panel);
  QTest::mouseMove(window.windowHandle(), panel.view()->mapTo(&window, placeOf(panel, wanted)));
}

void WindowDriver::inDialog(const std::function<void()>& opener, const std::function<void()>& answer) {
  answerWhenShown(opener, QApplication::activeModalWidget, answer);
}

void WindowDriver::giveFile(const std::filesystem::path& path) {
  QWidget& dialog = front();
  QWidget& name = find("fileNameEdit");
  QTest::keyClick(&name, Qt::Key_A, Qt::ControlModifier);
  QTest::keyClicks(&name, shown(path));
  if (QWidget* completions = QApplication::activePopupWidget()) completions->hide();
  QTest::keyClick(&dialog, Qt::Key_Return);
}

}  // namespace lbpw::ui::testing
