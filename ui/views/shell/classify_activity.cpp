#include "ui/views/data/data_page.hpp"
#include "ui/views/model/model_views.hpp"
#include "ui/views/results/results_page.hpp"
#include "ui/views/settings/experiment_sections.hpp"
#include "ui/views/shell/activity.hpp"
#include "ui/views/structures/structure_views.hpp"

namespace lbpw::ui {
namespace {

/// Linked so that opening or running something leads to where it shows.
std::vector<Activity::Page> classifyingPages(Workbench& bench, FileCommands& files) {
  auto* data = makeDataPage(bench, files);
  auto* results = new ResultsPage(bench, bench.workspace.task());
  auto* model = makeModelPage(bench, files);
  QObject::connect(&bench.workspace, &Workspace::replaced, data, [=, &bench] {
    if (!bench.workspace.isOpen()) return;
    bench.workspace.runs().empty() ? TabbedPage::reveal(data)
                                   : results->showSummary(!bench.workspace.studies().empty());
  });
  QObject::connect(&bench.launcher, &ExperimentLauncher::launched, results, [=](bool study) {
    if (study || !results->isVisible()) results->showSummary(study);
  });
  QObject::connect(&files, &FileCommands::modelOpened, model, [=] { TabbedPage::reveal(model); });
  return {{tr("Data"), data, tr("What is my data?"), "window.md#data"},
          {tr("Structures"), makeStructuresPage(bench), tr("What was learned?"), "structures.md"},
          {tr("Results"), results, tr("Which is better?"), "window.md#results"},
          {tr("Model"), model, tr("How do I use it?"), bench.workspace.regresses() ? "regression.md" : "models.md"}};
}

Activity::Views classifyingViews(Workbench& bench, FileCommands& files, QObject* owner) {
  QAction* compare = makeAction(owner, tr("&Compare"), "compare", "Ctrl+R",
                                tr("Train and test the methods above on the same splits, in every dataset"),
                                [&bench] { bench.launcher.compare(); });
  QAction* findBest = makeAction(owner, tr("Find the &best model"), "findBest", "Ctrl+B",
                                 tr("Method auto chooses structures, scales and codings by itself, and is "
                                    "tested with the methods above. It takes longer."),
                                 [&bench] { bench.launcher.compareWith(automaticMethod()); });
  const auto enable = [=, &bench] {
    const Experiment& settings = bench.workspace.settings();
    const auto corpus = bench.workspace.corpus();
    const bool runnable = corpus && problemWith(settings, corpus->kind()).isEmpty();
    compare->setEnabled(runnable);
    findBest->setEnabled(runnable || (corpus && settings.methods.empty()));
  };
  QObject::connect(&bench.workspace.settings, &Part::changed, owner, enable);
  QObject::connect(&bench.workspace.corpus, &Part::changed, owner, enable);
  enable();
  return {classifyingPages(bench, files), makeSidebar(bench, compare, findBest), {compare, findBest}};
}

}  // namespace

Activity classifyActivity() {
  return {TaskKind::Classify, tr("Classify samples"),
          tr("Tell what each image or video shows, and compare methods. It needs a folder with one folder for "
             "each class, or a CSV list."),
          classifyingViews};
}

Activity regressActivity() {
  return {TaskKind::Regress, tr("Predict a number"),
          tr("Tell a size, a roughness or a grade from each image, with an interval. It needs a CSV list of files and "
             "their values."),
          classifyingViews, "regression.md"};
}

}  // namespace lbpw::ui
