#include "ui/views/model/suggestion_view.hpp"

#include <QFileDialog>

#include "core/analysis/audit.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui {

SuggestionView::SuggestionView(const ModelKeeper& keeper, JobQueue& jobs, ThumbnailCache& thumbnails)
    : keeper_(keeper), slot_(jobs, Lane::Queued), nearest_(new NearestStrip("suggestionNearest", thumbnails)) {
  count_->setValue(20);
  count_->setSuffix(tr(" files"));
  shapePredictionTable(*table_);
  QPushButton* choose = makeButton(tr("Choose folder…"), "suggestFrom", ButtonRole::Quiet);
  stack_->addWidget(empty_);
  stack_->addWidget(table_);
  auto* files = new Card(tr("Most worth labelling"));
  files->addControl(widgetOf(row({count_, choose, save_})));
  files->body()->addLayout(stack_, 1);
  auto* nearest = new Card(tr("Nearest training samples"));
  nearest->body()->addWidget(nearest_);
  QVBoxLayout* all = column({files, nearest});
  all->setStretch(0, 1);
  setLayout(all);

  connect(choose, &QPushButton::clicked, this, &SuggestionView::askForFolder);
  connect(count_, &QSpinBox::valueChanged, this, &LiveView::invalidate);
  connect(save_, &QPushButton::clicked, this,
          [this, &jobs] { askToSavePredictions(this, jobs, "to-label", *keeper_.model(), listed_); });
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &SuggestionView::showChosen);
  connect(&slot_, &JobSlot::failed, this, [this](const QString& reason) {
    say(reason, {tr("Try again"), [this] { invalidate(); }});
  });
  follow(&keeper, &ModelKeeper::modelReplaced);
}

void SuggestionView::setFiles(std::vector<std::filesystem::path> paths) {
  paths_ = std::move(paths);
  invalidate();
}

void SuggestionView::askForFolder() {
  const QString folder = QFileDialog::getExistingDirectory(this, tr("Folder of unlabelled files"));
  if (!folder.isEmpty()) setFiles({pathOf(folder)});
}

void SuggestionView::say(const QString& text, Remedy remedy) {
  rows_.show(0, {});
  nearest_->showTiles({});
  save_->setEnabled(false);
  empty_->say(text, std::move(remedy));
  stack_->setCurrentIndex(0);
}

void SuggestionView::refresh() {
  slot_.cancel();
  if (!keeper_.model() || paths_.empty()) {
    return say(tr("Drop a folder of unlabelled files here. The model picks those that it would learn most from: "
                  "doubtful or unfamiliar, and unlike each other."),
               {tr("Choose folder…"), [this] { askForFolder(); }});
  }
  say(tr("Looking through the files…"));
  slot_.run(
      tr("Choosing files to label"),
      [model = *keeper_.model(), paths = paths_, count = count_->value()](const Job& job) {
        return suggestForLabelling(model, listFiles(paths, model.experiment().data.frames, job.quiet()), count, job);
      },
      [this](Predictions found) { list(std::move(found)); });
}

void SuggestionView::list(Predictions found) {
  if (found.predictions.empty())
    return say(tr("This model can use none of these files.") + qt(skippedNote(found.skipped)));
  listed_ = std::make_shared<const Predictions>(std::move(found));
  showPredictions(rows_, *keeper_.model(), listed_);
  save_->setEnabled(true);
  stack_->setCurrentIndex(1);
  table_->setCurrentIndex(rows_.index(0, 0));
}

void SuggestionView::showChosen() {
  const int row = table_->currentIndex().row();
  if (row < 0 || row >= int(listed_->predictions.size())) return nearest_->showTiles({});
  nearest_->showPrediction(listed_->predictions[row], keeper_.model()->trainingData().classes);
}

}  // namespace lbpw::ui
