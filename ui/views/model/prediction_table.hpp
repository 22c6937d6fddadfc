#pragma once

#include <QTableView>

#include "core/tasks/classify/model.hpp"
#include "ui/controllers/job_queue.hpp"
#include "ui/models/text_table_model.hpp"

// A list of classified files, followed by those that were skipped.
namespace lbpw::ui {

QStringList predictionHeadings();
void shapePredictionTable(QTableView& table);
void showPredictions(TextTableModel& rows, const Model& model, std::shared_ptr<const Predictions> predictions,
                     const std::optional<ReviewRule>& review = {});

void askToSavePredictions(QWidget* parent, JobQueue& jobs, const QString& name, const Model& model,
                          std::shared_ptr<const Predictions> predictions, const std::optional<ReviewRule>& review = {});

}  // namespace lbpw::ui
