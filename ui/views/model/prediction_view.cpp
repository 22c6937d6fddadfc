#include "ui/views/model/prediction_view.hpp"

#include <QFileDialog>
#include <QHeaderView>
#include <algorithm>
#include <numeric>

#include "core/analysis/drift.hpp"
#include "core/analysis/maps.hpp"
#include "core/tasks/classify/model_report.hpp"
#include "ui/figures/plots/sample_figures.hpp"
#include "ui/models/text.hpp"
#include "ui/views/widgets/wrapping_row.hpp"

namespace lbpw::ui {

PredictionView::PredictionView(ModelKeeper& keeper, const Workspace& workspace, JobQueue& jobs,
                               ThumbnailCache& thumbnails)
    : keeper_(keeper),
      workspace_(workspace),
      jobs_(jobs),
      evidenceSlot_(jobs, Lane::Background),
      nearest_(new NearestStrip("nearest", thumbnails)) {
  auto* nearestCard = new Card(tr("Nearest training samples"));
  nearestCard->body()->addWidget(nearest_);
  evidenceClass_->setToolTip(tr("The class to show the evidence for, the likeliest first"));
  evidence_->addControl(evidenceClass_);
  QVBoxLayout* details = column({nearestCard, evidence_});
  details->setStretch(1, 1);
  QHBoxLayout* both = row();
  both->addWidget(makeFileCard(), 5);
  both->addLayout(details, 6);
  notes_->setObjectName("batchNotes");
  QVBoxLayout* all = column({notes_});
  all->addLayout(both, 1);
  setLayout(all);

  connect(evidenceClass_, &QComboBox::activated, this, &PredictionView::showEvidence);
  connect(&evidenceSlot_, &JobSlot::failed, this, [this](const QString& reason) { evidence_->showEmpty(reason); });
  follow(&keeper, &ModelKeeper::predictionsChanged, &ModelKeeper::reviewChanged);
  follow(&workspace, &Workspace::corpusChanged);
}

Card* PredictionView::makeFileCard() {
  sorted_.setSourceModel(&rows_);
  sorted_.setSortRole(TextTableModel::kOrderRole);
  shapePredictionTable(*table_);
  table_->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
  table_->setSortingEnabled(true);
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &PredictionView::showChosen);

  QPushButton* addFiles = makeButton(tr("Add files…"), "classifyFiles");
  QPushButton* addFolder = makeButton(tr("Add folder…"), "classifyFolder");
  connect(addFiles, &QPushButton::clicked, this, [this] {
    std::vector<std::filesystem::path> paths;
    for (const QString& file : QFileDialog::getOpenFileNames(this, tr("Files to classify")))
      paths.push_back(pathOf(file));
    keeper_.classify(paths);
  });
  connect(addFolder, &QPushButton::clicked, this, [this] {
    const QString folder = QFileDialog::getExistingDirectory(this, tr("Folder to classify"));
    if (!folder.isEmpty()) keeper_.classify({pathOf(folder)});
  });
  current_->setToolTip(tr("The sample that is chosen on the Data page"));
  connect(current_, &QPushButton::clicked, this,
          [this] { keeper_.classify({workspace_.corpus()->dataset().samples[workspace_.sample()].path}); });
  connect(save_, &QPushButton::clicked, this, [this] {
    askToSavePredictions(this, jobs_, "predictions", *keeper_.model(), listed_, keeper_.reviewRule());
  });
  connect(clear_, &QPushButton::clicked, &keeper_, &ModelKeeper::clearPredictions);

  stack_->addWidget(empty_);
  stack_->addWidget(table_);
  files_->addControl(clear_);
  files_->addControl(save_);
  files_->body()->addLayout(stack_, 1);
  files_->body()->addLayout(wrappingRow({addFiles, addFolder, current_, nullptr}));
  return files_;
}

void PredictionView::refresh() {
  if (listed_ != keeper_.predictions() || listedTolerance_ != keeper_.toleratedError()) list();
  const bool any = rows_.rowCount() > 0;
  QString title = any ? countText(listed_->predictions.size(), tr("file"), tr("files")) : tr("Files");
  if (const std::optional<ReviewRule> rule = keeper_.reviewRule(); rule && any) {
    title += tr(", %1 to review").arg(std::ranges::count_if(listed_->predictions, [&](const Prediction& one) {
      return one.needsReview(*rule);
    }));
  }
  if (!listed_->skipped.empty()) title += tr(", %1 skipped").arg(listed_->skipped.size());
  files_->setTitle(keeper_.classifying() ? tr("Classifying…") : title);
  empty_->say(keeper_.classifying() ? tr("Classifying…") : tr("Drop files or folders here to classify them."));
  stack_->setCurrentIndex(any ? 1 : 0);
  current_->setEnabled(workspace_.corpus() != nullptr);
  clear_->setEnabled(any);
  save_->setEnabled(!listed_->predictions.empty());
}

void PredictionView::list() {
  listed_ = keeper_.predictions();
  const std::size_t count = listed_->predictions.size() + listed_->skipped.size();
  listedTolerance_ = keeper_.toleratedError();
  notes_->hide();
  if (count == 0) {
    rows_.show(0, {});
    return showChosen();
  }
  std::vector<std::string> notes = listed_->warnings;
  const std::optional<Drift> drift = driftOf(*keeper_.model(), listed_->predictions);
  if (!drift || !drift->sentence.empty()) notes.emplace_back(drift ? drift->sentence : kCannotTellFamiliarity);
  notes_->setText(sentencesText(notes));
  notes_->setVisible(!notes.empty());
  showPredictions(rows_, *keeper_.model(), listed_, keeper_.reviewRule());
  table_->setCurrentIndex(sorted_.mapFromSource(rows_.index(std::min(keeper_.newestPrediction(), int(count) - 1), 0)));
}

const Prediction* PredictionView::chosen() const {
  const int row = sorted_.mapToSource(table_->currentIndex()).row();
  const bool current = listed_ == keeper_.predictions();
  return current && row >= 0 && row < int(listed_->predictions.size()) ? &listed_->predictions[row] : nullptr;
}

void PredictionView::showChosen() {
  const Prediction* prediction = chosen();
  evidenceClass_->clear();
  evidenceClass_->setEnabled(prediction != nullptr);
  nearest_->showTiles({});
  if (prediction) {
    const std::vector<std::string>& classes = keeper_.model()->trainingData().classes;
    std::vector<int> labels(classes.size());
    std::iota(labels.begin(), labels.end(), 0);
    std::ranges::stable_sort(labels, std::greater<>(), [&](int label) {
      return std::pair(label == prediction->label, prediction->scores[label]);
    });
    for (const int label : labels)
      evidenceClass_->addItem(qt(classes[label]) + " · " + percentText(prediction->scores[label]), label);
    nearest_->showPrediction(*prediction, classes);
  }
  showEvidence();
}

void PredictionView::showEvidence() {
  evidenceSlot_.cancel();
  const Prediction* prediction = chosen();
  if (!prediction) {
    const QModelIndex skipped = table_->currentIndex().siblingAtColumn(1);
    return evidence_->showEmpty(skipped.isValid()
                                    ? skipped.data().toString()
                                    : tr("Classify a file to see which of its regions speak for a class."));
  }
  evidence_->showEmpty(tr("Weighing the regions…"));
  evidenceSlot_.run(
      tr("Evidence map"),
      [model = *keeper_.model(), file = prediction->path, label = evidenceClass_->currentData().toInt()](
          const Job& job) { return figures::evidenceFigure(evidenceMap(model, file, label, job)); },
      [this](const figures::Figure& figure) { evidence_->showFigure(figure); });
}

}  // namespace lbpw::ui
