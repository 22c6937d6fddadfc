#include "ui/views/data/data_page.hpp"
#include "ui/views/model/model_views.hpp"
#include "ui/views/results/results_page.hpp"
#include "ui/views/settings/experiment_sections.hpp"
#include "ui/views/shell/activity.hpp"
#include "ui/views/structures/structure_views.hpp"

namespace lbpw::ui {
namespace {

QWidget* makeStructuresPage(Workbench& bench) {
  auto* page = new TabbedPage("structureTabs");
  page->addView(tr("Side by side"), makeSelectionView(bench));
  page->addView(tr("All patches"), makeAllPatchesView(bench));
  page->addView(tr("Across trials"), makeStabilityView(bench));
  page->addView(tr("Edit"), makeEditView(bench));
  page->addView(tr("Codes"), makeCodesView(bench), tr("The codes of the current sample"));
  page->addView(tr("By class"), makeClassCodesView(bench), tr("The codes that speak for a class"));
  page->addView(tr("RBM-LBP"), makeRbmPage(bench.workspace, bench.jobs),
                tr("Follow the rotation-invariant descriptor"));
  return page;
}

QWidget* makeInformationPage(Workbench& bench) {
  auto* page = new TabbedPage("informationTabs");
  page->addView(tr("Approximated and true"), makeInformationStudyView(bench));
  page->addView(tr("Against accuracy"), makeAccuracyStudyView(bench), tr("Does information predict accuracy?"));
  page->addView(tr("By number of neighbours"), makeCurvesView(bench));
  page->addView(tr("Against random"), makeRandomRankView(bench));
  page->addView(tr("Pairs"), makePairsView(bench));
  return page;
}

/// Linked so that opening or running something leads to where it shows.
std::vector<Activity::Page> classifyingPages(Workbench& bench, FileCommands& files) {
  auto* data = makeDataPage(bench, files);
  auto* results = new ResultsPage(bench, TaskKind::Classify);
  auto* overview = makeOverviewPage(bench, std::bind_front(&ResultsPage::showCell, results));
  auto* model = makeModelPage(bench, files);
  QObject::connect(&bench.workspace, &Workspace::replaced, data, [=, &bench] {
    if (bench.workspace.isOpen()) TabbedPage::reveal(bench.workspace.runs().empty() ? data : overview);
  });
  QObject::connect(&bench.launcher, &ExperimentLauncher::launched, overview, [=] {
    if (!results->isVisible()) TabbedPage::reveal(overview);
  });
  QObject::connect(&files, &FileCommands::modelOpened, model, [=] { TabbedPage::reveal(model); });
  return {{tr("Data"), data, tr("Classes, samples and skipped files")},
          {tr("Overview"), overview, tr("The latest comparison at a glance")},
          {tr("Structures"), makeStructuresPage(bench), tr("Compare, step through and edit structures")},
          {tr("Information"), makeInformationPage(bench), tr("What structures say about the class")},
          {tr("Results"), results, tr("Every run in detail")},
          {tr("Model"), model, tr("Train a model, keep it, and classify new files")}};
}

Activity::Views classifyingViews(Workbench& bench, FileCommands& files, QObject* owner) {
  QAction* compare =
      makeAction(owner, tr("&Compare"), "compare", "Ctrl+R", tr("Train and test the methods above on the same splits"),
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

}  // namespace lbpw::ui
