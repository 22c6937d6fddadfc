#include "ui/views/paint/inspect_results.hpp"

#include <QMouseEvent>

#include "ui/figures/plots/inspect_figures.hpp"

namespace lbpw::ui {

InspectResults::InspectResults(PaintSession& session, InspectKeeper& keeper, ThumbnailCache& thumbnails,
                               const std::function<void(int)>& showImage)
    : session_(session), keeper_(keeper) {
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
  follow(&keeper, &InspectKeeper::modelChanged);
}

void InspectResults::refresh() {
  const Inspector* model = keeper_.model();
  const InspectResult& result = keeper_.result();
  model != nullptr ? scores_->showFigure(figures::inspectionScoresFigure(*model, result))
                   : scores_->showEmpty(tr("Train, and the scores appear here."));
  const std::vector<figures::Figure> curves =
      figures::inspectionCurveFigures({{session_.painting().codes.title(), result}});
  for (std::size_t index = 0; index < curves_.size(); ++index) {
    index < curves.size()
        ? curves_[index]->showFigure(curves[index])
        : curves_[index]->showEmpty(index == 0 ? tr("A ROC curve needs good and defective test images.")
                                               : tr("That of pixels needs the defects' masks too."));
  }

  const auto images =
      std::make_shared<const Dataset>(session_.data() != nullptr ? session_.data()->dataset().images : Dataset());
  for (const bool good : {false, true}) {
    std::vector<int> wrong;
    for (const InspectedImage& one : result.images) {
      if (one.isGood() == good && model != nullptr && model->isDefective(one.score) == good) wrong.push_back(one.image);
    }
    errors_[int(good)].card->setTitle((good ? tr("False alarms: %1") : tr("Misses: %1")).arg(wrong.size()));
    errors_[int(good)].gallery->samples().show(images, wrong);
  }
}

bool InspectResults::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::MouseButtonPress && event->type() != QEvent::MouseMove) return false;
  const auto* mouse = static_cast<const QMouseEvent*>(event);
  const std::optional<figures::Part> part =
      mouse->buttons() == Qt::LeftButton ? scores_->view()->partAt(mouse->position()) : std::nullopt;
  if (!part) return false;
  session_.edit(
      tr("Set the threshold"), [&](Painting& painting) { painting.threshold = part->index / 100.0; }, kThresholdEdit);
  return true;
}

}  // namespace lbpw::ui
