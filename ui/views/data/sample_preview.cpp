#include "ui/views/data/sample_preview.hpp"

#include "ui/figures/plots/sample_figures.hpp"
#include "ui/models/text.hpp"
#include "ui/views/widgets/sample_stepper.hpp"

namespace lbpw::ui {
namespace {

void showFrame(FigurePanel& panel, SampleFrame& frame, const Preprocessing& preprocessing) {
  if (const cv::Mat* picture = frame.picture(preprocessing))
    panel.showFigure(figures::sampleFigure(*picture));
  else
    panel.showEmpty(frame.problem());
}

QString sampleFacts(const Corpus& corpus, int index) {
  const Sample& sample = corpus.dataset().samples[index];
  const Shape shape = corpus.shape(index);
  const bool resized = corpus.options().preprocessing.size || corpus.options().preprocessing.shortestSide;
  QStringList facts{(resized ? SamplePreview::tr("Resized to %1 × %2") : SamplePreview::tr("%1 × %2 pixels"))
                        .arg(shape.width)
                        .arg(shape.height)};
  if (const int bands = corpus.bandCount(index); bands > 1)
    facts << (bands == 3 ? SamplePreview::tr("colour") : SamplePreview::tr("%1 bands").arg(bands));
  if (const cv::Rect& box = sample.region.box; !box.empty())
    facts << SamplePreview::tr("region at %1, %2").arg(box.x).arg(box.y);
  if (corpus.hasMask(index)) facts << SamplePreview::tr("partly masked");
  if (!sample.group.empty()) facts << SamplePreview::tr("group %1").arg(qt(sample.group));
  if (sample.role == Role::Train) facts << SamplePreview::tr("training set");
  if (sample.role == Role::Test) facts << SamplePreview::tr("test set");
  return facts.join(" · ");
}

}  // namespace

SamplePreview::SamplePreview(Workspace& workspace, JobQueue& jobs)
    : workspace_(workspace), original_(workspace, jobs), processed_(workspace, jobs), player_(workspace, jobs) {
  appendTo(originalPanel_->body(), {new SampleStepper(workspace, QBoxLayout::TopToBottom), row({{facts_, 1}, play_})});
  connect(play_, &QPushButton::clicked, this, [this] { player_.playing() ? player_.stop() : player_.play(); });
  setLayout(column({{originalPanel_, 5}, {processedPanel_, 4}}));
  follow({&workspace_.cursor, &workspace_.settings});
  follow(&player_, &ClipPlayer::playingChanged);
  follow(&original_, &JobSlot::ended);
  follow(&processed_, &JobSlot::ended);
}

void SamplePreview::hideEvent(QHideEvent* event) {
  player_.stop();
  LiveView::hideEvent(event);
}

void SamplePreview::refresh() {
  if (!workspace_.corpus()) return;
  facts_->setText(sampleFacts(*workspace_.corpus(), workspace_.cursor().sample));
  play_->setVisible(workspace_.corpus()->kind() == MediaKind::Clip);
  play_->setText(player_.playing() ? tr("Pause") : tr("Play"));
  if (player_.picture().empty())
    showFrame(*originalPanel_, original_, {});
  else
    originalPanel_->showFigure(figures::sampleFigure(player_.picture()));
  const Preprocessing& preprocessing = workspace_.settings().preprocessing;
  if (preprocessing == Preprocessing{})
    processedPanel_->showEmpty(
        tr("Samples are used as they are. To resize them or even out their lighting, open "
           "Preprocessing on the left."));
  else
    showFrame(*processedPanel_, processed_, preprocessing);
}

}  // namespace lbpw::ui
