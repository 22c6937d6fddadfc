#include "ui/views/data/data_page.hpp"

#include "core/dataset/duplicates.hpp"
#include "ui/figures/plots/result_figures.hpp"
#include "ui/views/data/duplicates_view.hpp"
#include "ui/views/data/left_out_view.hpp"
#include "ui/views/data/sample_browser.hpp"

namespace lbpw::ui {

DataPage::DataPage(Workbench& bench, FileCommands& files)
    : bench_(bench),
      browser_(new SampleBrowser(bench)),
      duplicates_(new DuplicatesView(bench.thumbnails)),
      corrections_(new CorrectionsView(bench.workspace)),
      skipped_(new SkippedView) {
  QPushButton* labels = makeButton(tr("Label options…"), "labelOptions", ButtonRole::Quiet);
  labels->setToolTip(tr("Take labels or groups from file names, leave files out, add a test set, or use masks"));
  connect(labels, &QPushButton::clicked, this, [&] { files.chooseLabelOptions(bench.workspace.settings().data); });
  tabs_->addView(tr("Samples"), browser_);
  tabs_->addView(tr("Class sizes"), sizes_);
  tabs_->addView({}, duplicates_);
  tabs_->addView({}, corrections_);
  tabs_->addView({}, skipped_);
  tabs_->addControl(undoButtons(bench.workspace.labelHistory));
  tabs_->addControl(labels);
  tabs_->addBanner(warnings_);
  content()->addWidget(tabs_);

  connect(&bench.workspace.corpus, &Part::changed, this, [this] { listed_ = false; });
  follow({&bench.workspace.corpus, &bench.workspace.cursor, &bench.workspace.settings});
  follow(&bench.datasets, &DatasetOpener::busyChanged);
}

void DataPage::fill() {
  const auto corpus = bench_.workspace.corpus();
  if (!corpus && bench_.datasets.busy()) return explain(tr("Reading the dataset…"));
  if (!corpus) {
    return explain(tr("The dataset could not be read. Saved results can still be viewed and exported."),
                   {tr("Try again"), [this] { bench_.datasets.reread(); }});
  }
  if (!std::exchange(listed_, true)) list(corpus);
  if (const auto& now = bench_.workspace.settings().data.corrections; correctionsListed_ != now) {
    correctionsListed_ = now;
    corrections_->list();
    tabs_->setTitle(corrections_, tr("Corrected (%1)").arg(now.size()));
  }
  browser_->markCurrentSample();
}

void DataPage::list(const std::shared_ptr<const Corpus>& corpus) {
  const std::shared_ptr<const Dataset> dataset(corpus, &corpus->dataset());
  browser_->list(dataset, corpus->source());
  sizes_->showFigure(figures::classSizesFigure(*dataset));
  std::vector<std::vector<int>> clusters = duplicateClusters(*corpus);
  tabs_->setTitle(duplicates_, tr("Duplicates (%1)").arg(clusters.size()));
  duplicates_->list(dataset, std::move(clusters));
  skipped_->list(dataset, corpus->source().path);
  tabs_->setTitle(skipped_, tr("Skipped (%1)").arg(dataset->skipped.size()));
  warnings_->showFor(*dataset, corpus->source().path);
}

}  // namespace lbpw::ui
