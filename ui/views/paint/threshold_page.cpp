#include "ui/views/paint/threshold_page.hpp"

#include <QMouseEvent>

#include "ui/figures/plots/inspect_figures.hpp"

namespace lbpw::ui {

ThresholdPage::ThresholdPage(PaintSession& session, LiveInspector& live, const std::function<void(int)>& showImage)
    : session_(session), live_(live) {
  ThumbnailCache& thumbnails = session.bench().thumbnails;
  errors_ = {
      {{new Card({}), new Gallery("misses", thumbnails)}, {new Card({}), new Gallery("falseAlarmImages", thumbnails)}}};
  for (const auto& [card, gallery] : errors_) {
    card->body()->addWidget(gallery, 1);
    card->setMinimumHeight(190);
    connect(gallery, &Gallery::sampleChosen, this, showImage);
  }
  scores_->setMinimumHeight(250);
  for (FigurePanel* curve : curves_) curve->setMinimumHeight(300);
  setLayout(column({scrolling(
      column({scores_, widgetOf(row({errors_[0].card, errors_[1].card})), widgetOf(row({curves_[0], curves_[1]}))}))}));
  scores_->view()->setClickable(true);
  scores_->view()->installEventFilter(this);
  scores_->addControl(undoButtons(session.bench().workspace.paintHistory));
  follow({&live});
}

void ThresholdPage::refresh() {
  const Inspector* model = live_.model();
  const LiveInspector::Scores* scores = live_.scores();
  const ExperimentResult result = scores ? scores->tested : ExperimentResult();
  scores&& model ? scores_->showFigure(figures::inspectionScoresFigure(result, 0, model->threshold()))
                 : scores_->showEmpty(model ? tr("Inspecting the images…") : tr("Train, and the scores appear here."));
  const std::vector<figures::Figure> curves = figures::inspectionCurveFigures(result);
  for (std::size_t index = 0; index < curves_.size(); ++index) {
    index < curves.size()
        ? curves_[index]->showFigure(curves[index])
        : curves_[index]->showEmpty(index == 0 ? tr("A ROC curve needs good and defective test images.")
                                               : tr("That of pixels needs the defects' masks too."));
  }

  const auto images = std::make_shared<const Dataset>(result.dataset);
  for (const bool good : {false, true}) {
    std::vector<int> wrong;
    for (const Outcome& one :
         scores&& model ? result.methods.front().trials.front().outcomes : std::vector<Outcome>()) {
      const Verdict verdict = live_.verdictOn({one.scores.front(), Verdict(one.predicted)});
      if (images->isGood(one.sample) == good && verdict != (good ? Verdict::Good : Verdict::Defective))
        wrong.push_back(one.sample);
    }
    errors_[int(good)].card->setTitle((good ? tr("False alarms: %1") : tr("Misses: %1")).arg(wrong.size()));
    errors_[int(good)].gallery->samples().show(images, wrong);
  }
}

bool ThresholdPage::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::MouseButtonPress && event->type() != QEvent::MouseMove) return false;
  const auto* mouse = static_cast<const QMouseEvent*>(event);
  const std::optional<figures::Part> part =
      mouse->buttons() == Qt::LeftButton ? scores_->view()->partAt(mouse->position()) : std::nullopt;
  if (!part) return false;
  session_.edit(
      tr("Set the threshold"), [&](Painting& painting, Experiment&) { painting.threshold = part->index / 100.0; },
      kThresholdEdit);
  return true;
}

}  // namespace lbpw::ui
