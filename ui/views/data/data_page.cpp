#include "ui/views/data/data_page.hpp"

#include <QHeaderView>

#include "ui/figures/plots/result_figures.hpp"
#include "ui/models/text.hpp"
#include "ui/views/data/sample_preview.hpp"
#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {

DataPage::DataPage(Workbench& bench)
    : bench_(bench), classTable_(makeTable("classes", &classes_)), gallery_(new Gallery("gallery", bench.thumbnails)) {
  QTableView* skipped = makeTable("skipped", &skipped_);
  skipped->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
  skipped->setTextElideMode(Qt::ElideMiddle);
  skippedCard_->body()->addWidget(skipped);

  QPushButton* labels = makeButton(tr("Label options…"), "labelOptions", ButtonRole::Quiet);
  labels->setToolTip(tr("Take labels from file names, add a test set, merge classes, or read folders as clips"));
  connect(labels, &QPushButton::clicked, this, &DataPage::labelOptionsWanted);
  tabs_->addView(tr("Samples"), makeBrowser());
  tabs_->addView(tr("Class sizes"), sizes_);
  tabs_->addView({}, skippedCard_);
  tabs_->addControl(labels);
  tabs_->addBanner(warnings_);
  content()->addWidget(tabs_);

  connect(&bench.workspace, &Workspace::corpusChanged, this, [this] { listed_ = false; });
  follow(&bench.workspace, &Workspace::corpusChanged, &Workspace::sampleChanged);
  follow(&bench.datasets, &DatasetOpener::busyChanged);
}

QWidget* DataPage::makeBrowser() {
  auto* classCard = new Card(tr("Classes"));
  classCard->body()->addWidget(classTable_);
  classCard->setFixedWidth(250);
  classTable_->setTextElideMode(Qt::ElideMiddle);
  classTable_->horizontalHeader()->hide();
  classTable_->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
  classTable_->horizontalHeader()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
  connect(classTable_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          [this](const QModelIndex& current) {
            if (current.isValid()) showClass(current.row() - 1);
          });

  galleryCard_->body()->addWidget(gallery_);
  connect(gallery_, &Gallery::sampleChosen, this, [this](int sample) {
    if (sample != bench_.workspace.sample()) bench_.workspace.setSample(sample);
  });

  auto* preview = new SamplePreview(bench_.workspace, bench_.jobs);
  preview->setFixedWidth(320);
  return widgetOf(row({classCard, galleryCard_, preview}));
}

void DataPage::fill() {
  const Corpus* corpus = bench_.workspace.corpus();
  if (!corpus && bench_.datasets.busy()) return explain(tr("Reading the dataset…"));
  if (!corpus)
    return explain(tr("The dataset could not be read. Saved results can still be viewed and exported."),
                   {tr("Try again"), [this] { bench_.datasets.reread(); }});
  if (!std::exchange(listed_, true)) list(*corpus);
  markCurrentSample();
}

void DataPage::list(const Corpus& corpus) {
  const auto owner = std::make_shared<const Corpus>(corpus);
  dataset_ = {owner, &owner->dataset()};
  classes_.show(dataset_->classes.size() + 1,
                [dataset = dataset_, sizes = dataset_->classSizes()](int row, int column) {
                  if (column == 0) return TableCell{row == 0 ? tr("All classes") : qt(dataset->classes[row - 1])};
                  const int count = row == 0 ? int(dataset->samples.size()) : sizes[row - 1];
                  return TableCell{QString::number(count), count};
                });
  classTable_->selectRow(0);
  sizes_->showFigure(figures::classSizesFigure(*dataset_));

  skipped_.show(dataset_->skipped.size(), [dataset = dataset_, root = shown(corpus.source().path) + '/'](int row,
                                                                                                         int column) {
    const SkippedFile& file = dataset->skipped[row];
    return column == 0 ? TableCell{shown(file.path).remove(root), {}, shown(file.path)} : TableCell{qt(file.reason)};
  });
  tabs_->setTitle(skippedCard_, tr("Skipped files (%1)").arg(dataset_->skipped.size()));
  skippedCard_->setTitle(dataset_->skipped.empty() ? tr("Every file was read") : tr("These files are left out"));
  warnings_->showFor(*dataset_, corpus.source().path);
}

void DataPage::showClass(int label) {
  std::vector<int> samples;
  for (int sample = 0; sample < int(dataset_->samples.size()); ++sample)
    if (label < 0 || dataset_->samples[sample].label == label) samples.push_back(sample);
  gallery_->samples().show(dataset_, std::move(samples));
  galleryCard_->setTitle(label < 0 ? tr("All classes") : qt(dataset_->classes[label]));
  const QModelIndex current = gallery_->samples().indexOf(bench_.workspace.sample());
  gallery_->setCurrentIndex(current.isValid() ? current : gallery_->samples().index(0));
}

void DataPage::markCurrentSample() {
  const int sample = bench_.workspace.sample();
  if (!gallery_->samples().indexOf(sample).isValid()) classTable_->selectRow(dataset_->samples[sample].label + 1);
  gallery_->setCurrentIndex(gallery_->samples().indexOf(sample));
}

}  // namespace lbpw::ui
