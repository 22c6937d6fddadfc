#include "ui/figures/export/headless.hpp"

#include <QApplication>
#include <algorithm>
#include <clocale>
#include <cstdio>

#include "core/base/atomic_file.hpp"
#include "ui/figures/plots/result_figures.hpp"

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

std::vector<std::filesystem::path> saveFigures(const std::vector<Figure>& figures, const std::filesystem::path& folder,
                                               std::vector<Format> formats, const ExportOptions& options,
                                               const Job& job) {
  prepareToDraw();
  if (std::ranges::find(formats, Format::Csv) == formats.end()) formats.push_back(Format::Csv);
  return exportFigures(figures, folder, formats, options, job);
}

std::vector<std::filesystem::path> saveResult(const ExperimentResult& result, const std::filesystem::path& folder,
                                              const std::vector<Format>& formats, const ExportOptions& options,
                                              const Job& job) {
  std::vector<std::filesystem::path> files = saveFigures(figuresOf(result), folder, formats, options, job);
  const auto save = [&](const std::string& name, const Table& table) {
    if (table.rows.empty()) return;
    writeAtomically(files.emplace_back(folder / (name + ".csv")), toCsv(table));
    writeAtomically(files.emplace_back(folder / (name + ".tex")), toLatex(table));
  };
  save("summary", summaryTable(result, publishedFigures(result)));
  save("comparisons", comparisonTable(result));
  return files;
}

void saveReport(const Report& report, const std::filesystem::path& file, const Job& job) {
  prepareToDraw();
  writeAtomically(file, reportHtml(report, job));
}

}  // namespace lbpw::figures
