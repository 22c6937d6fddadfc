#include "ui/views/data/data_page.hpp"

#include "ui/figures/plots/regress_figures.hpp"
#include "ui/figures/plots/result_figures.hpp"
#include "ui/views/model/model_views.hpp"
#include "ui/views/widgets/caution_line.hpp"
#include "ui/views/widgets/figure_panel.hpp"
#include "ui/views/widgets/live_view.hpp"

namespace lbpw::ui {

QWidget* makeDataPage(Workbench& bench, FileCommands& files) {
  const bool numeric = bench.workspace.regresses();
  auto* tabs = new TabbedPage("dataTabs");
  auto* sizes = new FigurePanel("classSizes");
  auto* warnings = new CautionLine;
  const std::array parts{makeSampleBrowser(bench), makeDuplicatesView(bench.thumbnails), makeSkippedView()};
  QVBoxLayout* checks = column({parts[1].view,
                                parts[2].view,
                                makeCorrectionsView(bench.workspace),
                                numeric ? new QWidget : makeAuditView(bench),
                                {atLeast(300, sizes), 1}});
  tabs->addView(tr("Samples"), parts[0].view, tr("Browse, search and exclude samples"));
  tabs->addView(tr("Quality"), scrolling(checks),
                numeric ? tr("Duplicates, skipped files and the spread of the values")
                        : tr("Duplicates, skipped files, wrong labels and class sizes"));

  const auto chooseLabels = [&] { files.chooseLabelOptions(bench.workspace.settings().data); };
  tabs->addControl(undoButtons(bench.workspace.labelHistory));
  tabs->addControl(
      makeButton(tr("Label options…"), "labelOptions", chooseLabels, ButtonRole::Quiet,
                 tr("Take labels or groups from file names, leave files out, add a test set, or use masks")));
  tabs->addBanner(warnings);

  auto* page = new GatedView({tabs});
  page->follow({&bench.workspace.corpus});
  page->follow(&bench.datasets, &DatasetOpener::busyChanged);
  page->onRefresh([=, &bench, listed = std::weak_ptr<const Corpus>()]() mutable {
    const auto corpus = bench.workspace.corpus();
    if (!corpus && bench.datasets.busy(bench.workspace.task())) return page->explain(tr("Reading the dataset…"));
    if (!corpus) {
      return page->explain(tr("The dataset could not be read. Saved results can still be viewed and exported."),
                           {tr("Try again"), [&bench] { bench.datasets.reread(); }});
    }
    if (std::exchange(listed, corpus).lock() == corpus) return;
    for (const DatasetView& part : parts) part.list(*corpus, {corpus, &corpus->dataset()});
    sizes->showFigure((numeric ? figures::valuesFigure : figures::classSizesFigure)(corpus->dataset()));
    warnings->showFor(corpus->dataset(), corpus->source().path);
  });
  return page;
}

}  // namespace lbpw::ui
