#include "ui/figures/plots/result_figures.hpp"
#include "ui/views/results/result_views.hpp"

namespace lbpw::ui {
namespace {

class FeatureMapView : public ResultView {
 public:
  explicit FeatureMapView(Workbench& bench)
      : ResultView([this](const RunRow& row) { showResult(*row.run.result); }),
        bench_(bench),
        mapping_(bench.jobs, Lane::Queued) {
    picture_->setFixedSize(QSize(3, 3) * ThumbnailCache::kSide / 2);
    picture_->setScaledContents(true);
    auto* card = new Card(tr("Sample"), {picture_, caption_, nullptr});
    card->setFixedWidth(picture_->width() + 3 * kGap);
    setLayout(row({panel_, card}));

    connect(panel_->view(), &figures::FigureWidget::partHovered, this, [this](const figures::Part& part) {
      pointedAt_ = part.index;
      showSample();
    });
    connect(&bench.thumbnails, &ThumbnailCache::arrived, this, &FeatureMapView::showSample);
    connect(&mapping_, &JobSlot::failed, this, [this](const QString& reason) {
      panel_->showEmpty(reason, {tr("Try again"), [this] { draw(); }});
    });
    connect(&bench.workspace, &Workspace::replaced, this, [this] {
      mapping_.cancel();
      mapped_.reset();
    });
  }

 private:
  void showResult(const ExperimentResult& result) {
    if (mapped_ == std::pair(result.experiment, chosen().method)) return;
    mapping_.cancel();
    mapped_.reset();
    pointedAt_.reset();
    showSample();
    if (result.methods[chosen().method].outside)
      return panel_->showEmpty(tr("Only the predictions of this method are known, and not its features."));
    panel_->showEmpty(tr("The map puts samples with like features together. It trains the method once more."),
                      {tr("Draw the map"), [this] { draw(); }});
  }

  void draw() {
    if (!bench_.workspace.corpus()) return panel_->showEmpty(tr("The map needs the dataset, which is not open."));
    const Experiment& experiment = chosen().run.result->experiment;
    mapped_ = {experiment, chosen().method};
    panel_->showEmpty(tr("Mapping the features…"));
    const auto work = withCorpus(bench_.workspace, experiment,
                                 [experiment, method = chosen().method](const Corpus& corpus, const Job& job) {
                                   return mapFeatures(experiment, method, corpus, job);
                                 });
    mapping_.run(tr("Map of the features"), work, [this](FeatureMap map) {
      map_ = std::move(map);
      panel_->showFigure(figures::featureMapFigure(map_));
    });
  }

  void showSample() {
    if (!pointedAt_) {
      picture_->clear();
      return caption_->setText(tr("Point at a sample to see it."));
    }
    const Sample& sample = map_.dataset.samples.at(*pointedAt_);
    picture_->setPixmap(bench_.thumbnails.thumbnail(sample.source()));
    caption_->setText(qt(map_.dataset.classes[sample.label]) + '\n' + shown(sample.path.filename()));
  }

  Workbench& bench_;
  JobSlot mapping_;
  std::optional<std::pair<Experiment, int>> mapped_;  ///< The method whose map is on show or on its way.
  FeatureMap map_;
  std::optional<int> pointedAt_;
  FigurePanel* panel_ = new FigurePanel("featureMap", tr("Map of the features"));
  QLabel* picture_ = makeLabel({}, TextRole::Body, "mapPicture");
  QLabel* caption_ = makeParagraph({}, TextRole::Muted, "mapSample");
};

}  // namespace

ResultView* makeFeatureMapView(Workbench& bench) { return new FeatureMapView(bench); }

}  // namespace lbpw::ui
