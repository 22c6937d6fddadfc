#include <QFileDialog>
#include <algorithm>

#include "core/analysis/drift.hpp"
#include "core/tasks/classify/model_report.hpp"
#include "ui/figures/plots/sample_figures.hpp"
#include "ui/views/model/model_views.hpp"
#include "ui/views/widgets/figure_panel.hpp"

namespace lbpw::ui {
namespace {

class PredictionView : public LiveView {
 public:
  explicit PredictionView(Workbench& bench)
      : keeper_(bench.models),
        workspace_(bench.workspace),
        evidenceSlot_(bench.jobs, Lane::Background),
        files_(new PredictionList("predictions", bench)) {
    setObjectName("predictionView");
    QPushButton* addFiles = makeButton(tr("Add files…"), "classifyFiles",
                                       [this] { keeper_.predict(askForFiles(this, tr("Files to classify"))); });
    QPushButton* addFolder = makeButton(tr("Add folder…"), "classifyFolder", [this] {
      const QString folder = QFileDialog::getExistingDirectory(this, tr("Folder to classify"));
      if (!folder.isEmpty()) keeper_.predict({pathOf(folder)});
    });
    current_->setToolTip(tr("The sample that is chosen on the Data page"));
    files_->addControl(clear_);
    files_->body()->addLayout(wrappingRow({addFiles, addFolder, current_, nullptr}));
    evidence_->addControl(evidenceClass_);
    if (workspace_.regresses()) evidence_->hide();
    QVBoxLayout* beside = column({files_->nearestCard(), {evidence_, 1}});
    if (workspace_.regresses()) beside->addStretch();
    setLayout(column({notes_, {row({{files_, 5}, {beside, 6}}), 1}}));

    connect(current_, &QPushButton::clicked, this,
            [this] { keeper_.predict({workspace_.corpus()->dataset().samples[workspace_.cursor().sample].path}); });
    connect(clear_, &QPushButton::clicked, &keeper_, &ModelKeeper::clearPredictions);
    connect(evidenceClass_, &QComboBox::activated, this, &PredictionView::showEvidence);
    connect(&evidenceSlot_, &JobSlot::failed, this, [this](const QString& reason) { evidence_->showEmpty(reason); });
    connect(files_, &PredictionList::chosenChanged, this, &PredictionView::showChosen);
    follow(&keeper_, &ModelKeeper::predictionsChanged);
    follow({&keeper_.toleratedError, &workspace_.corpus});
  }

 private:
  void refresh() override {
    const Predictions& all = *keeper_.predictions();
    const bool any = keeper_.sampleModel() && (!all.predictions.empty() || !all.skipped.empty());
    const std::optional<ReviewRule> rule = keeper_.reviewRule();
    QString title = any ? countText(all.predictions.size(), tr("file"), tr("files")) : tr("Files");
    if (rule && any)
      title += tr(", %1 to review").arg(std::ranges::count_if(all.predictions, [&](const Prediction& one) {
        return one.needsReview(*rule);
      }));
    if (!all.skipped.empty()) title += tr(", %1 skipped").arg(all.skipped.size());
    files_->setTitle(keeper_.predicting() ? tr("Classifying…") : title);
    current_->setEnabled(workspace_.corpus() != nullptr);
    clear_->setEnabled(any);
    notes_->hide();
    if (!any)
      return files_->say(keeper_.predicting()     ? tr("Classifying…")
                         : workspace_.regresses() ? tr("Drop files or folders here to find their values.")
                                                  : tr("Drop files or folders here to classify them."));
    std::vector<std::string> notes = all.warnings;
    const std::optional<Drift> drift = driftOf(*keeper_.sampleModel(), all.predictions);
    if (!drift || !drift->sentence.empty()) notes.emplace_back(drift ? drift->sentence : kCannotTellFamiliarity);
    showText(notes_, sentencesText(notes));
    files_->list(keeper_.predictions(), rule, keeper_.newestPrediction());
  }

  void showChosen() {
    if (workspace_.regresses()) return;
    const Prediction* prediction = files_->chosen();
    evidenceClass_->clear();
    evidenceClass_->setEnabled(prediction != nullptr);
    if (prediction) {
      const std::vector<std::string>& classes = keeper_.model()->trainingData().classes;
      std::vector<int> labels = indicesBelow(classes.size());
      std::ranges::stable_sort(labels, std::greater<>(), [&](int label) {
        return std::pair(label == prediction->label, prediction->scores[label]);
      });
      for (const int label : labels)
        evidenceClass_->addItem(qt(classes[label]) + " · " + percentText(prediction->scores[label]), label);
    }
    showEvidence();
  }

  void showEvidence() {
    evidenceSlot_.cancel();
    const Prediction* prediction = files_->chosen();
    if (!prediction)
      return evidence_->showEmpty(tr("Choose a classified file to see which of its regions speak for a class."));
    evidence_->showEmpty(tr("Weighing the regions…"));
    evidenceSlot_.run(
        tr("Evidence map"),
        [model = *keeper_.model(), file = prediction->path, label = evidenceClass_->currentData().toInt()](
            const Job& job) { return figures::evidenceFigure(evidenceMap(model, file, label, job)); },
        [this](const figures::Figure& figure) { evidence_->showFigure(figure); });
  }

  ModelKeeper& keeper_;
  const Workspace& workspace_;
  JobSlot evidenceSlot_;
  PredictionList* files_;
  QLabel* notes_ = makeParagraph({}, TextRole::Problem, "batchNotes");
  QPushButton* current_ = makeButton(tr("Add current sample"), "classifyCurrent");
  QPushButton* clear_ = makeButton(tr("Clear"), "clearPredictions", ButtonRole::Quiet);
  FigurePanel* evidence_ = new FigurePanel("evidence", tr("Evidence"));
  QComboBox* evidenceClass_ =
      makeComboBox("evidenceClass", 20, {}, tr("The class to show the evidence for, the likeliest first"));
};

}  // namespace

QWidget* makePredictionView(Workbench& bench) { return new PredictionView(bench); }

}  // namespace lbpw::ui
