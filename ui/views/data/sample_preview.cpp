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
  if (corpus.hasColour(index)) facts << SamplePreview::tr("colour");
  if (!sample.group.empty()) facts << SamplePreview::tr("group %1").arg(qt(sample.group));
  if (sample.role == Role::Train) facts << SamplePreview::tr("training set");
  if (sample.role == Role::Test) facts << SamplePreview::tr("test set");
  return facts.join(" · ");
}

}  // namespace

SamplePreview::SamplePreview(Workspace& workspace, JobQueue& jobs)
    : workspace_(workspace), original_(workspace, jobs), processed_(workspace, jobs) {
  originalPanel_->body()->addWidget(new SampleStepper(workspace, QBoxLayout::TopToBottom));
  originalPanel_->body()->addWidget(facts_);
  QVBoxLayout* panels = column();
  panels->addWidget(originalPanel_, 5);
  panels->addWidget(processedPanel_, 4);
  setLayout(panels);
  follow(&workspace_, &Workspace::sampleChanged, &Workspace::settingsChanged);
  follow(&original_, &JobSlot::ended);
  follow(&processed_, &JobSlot::ended);
}

void SamplePreview::refresh() {
  if (!workspace_.corpus()) return;
  facts_->setText(sampleFacts(*workspace_.corpus(), workspace_.sample()));
  showFrame(*originalPanel_, original_, {});
  const Preprocessing& preprocessing = workspace_.settings().preprocessing;
  if (preprocessing == Preprocessing{})
    processedPanel_->showEmpty(
        tr("Samples are used as they are. To resize them or even out their lighting, open "
           "Preprocessing on the left."));
  else
    showFrame(*processedPanel_, processed_, preprocessing);
}

}  // namespace lbpw::ui
