#include "ui/views/structures/accuracy_view.hpp"

#include "ui/figures/plots/information_figures.hpp"
#include "ui/models/text.hpp"
#include "ui/views/structures/explorer_controls.hpp"
#include "ui/views/structures/study_view.hpp"
#include "ui/views/widgets/wrapping_row.hpp"

namespace lbpw::ui {

AccuracyView::AccuracyView(Workbench& bench) : bench_(bench), studying_(bench.jobs, Lane::Queued) {
  constexpr int kUsualCount = 60;
  count_->setValue(kUsualCount);
  bits_->setValue(kMostPredictedBits);
  pool_->setAccessibleName(tr("Pool of candidates"));
  content()->addWidget(
      widgetOf(wrappingRow({count_, makeLabel(tr("structures of")), bits_, makeLabel(tr("neighbours from")), pool_,
                            run_, nullptr, new PatchChooser(bench)})));
  outdated_->setObjectName("studyOutdated");
  content()->addWidget(outdated_);
  QHBoxLayout* cards = row({panel_, structure_});
  cards->setStretch(0, 5);
  cards->setStretch(1, 2);
  content()->addLayout(cards, 1);

  connect(run_, &QPushButton::clicked, this, &AccuracyView::start);
  connect(panel_->view(), &figures::FigureWidget::partHovered, this,
          [this](const figures::Part& part) { showStructure(part.index); });
  connect(&studying_, &JobSlot::failed, this, [this](const QString& reason) { problem_ = reason; });
  connect(&bench.workspace, &Workspace::corpusChanged, this, [this] {
    studying_.cancel();
    study_.reset();
    problem_.clear();
  });
  follow(&studying_, &JobSlot::ended);
  follow(&bench.explorer, &StructureExplorer::changed);
}

StudySettings AccuracyView::askedSettings() const {
  return bench_.explorer.studySettings(bits_->value(), count_->value(), Pool(pool_->currentIndex()));
}

void AccuracyView::start() {
  const Workspace& workspace = bench_.workspace;
  if (!workspace.corpus()) return;
  study_.reset();
  problem_.clear();
  studying_.run(
      tr("Information against accuracy"),
      [corpus = *workspace.corpus(), settings = askedSettings(), classifier = workspace.settings().classifier](
          const Job& job) { return studyAccuracy(corpus, settings, classifier, job); },
      [this](AccuracyStudy study) { study_ = std::move(study); });
  invalidate();
}

void AccuracyView::fill() {
  if (!bench_.workspace.corpus()) return explain(tr("Open a dataset on the Data page first."));
  QStringList pools;
  for (const Pool pool : {Pool::Settings, Pool::Wide}) pools << qt(bench_.explorer.space(pool).neighbourhood.name());
  pools.removeDuplicates();
  setItems(pool_, pools, std::clamp(pool_->currentIndex(), 0, int(pools.size()) - 1));
  run_->setEnabled(!studying_.busy());
  structure_->setVisible(study_.has_value());
  structure_->showEmpty(tr("Point at a dot."));
  outdated_->hide();
  if (studying_.busy()) return panel_->showEmpty(tr("Measuring and testing each structure…"));
  if (!study_) {
    const QString purpose =
        tr("Random structures are judged by each criterion on half of the samples,\n"
           "and by a classifier's accuracy on the other half.");
    return panel_->showEmpty(problem_.isEmpty() ? purpose : problem_, {tr("Run the study"), [this] { start(); }});
  }
  const StudySettings& studied = study_->settings;
  const Pool pool = studied.space.neighbourhood.wide ? Pool::Wide : Pool::Settings;
  outdated_->setText(outdatedText(studied, bench_.explorer.studySettings(studied.bits, studied.trials, pool),
                                  study_->classifier == bench_.workspace.settings().classifier));
  outdated_->setHidden(outdated_->text().isEmpty());
  panel_->showFigure(figures::accuracyStudyFigure(*study_));
}

void AccuracyView::showStructure(int index) {
  if (!study_ || index >= int(study_->structures.size())) return;
  const JudgedStructure& judged = study_->structures[index];
  structure_->showFigure(figures::structuresFigure(
      {}, {{.title = judged.title.empty() ? tr("Random structure %1").arg(index + 1).toStdString() : judged.title,
            .structure = judged.structure,
            .note = tr("Accuracy %1").arg(percentText(judged.accuracy)).toStdString(),
            .space = study_->settings.space}}));
}

}  // namespace lbpw::ui
