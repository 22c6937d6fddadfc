#include "ui/views/export/export_commands.hpp"

#include <QClipboard>

#include "ui/views/export/export_dialog.hpp"

namespace lbpw::ui {

ExportCommands::ExportCommands(Workbench& bench, QWidget* window)
    : bench_(bench), window_(window), screen_(bench.jobs), listing_(bench.jobs, Lane::Background) {
  connect(&bench.workspace, &Workspace::replaced, this, [this] {
    screen_.stop();
    listing_.cancel();
  });
}

template <class Make, class Done>
void ExportCommands::withReport(QWidget* pages, Make make, Done done) {
  screen_.gather(pages, [=, this](const std::vector<figures::Figure>& shown) {
    const auto work = [make, shown, snapshot = bench_.workspace.snapshot()](const Job&) {
      Project project = snapshot();
      return make(figures::Report{std::move(project.results), std::move(project.study), project.runNumbers, shown,
                                  std::move(project.styling)});
    };
    listing_.run(tr("Gather figures"), work, done);
  });
}

void ExportCommands::exportEverything(QWidget* pages) {
  withReport(pages, figures::allFigures, [this](const std::vector<figures::Figure>& all) {
    all.empty() ? tellPlainly(window_, tr("Export"), tr("There are no figures yet.")) : exportAllFigures(all, window_);
  });
}

void ExportCommands::exportHtmlReport(QWidget* pages) {
  withReport(pages, figures::reportPieces,
             [this](const std::vector<figures::ReportPiece>& pieces) { exportReport(pieces, window_); });
}

}  // namespace lbpw::ui
