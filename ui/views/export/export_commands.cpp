#include "ui/views/export/export_commands.hpp"

#include <QClipboard>
#include <QGuiApplication>

#include "core/evaluation/preset.hpp"
#include "ui/figures/export/catalogue.hpp"
#include "ui/figures/export/command.hpp"
#include "ui/figures/export/report.hpp"
#include "ui/models/text.hpp"
#include "ui/views/export/export_dialog.hpp"

namespace lbpw::ui {

ExportCommands::ExportCommands(Workbench& bench, QWidget* window)
    : bench_(bench), window_(window), gathering_(bench.jobs, Lane::Background) {}

std::function<std::vector<figures::Figure>(const Job&)> ExportCommands::structureFigures() const {
  const StructureLab* lab = bench_.explorer.lab();
  const std::vector<Selector> selectors = bench_.explorer.selectors();
  if (!lab || selectors.empty()) return [](const Job&) { return std::vector<figures::Figure>(); };
  return [lab = *lab, selectors, bits = bench_.explorer.grid().bits](const Job& job) {
    std::vector<figures::SelectorOutcome> outcomes;
    outcomes.reserve(selectors.size());
    for (const Selector selector : selectors)
      outcomes.push_back(
          {infoOf(selector).title, lab.learn(selector, bits, job.step(outcomes.size(), selectors.size()))});
    return figures::figuresOf(lab, outcomes);
  };
}

void ExportCommands::exportEverything() {
  const auto gather = [structures = structureFigures(), runs = bench_.workspace.runs(),
                       study = bench_.workspace.study()](const Job& job) {
    std::vector<figures::Figure> all = structures(job);
    if (study) std::ranges::copy(figures::figuresOf(*study), std::back_inserter(all));
    for (const Run& run : runs)
      for (const figures::Figure& figure : figures::figuresOf(*run.result))
        all.push_back(figure.named("run-" + std::to_string(run.id) + '-' + figure.id(), figure.title()));
    return all;
  };
  gathering_.run(tr("Gather figures"), gather,
                 [this](const std::vector<figures::Figure>& all) { exportAllFigures(all, window_); });
}

void ExportCommands::exportHtmlReport() {
  const auto gather = [structures = structureFigures(), snapshot = bench_.workspace.snapshot()](const Job& job) {
    Project project = snapshot();
    return figures::Report{std::move(project.results), std::move(project.study), structures(job)};
  };
  gathering_.run(tr("Gather figures"), gather,
                 [this](const figures::Report& report) { exportReport(report, window_); });
}

void ExportCommands::copyCommand() const {
  QGuiApplication::clipboard()->setText(qt(commandFor(bench_.workspace.settings())));
}

}  // namespace lbpw::ui
