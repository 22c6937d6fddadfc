#include "ui/views/model/confidence_view.hpp"

#include "core/tasks/classify/model_report.hpp"
#include "ui/figures/plots/model_figures.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui {

ConfidenceView::ConfidenceView(ModelKeeper& keeper) : keeper_(keeper) {
  tolerated_->setDecimals(1);
  tolerated_->setSingleStep(0.5);
  tolerated_->setSuffix("%");
  tolerated_->setSpecialValueText(tr("Not set"));
  tolerated_->setMinimumWidth(fontMetrics().horizontalAdvance(tolerated_->specialValueText()) + 44);
  review_->setObjectName("reviewRule");
  QVBoxLayout* all =
      column({validation_, row({makeLabel(tr("Tolerated error")), tolerated_, {review_, 1}}), {board_, 1}});
  setLayout(all);

  connect(tolerated_, &QDoubleSpinBox::valueChanged, this, [this](double percent) {
    keeper_.toleratedError.set(percent > 0 ? std::optional(percent / 100) : std::nullopt);
  });
  follow({&keeper, &keeper.toleratedError});
}

void ConfidenceView::refresh() {
  const Model* model = keeper_.model();
  if (!model) return;
  const std::optional<double> tolerated = keeper_.toleratedError();
  validation_->setText(qt(validationSentence(*model)));
  review_->setText(
      tolerated
          ? qt(reviewSentence(model->validation(), *tolerated))
          : tr("Say how many wrong answers you can bear, and the model marks those that a person should review."));
  board_->showFigures(figures::validationFigures(*model, tolerated), tr("This model has no validation to show."));
}

}  // namespace lbpw::ui
