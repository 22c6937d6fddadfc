#include "ui/views/structures/study_view.hpp"

#include "ui/figures/draw/neighbour_text.hpp"
#include "ui/figures/plots/information_figures.hpp"
#include "ui/models/learned_structures.hpp"
#include "ui/models/text.hpp"
#include "ui/views/structures/explorer_controls.hpp"
#include "ui/views/widgets/inputs.hpp"
#include "ui/views/widgets/wrapping_row.hpp"

namespace lbpw::ui {

StudyView::StudyView(Workbench& bench)
    : bench_(bench), bits_(makeSpinBox("studyBits", 2, 24)), trials_(makeSpinBox("studyCount", 5, 10000)) {
  bits_->setValue(StudySettings{}.bits);
  trials_->setValue(StudySettings{}.trials);
  again_->setFocusPolicy(Qt::StrongFocus);
  outdated_->setObjectName("studyOutdated");
  QLayout* bar = wrappingRow({trials_, makeLabel(tr("structures of")), bits_, makeLabel(tr("neighbours")), again_,
                              nullptr, new PatchChooser(bench)});
  QHBoxLayout* lower = row({scatter_, structure_});
  lower->setStretch(0, 2);
  lower->setStretch(1, 1);
  content()->addWidget(widgetOf(bar));
  content()->addWidget(summary_);
  content()->addWidget(outdated_);
  content()->addWidget(series_, 4);
  content()->addLayout(lower, 5);

  for (const FigurePanel* panel : {series_, scatter_})
    connect(panel->view(), &figures::FigureWidget::partHovered, this,
            [this](const figures::Part& part) { showTrial(part.index); });
  connect(again_, &QPushButton::clicked, this, &StudyView::start);
  connect(&bench.workspace, &Workspace::studyChanged, this, [this] {
    structure_->showEmpty(tr("Point at a dot to see its structure."));
    const std::optional<InformationStudy>& study = bench_.workspace.study();
    if (!study) return;
    bits_->setValue(study->settings.bits);
    trials_->setValue(study->settings.trials);
  });
  follow(&bench.workspace, &Workspace::studyChanged, &Workspace::corpusChanged);
  follow(&bench.explorer, &StructureExplorer::changed);
  follow(&bench.launcher, &ExperimentLauncher::activityChanged);
}

QString outdatedText(const StudySettings& studied, const StudySettings& present, bool otherwiseSame) {
  if (otherwiseSame && isSameSpace(studied.space, present.space) && studied.patch == present.patch) return {};
  return QObject::tr("This study was made under other settings. Run it again to measure %1, as the other views do.")
      .arg(figures::patchText(present.space, present.patch.value_or(0)));
}

void StudyView::start() {
  if (bench_.workspace.corpus()) bench_.launcher.study(bits_->value(), trials_->value(), bench_.explorer.patch());
}

void StudyView::fill() {
  const std::optional<InformationStudy>& study = bench_.workspace.study();
  again_->setEnabled(bench_.workspace.corpus() && !bench_.launcher.studying());
  if (!study && bench_.launcher.studying()) return explain(tr("Measuring random structures…"));
  if (!study && !bench_.workspace.corpus()) return explain(tr("Open a dataset on the Data page first."));
  if (!study)
    return explain(tr("MCMI and MmCMI each approximate the information of a structure.\n"
                      "The study sets both beside the true value, for %1 random structures.")
                       .arg(trials_->value()),
                   {tr("Run the study"), [this] { start(); }});
  summary_->setText(
      tr("%1 of neighbour pairs say more together than apart.").arg(percentText(study->positiveInteractionShare)));
  const Workspace& workspace = bench_.workspace;
  outdated_->setText(!workspace.corpus() || bench_.launcher.studying()
                         ? QString()
                         : outdatedText(study->settings,
                                        bench_.explorer.studySettings(bits_->value(), trials_->value()),
                                        workspace.studied() == workspace.settings().preprocessing));
  outdated_->setHidden(outdated_->text().isEmpty());
  series_->showFigure(figures::informationTrialsFigure(*study));
  scatter_->showFigure(figures::informationScatterFigure(*study));
}

void StudyView::showTrial(int trial) {
  const std::optional<InformationStudy>& study = bench_.workspace.study();
  if (!study || trial >= int(study->trials.size())) return;
  const StudyTrial& subset = study->trials[trial];
  structure_->showFigure(figures::structuresFigure(study->settings.space.neighbourhood,
                                                   {{.title = tr("Structure %1").arg(trial + 1).toStdString(),
                                                     .structure = subset.neighbours,
                                                     .note = bitsText(subset.trueInformation).toStdString(),
                                                     .space = study->settings.space}}));
}

}  // namespace lbpw::ui
