#include "ui/views/model/prediction_table.hpp"

#include <QHeaderView>

#include "core/store/prediction_file.hpp"
#include "core/tasks/classify/model_report.hpp"
#include "ui/models/text.hpp"
#include "ui/views/export/export_run.hpp"

namespace lbpw::ui {
namespace {

TableCell skippedCell(const SkippedFile& file, int column) {
  if (column == 0) return {.text = shown(file.path.filename()), .tip = shown(file.path)};
  if (column == 1) return {QObject::tr("Skipped: %1").arg(qt(file.reason))};
  return column == 2 ? TableCell{.text = "–", .order = -1.0} : TableCell{};
}

TableCell predictionCell(const Model& model, const Prediction& prediction, const std::optional<ReviewRule>& review,
                         int column) {
  const bool unfamiliar = prediction.familiar == false;
  if (column == 0) return {.text = shown(prediction.path.filename()), .tip = shown(prediction.path)};
  if (column == 1) return {.text = qt(model.trainingData().classes[prediction.label]), .strong = !unfamiliar};
  if (column == 2) return {percentText(prediction.confidence), prediction.confidence};
  return {
      .text = qt(noteOn(prediction, unfamiliar ? std::nullopt : review)),
      .tip = unfamiliar ? QObject::tr("The model has seen nothing like this, so its class means little.") : QString(),
      .strong = true};
}

}  // namespace

QStringList predictionHeadings() {
  return {QObject::tr("File"), QObject::tr("Class"), QObject::tr("Sure"), QObject::tr("Note")};
}

void shapePredictionTable(QTableView& table) {
  table.setTextElideMode(Qt::ElideMiddle);
  table.horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
  for (const int column : {2, 3}) table.horizontalHeader()->setSectionResizeMode(column, QHeaderView::ResizeToContents);
}

void showPredictions(TextTableModel& rows, const Model& model, std::shared_ptr<const Predictions> predictions,
                     const std::optional<ReviewRule>& review) {
  const std::size_t classified = predictions->predictions.size();
  const std::size_t count = classified + predictions->skipped.size();
  rows.show(count, [model, review, classified, all = std::move(predictions)](std::size_t row, int column) {
    return row < classified ? predictionCell(model, all->predictions[row], review, column)
                            : skippedCell(all->skipped[row - classified], column);
  });
}

void askToSavePredictions(QWidget* parent, JobQueue& jobs, const QString& name, const Model& model,
                          std::shared_ptr<const Predictions> predictions, const std::optional<ReviewRule>& review) {
  const auto write = [model, review, all = std::move(predictions),
                      check = outputCheckFor(parent)](const std::filesystem::path& file) {
    check(file);
    savePredictions(model, *all, file, review);
  };
  const std::filesystem::path file = askWhereToSave(parent, QObject::tr("Save the list"), name, {"CSV (*.csv)"});
  if (!file.empty())
    jobs.start(QObject::tr("Saving the list"), Lane::Background, parent, [=](const Task& /*task*/) { write(file); });
}

}  // namespace lbpw::ui
