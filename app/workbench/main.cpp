#include <QApplication>
#include <QCommandLineParser>

#include "core/base/parallel.hpp"
#include "ui/views/shell/main_window.hpp"
#include "ui/views/widgets/theme.hpp"

namespace {

/// `argument` as the shell gave it: Qt's copy has lost any bytes that are not valid text.
std::filesystem::path rawPath(const QString& argument, int argc, char** argv) {
  for (int index = 1; index < argc; ++index)
    if (QString::fromLocal8Bit(argv[index]) == argument) return argv[index];
  return argument.toStdString();
}

struct CommandLine {
  QCommandLineParser parser;
  QCommandLineOption sample{"sample", "Open the built-in sample of synthetic images."};

  CommandLine() {
    parser.setApplicationDescription("Learns Local Binary Pattern structures from labelled images and videos.");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addOption(sample);
    parser.addPositionalArgument("path", "A dataset, a project (.lbpw) or a model (.lbpm) to open.",
                                 "[DATA or PROJECT]");
  }
};

}  // namespace

const bool lbpw::kOwnsAllThreads = true;

int main(int argc, char** argv) {
  lbpw::ui::nameApplication();
  CommandLine line;
  {
    // Help and the version need no display.
    const QCoreApplication console(argc, argv);
    if (line.parser.parse(QCoreApplication::arguments())) line.parser.process(console);
  }
  const QApplication application(argc, argv);
  lbpw::ui::prepareApplication();
  line.parser.process(application);
  const QStringList paths = line.parser.positionalArguments();
  if (paths.size() + int(line.parser.isSet(line.sample)) > 1) line.parser.showHelp(2);

  lbpw::limitThreads(0);
  lbpw::ui::Workbench bench;
  lbpw::ui::MainWindow window(bench);
  window.show();
  if (line.parser.isSet(line.sample)) window.open(lbpw::ui::builtInSamples().front().folder());
  if (!paths.isEmpty()) window.open(rawPath(paths.front(), argc, argv));
  return QApplication::exec();
}
