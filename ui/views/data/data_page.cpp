#include "ui/views/data/data_page.hpp"

#include "core/dataset/duplicates.hpp"
#include "ui/figures/plots/result_figures.hpp"
#include "ui/views/data/duplicates_view.hpp"
#include "ui/views/data/left_out_view.hpp"
#include "ui/views/data/sample_browser.hpp"

namespace lbpw::ui {

DataPage::DataPage(Workbench& bench)
    : bench_(bench),
      browser_(new SampleBrowser(bench)),
      copies_(new DuplicatesView(bench.thumbnails)),
      corrections_(new CorrectionsView(bench.workspace)),
      skipped_(new SkippedView) {
  QPushButton* labels = makeButton(tr("Label options…"), "labelOptions", ButtonRole::Quiet);
  labels->setToolTip(tr("Take labels or groups from file names, leave files out, add a test set, or use masks"));
  connect(labels, &QPushButton::clicked, this, &DataPage::labelOptionsWanted);
  tabs_->addView(tr("Samples"), browser_);
  tabs_->addView(tr("Class sizes"), sizes_);
  tabs_->addView({}, copies_);
  tabs_->addView({}, corrections_);
  tabs_->addView({}, skipped_);
  tabs_->addControl(labels);
  tabs_->addBanner(warnings_);
  content()->addWidget(tabs_);

  connect(&bench.workspace, &Workspace::corpusChanged, this, [this] { listed_ = false; });
  follow(&bench.workspace, &Workspace::corpusChanged, &Workspace::sampleChanged, &Workspace::settingsChanged);
  follow(&bench.datasets, &DatasetOpener::busyChanged);
}

void DataPage::fill() {
  const Corpus* corpus = bench_.workspace.corpus();
  if (!corpus) return explainMissingDataset();
  if (!std::exchange(listed_, true)) list(*corpus);
  if (const auto& now = bench_.workspace.settings().data.corrections; correctionsListed_ != now) {
    correctionsListed_ = now;
    corrections_->list();
    tabs_->setTitle(corrections_, tr("Corrected (%1)").arg(now.size()));
  }
  browser_->markCurrentSample();
}

void DataPage::explainMissingDataset() {
  if (bench_.datasets.busy()) return explain(tr("Reading the dataset…"));
  explain(tr("The dataset could not be read. Saved results can still be viewed and exported."),
          {tr("Try again"), [this] { bench_.datasets.reread(); }});
}

void DataPage::list(const Corpus& corpus) {
  const auto owner = std::make_shared<const Corpus>(corpus);
  const std::shared_ptr<const Dataset> dataset(owner, &owner->dataset());
  browser_->list(dataset, corpus.source());
  sizes_->showFigure(figures::classSizesFigure(*dataset));
  std::vector<std::vector<int>> clusters = duplicateClusters(corpus);
  tabs_->setTitle(copies_, tr("Copies (%1)").arg(clusters.size()));
  copies_->list(dataset, std::move(clusters));
  skipped_->list(dataset, corpus.source().path);
  tabs_->setTitle(skipped_, tr("Skipped (%1)").arg(dataset->skipped.size()));
  warnings_->showFor(*dataset, corpus.source().path);
}

}  // namespace lbpw::ui
