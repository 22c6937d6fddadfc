#include "ui/figures/export/headless.hpp"

#include <QApplication>
#include <clocale>
#include <cstdio>

namespace lbpw::figures {

void prepareToDraw() {
  if (QCoreApplication::instance()) return;
  // A desktop's theme plug-in would look for a display of its own.
  qunsetenv("QT_QPA_PLATFORMTHEME");
  qputenv("QT_QPA_PLATFORM", "offscreen");
  QApplication::setDesktopSettingsAware(false);
  static char name[] = "lbpw";
  static char* arguments[] = {name, nullptr};
  static int count = 1;
  // Qt's remarks about a missing desktop are no news to a command.
  const QtMessageHandler loud =
      qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& text) {
        if (type == QtFatalMsg) std::fprintf(stderr, "%s\n", qUtf8Printable(text));
      });
  // It lives until the process ends: Qt cannot be taken down among static destructors.
  new QApplication(count, arguments);
  qInstallMessageHandler(loud);
  std::setlocale(LC_NUMERIC, "C");  // Qt has just adopted the user's.
}

}  // namespace lbpw::figures
