#include "ui/controllers/clip_player.hpp"
#include "ui/controllers/sample_frame.hpp"
#include "ui/figures/plots/sample_figures.hpp"
#include "ui/views/data/data_page.hpp"
#include "ui/views/widgets/figure_panel.hpp"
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
  QStringList facts{(resized ? tr("Resized to %1 × %2") : tr("%1 × %2 pixels")).arg(shape.width).arg(shape.height)};
  if (corpus.holdsVolumes() && !resized) facts = {qt(corpus.geometry(index).text())};
  if (const int bands = corpus.bandCount(index); bands > 1)
    facts << (bands == 3 ? tr("colour") : tr("%1 bands").arg(bands));
  if (const cv::Rect& box = sample.region.box; !box.empty()) facts << tr("region at %1, %2").arg(box.x).arg(box.y);
  if (corpus.hasMask(index)) facts << tr("partly masked");
  if (!sample.group.empty()) facts << tr("group %1").arg(qt(sample.group));
  if (sample.role == Role::Train) facts << tr("training set");
  if (sample.role == Role::Test) facts << tr("test set");
  return facts.join(" · ");
}

class SamplePreview : public LiveView {
 public:
  SamplePreview(Workspace& workspace, JobQueue& jobs)
      : workspace_(workspace), original_(workspace, jobs), processed_(workspace, jobs), player_(workspace, jobs) {
    appendTo(originalPanel_->body(),
             {makeSampleStepper(workspace, QBoxLayout::TopToBottom), row({{facts_, 1}, play_})});
    setLayout(column({{originalPanel_, 5}, {processedPanel_, 4}}));
    follow({&workspace_.cursor, &workspace_.settings, &player_});
    for (const SampleFrame* frame : {&original_, &processed_}) follow(frame, &JobSlot::ended);
  }

 private:
  void hideEvent(QHideEvent* /*event*/) override { player_.stop(); }

  void refresh() override {
    if (!workspace_.corpus()) return;
    facts_->setText(sampleFacts(*workspace_.corpus(), workspace_.cursor().sample));
    play_->setVisible(workspace_.corpus()->kind() == MediaKind::Clip);
    play_->setText(player_.playing() ? tr("Pause") : tr("Play"));
    if (player_.picture().empty())
      showFrame(*originalPanel_, original_, {});
    else
      originalPanel_->showFigure(figures::sampleFigure(player_.picture()));
    const Preprocessing& preprocessing = workspace_.settings().preprocessing;
    if (preprocessing != Preprocessing{}) return showFrame(*processedPanel_, processed_, preprocessing);
    processedPanel_->showEmpty(
        tr("Samples are used as they are. To resize them or even out their lighting, open More settings on the left."));
  }

  Workspace& workspace_;
  SampleFrame original_;
  SampleFrame processed_;
  ClipPlayer player_;
  QPushButton* play_ = makeButton({}, "play", [this] { player_.playing() ? player_.stop() : player_.play(); });
  FigurePanel* originalPanel_ = new FigurePanel("original", tr("Sample"));
  FigurePanel* processedPanel_ = new FigurePanel("processed", tr("After preprocessing"));
  QLabel* facts_ = makeParagraph({}, TextRole::Muted);
};

}  // namespace

QWidget* makeSamplePreview(Workspace& workspace, JobQueue& jobs) { return new SamplePreview(workspace, jobs); }

}  // namespace lbpw::ui
