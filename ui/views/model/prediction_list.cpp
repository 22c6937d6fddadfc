#include <QHeaderView>
#include <QItemSelectionModel>
#include <algorithm>

#include "core/base/atomic_file.hpp"
#include "core/store/prediction_file.hpp"
#include "core/tasks/classify/model_report.hpp"
#include "ui/views/model/model_views.hpp"

namespace lbpw::ui {
namespace {

TableCell skippedCell(const SkippedFile& file, int column) {
  if (column == 0) return fileCell(file.path);
  if (column == 1) return {tr("Skipped: %1").arg(qt(file.reason))};
  return column == 2 ? TableCell{.text = "–", .order = -1.0} : TableCell{};
}

TableCell predictionCell(const Model& model, const Prediction& prediction, const std::optional<ReviewRule>& review,
                         int column) {
  const bool unfamiliar = prediction.familiar == false;
  if (column == 0) return fileCell(prediction.path);
  if (model.trainingData().task == TaskKind::Regress && column < 3) {
    const Estimate& found = prediction.estimate;
    return column == 1 ? TableCell{.text = qt(valueText(found)), .order = found.value, .strong = !unfamiliar}
                       : TableCell{qt(intervalText(found)), found.interval.high - found.interval.low};
  }
  if (column == 1) return {.text = qt(model.trainingData().classes[prediction.label]), .strong = !unfamiliar};
  if (column == 2) return {percentText(prediction.confidence), prediction.confidence};
  return {.text = qt(noteOn(prediction, unfamiliar ? std::nullopt : review)),
          .tip = unfamiliar ? tr("The model has seen nothing like this, so its answer means little.") : QString(),
          .strong = true};
}

}  // namespace

PredictionList::PredictionList(const char* name, Workbench& bench)
    : Card({}),
      keeper_(bench.models),
      rows_(bench.workspace.regresses() ? QStringList{tr("File"), tr("Value"), tr("90% interval"), tr("Note")}
                                        : QStringList{tr("File"), tr("Class"), tr("Sure"), tr("Note")}),
      table_(makeFilledTable(name, &sorted_, {2, 3})),
      nearest_(new NearestStrip("nearest", bench.thumbnails)) {
  table_->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
  table_->setSortingEnabled(true);
  table_->horizontalHeader()->setSortIndicatorShown(false);
  addControl(save_);
  body()->addWidget(gate_, 1);
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &PredictionList::showChosen);
  connect(save_, &QPushButton::clicked, this, [this, name] {
    saveAs(this, tr("Save the list"), name, {"CSV (*.csv)"},
           [model = model_, all = listed_, review = review_](const auto& file, const Job&) {
             writeAtomically(file, predictionsCsv(*model, *all, review));
           });
  });
}

void PredictionList::list(std::shared_ptr<const Predictions> predictions, const std::optional<ReviewRule>& review,
                          int chosen) {
  model_ = keeper_.any();
  listed_ = std::move(predictions);
  review_ = review;
  const std::size_t classified = listed_->predictions.size();
  rows_.show(classified + listed_->skipped.size(),
             [model = model_, all = listed_, review, classified](std::size_t row, int column) {
               return row < classified ? predictionCell(*sampleModelOf(*model), all->predictions[row], review, column)
                                       : skippedCell(all->skipped[row - classified], column);
             });
  table_->setCurrentIndex(sorted_.mapFromSource(rows_.index(std::min(chosen, rows_.rowCount() - 1), 0)));
  save_->setEnabled(classified > 0);
  gate_->open();
}

void PredictionList::say(const QString& text, Remedy remedy) {
  rows_.show(0, {});
  showChosen();
  save_->setEnabled(false);
  gate_->say(text, std::move(remedy));
}

const Prediction* PredictionList::chosen() const {
  const int row = sorted_.mapToSource(table_->currentIndex()).row();
  return row >= 0 && model_ == keeper_.any() && row < int(listed_->predictions.size()) ? &listed_->predictions[row]
                                                                                       : nullptr;
}

void PredictionList::showChosen() {
  const Prediction* one = chosen();
  if (!one) nearest_->showTiles({});
  if (one)
    nearest_->showBeside({one->path, tr("This file"), shown(one->path.filename())}, one->nearest,
                         keeper_.model() ? keeper_.model()->trainingData().classes : std::vector<std::string>());
  emit chosenChanged();
}

}  // namespace lbpw::ui
