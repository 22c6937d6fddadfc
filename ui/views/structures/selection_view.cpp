#include "ui/views/structures/selection_view.hpp"

#include "ui/models/text.hpp"
#include "ui/views/structures/explorer_controls.hpp"
#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {
namespace {

QString informationNote(const MeasuredInformation& information) {
  const double margin = (information.interval.high - information.interval.low) / 2;
  return QString::number(information.bits, 'f', 4) + " ± " + bitsText(margin);
}

}  // namespace

SelectionView::SelectionView(Workbench& bench)
    : LabView(bench), measured_(bench.jobs, Lane::Background), slider_(makeSlider("step")) {
  slider_->setPageStep(1);
  slider_->setAccessibleName(tr("Step of the selection"));
  slider_->setToolTip(tr("Drag left to see each round: every open candidate's score, and what it was conditioned on"));
  stepName_->setObjectName("stepName");
  stepName_->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Round 00 of 00 ")));
  connect(slider_, &QSlider::valueChanged, this, [this](int step) {
    step_ = step < slider_->maximum() ? std::optional(step) : std::nullopt;
    invalidate();
  });
  panel_->body()->addLayout(row({makeLabel(tr("Step through the selection"), TextRole::Muted), slider_, stepName_}));
  content()->addWidget(explorerBar(bench));
  content()->addLayout(row({panel_, new PatchPicker(bench)}), 1);
  await(measured_);
}

void SelectionView::fillFrom(const StructureLab& lab) {
  const int bits = explorer().grid().bits;
  if (step_ >= bits) step_.reset();
  {
    const QSignalBlocker quiet(slider_);
    slider_->setRange(0, bits);
    slider_->setValue(step_.value_or(bits));
  }
  stepName_->setText(step_ ? tr("Round %1 of %2").arg(*step_ + 1).arg(bits) : tr("Finished"));

  std::vector<figures::StructurePanel> panels = explorer().panels();
  if (panels.empty()) return panel_->showEmpty(tr("Switch on a selector above."));
  if (!step_) noteInformation(lab, panels);
  panel_->showFigure(figures::structuresFigure(lab.space().neighbourhood, std::move(panels), step_));
  if (!step_)
    panel_->setTitle(bench().workspace.corpus()->dataset().bringsSplit()
                         ? tr("Learned from the training set, in order of selection")
                         : tr("Learned from all samples, in order of selection"));
}

void SelectionView::noteInformation(const StructureLab& lab, std::vector<figures::StructurePanel>& panels) {
  const int index = explorer().structureIndex();
  const std::vector<Structure> structures = structuresIn(panels);
  const auto measure = [=](const Job& job) {
    std::vector<MeasuredInformation> all(structures.size());
    for (std::size_t one = 0; one < all.size(); ++one)
      if (!structures[one].empty()) all[one] = lab.measure(structures[one], index, job.step(one, all.size()));
    return all;
  };
  const auto* measured =
      measured_.get({explorer().labVersion(), index, structures}, tr("Measure information"), measure);
  for (std::size_t one = 0; one < panels.size(); ++one) {
    if (structures[one].empty()) continue;
    const QString waiting = measured_.problem().isEmpty() ? tr("Measuring…") : tr("Not measured");
    panels[one].note = (measured ? informationNote((*measured)[one]) : waiting).toStdString();
  }
}

}  // namespace lbpw::ui
