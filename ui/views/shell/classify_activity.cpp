#include "ui/views/data/data_page.hpp"
#include "ui/views/model/model_page.hpp"
#include "ui/views/results/overview_page.hpp"
#include "ui/views/results/results_page.hpp"
#include "ui/views/settings/sidebar.hpp"
#include "ui/views/shell/activity.hpp"
#include "ui/views/structures/class_codes_view.hpp"
#include "ui/views/structures/codes_view.hpp"
#include "ui/views/structures/edit_view.hpp"
#include "ui/views/structures/information_views.hpp"
#include "ui/views/structures/patch_views.hpp"
#include "ui/views/structures/rbm_page.hpp"
#include "ui/views/structures/selection_view.hpp"
#include "ui/views/structures/study_view.hpp"

namespace lbpw::ui {
namespace {

QWidget* makeStructuresPage(Workbench& bench) {
  auto* page = new TabbedPage("structureTabs");
  page->addView(QObject::tr("Side by side"), new SelectionView(bench));
  page->addView(QObject::tr("All patches"), new AllPatchesView(bench));
  page->addView(QObject::tr("Across trials"), new StabilityView(bench));
  page->addView(QObject::tr("Edit"), new EditView(bench));
  page->addView(QObject::tr("Codes"), new CodesView(bench), QObject::tr("The codes of the current sample"));
  page->addView(QObject::tr("By class"), new ClassCodesView(bench), QObject::tr("The codes that speak for a class"));
  page->addView(QObject::tr("RBM-LBP"), new RbmPage(bench.workspace, bench.jobs),
                QObject::tr("Follow the rotation-invariant descriptor"));
  return page;
}

QWidget* makeInformationPage(Workbench& bench) {
  auto* page = new TabbedPage("informationTabs");
  page->addView(QObject::tr("Approximated and true"), makeInformationStudyView(bench));
  page->addView(QObject::tr("Against accuracy"), makeAccuracyStudyView(bench),
                QObject::tr("Does information predict accuracy?"));
  page->addView(QObject::tr("By number of neighbours"), makeCurvesView(bench));
  page->addView(QObject::tr("Against random"), makeRandomRankView(bench));
  page->addView(QObject::tr("Pairs"), makePairsView(bench));
  return page;
}

/// Linked so that opening or running something leads to where it shows.
std::vector<Activity::Page> classifyingPages(Workbench& bench, FileCommands& files) {
  auto* data = new DataPage(bench, files);
  auto* overview = new OverviewPage(bench);
  auto* results = new ResultsPage(bench, TaskKind::Classify);
  auto* model = new ModelPage(bench, files);
  QObject::connect(&bench.workspace, &Workspace::replaced, data, [=, &bench] {
    if (bench.workspace.isOpen())
      TabbedPage::reveal(bench.workspace.runs().empty() ? static_cast<QWidget*>(data) : overview);
  });
  QObject::connect(&bench.launcher, &ExperimentLauncher::launched, overview, [=] {
    if (!results->isVisible()) TabbedPage::reveal(overview);
  });
  QObject::connect(overview, &OverviewPage::cellClicked, results, &ResultsPage::showCell);
  QObject::connect(&files, &FileCommands::modelOpened, model, [=] { TabbedPage::reveal(model); });
  return {
      {QObject::tr("Data"), data, QObject::tr("Classes, samples and skipped files")},
      {QObject::tr("Overview"), overview, QObject::tr("The latest comparison at a glance")},
      {QObject::tr("Structures"), makeStructuresPage(bench), QObject::tr("Compare, step through and edit structures")},
      {QObject::tr("Information"), makeInformationPage(bench), QObject::tr("What structures say about the class")},
      {QObject::tr("Results"), results, QObject::tr("Every run in detail")},
      {QObject::tr("Model"), model, QObject::tr("Train a model, keep it, and classify new files")}};
}

Activity::Views classifyingViews(Workbench& bench, FileCommands& files, QObject* owner) {
  QAction* compare = makeAction(owner, QObject::tr("&Compare"), "compare", "Ctrl+R",
                                QObject::tr("Train and test the methods above on the same splits"),
                                [&bench] { bench.launcher.compare(); });
  QAction* findBest = makeAction(owner, QObject::tr("Find the &best model"), "findBest", "Ctrl+B",
                                 QObject::tr("Method auto chooses structures, scales and codings by itself, and is "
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
  return {classifyingPages(bench, files), new Sidebar(bench, compare, findBest), {compare, findBest}};
}

}  // namespace

Activity classifyActivity() {
  return {TaskKind::Classify, QObject::tr("Classify samples"),
          QObject::tr("Tell what each image or video shows, and compare methods. It needs a folder with one folder for "
                      "each class, or a CSV list."),
          classifyingViews};
}

}  // namespace lbpw::ui
