#include "ui/views/shell/pages.hpp"

#include "ui/views/data/data_page.hpp"
#include "ui/views/model/model_page.hpp"
#include "ui/views/results/overview_page.hpp"
#include "ui/views/results/results_page.hpp"
#include "ui/views/shell/start_page.hpp"
#include "ui/views/structures/codes_view.hpp"
#include "ui/views/structures/edit_view.hpp"
#include "ui/views/structures/information_views.hpp"
#include "ui/views/structures/patch_views.hpp"
#include "ui/views/structures/rbm_page.hpp"
#include "ui/views/structures/selection_view.hpp"
#include "ui/views/structures/study_view.hpp"

namespace lbpw::ui {
namespace {

QString pageText(const char* text) { return QObject::tr(text); }

QWidget* makeDataPage(Workbench& bench, FileCommands& files) {
  auto* data = new DataPage(bench);
  auto* either = new QStackedWidget;
  either->addWidget(new StartPage(files));
  either->addWidget(data);
  const auto showEither = [=, &bench] {
    either->setCurrentIndex(bench.datasets.busy() || !bench.workspace.settings().data.path.empty() ? 1 : 0);
  };
  QObject::connect(&bench.workspace, &Workspace::replaced, either, showEither);
  QObject::connect(&bench.datasets, &DatasetOpener::busyChanged, either, showEither);
  QObject::connect(data, &DataPage::labelOptionsWanted, &files,
                   [&] { files.chooseLabelOptions(bench.workspace.settings().data); });
  return either;
}

QWidget* makeStructuresPage(Workbench& bench) {
  auto* page = new TabbedPage("structureTabs");
  page->addView(pageText("Side by side"), new SelectionView(bench));
  page->addView(pageText("All patches"), new AllPatchesView(bench));
  page->addView(pageText("Across trials"), new StabilityView(bench));
  page->addView(pageText("Edit"), new EditView(bench));
  page->addView(pageText("Codes"), new CodesView(bench));
  return page;
}

QWidget* makeInformationPage(Workbench& bench) {
  auto* page = new TabbedPage("informationTabs");
  page->addView(pageText("Approximated and true"), new StudyView(bench));
  page->addView(pageText("By number of neighbours"), makeCurvesView(bench));
  page->addView(pageText("Against random"), makeRandomRankView(bench));
  page->addView(pageText("Pairs"), new PairsView(bench));
  return page;
}

}  // namespace

TabbedPage* makePages(Workbench& bench, FileCommands& files, ModelPage* model) {
  QWidget* data = makeDataPage(bench, files);
  auto* overview = new OverviewPage(bench);
  auto* results = new ResultsPage(bench);
  auto* pages = new TabbedPage("pages", TabbedPage::Level::Pages);
  pages->addView(pageText("Data"), data, pageText("Classes, samples and skipped files"));
  pages->addView(pageText("Overview"), overview, pageText("The latest comparison at a glance"));
  pages->addView(pageText("Structures"), makeStructuresPage(bench),
                 pageText("Compare, step through and edit structures"));
  pages->addView(pageText("Information"), makeInformationPage(bench), pageText("What structures say about the class"));
  pages->addView(pageText("Results"), results, pageText("Every run in detail"));
  pages->addView(pageText("Model"), model, pageText("Train a model, keep it, and classify new files"));
  pages->addView(pageText("RBM-LBP"), new RbmPage(bench.workspace, bench.jobs),
                 pageText("Follow the rotation-invariant descriptor"));

  QObject::connect(&bench.workspace, &Workspace::replaced, pages,
                   [=, &bench] { pages->showView(bench.workspace.runs().empty() ? data : overview); });
  QObject::connect(&bench.launcher, &ExperimentLauncher::launched, pages, [=] {
    if (pages->currentView() != results) pages->showView(overview);
  });
  QObject::connect(overview, &OverviewPage::cellClicked, pages, [=](int run, int method, int truth, int predicted) {
    results->showCell(run, method, truth, predicted);
    pages->showView(results);
  });
  QObject::connect(&files, &FileCommands::modelChosen, pages, [=](const std::filesystem::path& file) {
    pages->showView(model);
    model->openModel(file);
  });
  return pages;
}

}  // namespace lbpw::ui
