#include "ui/views/structures/selection_view.hpp"

#include <algorithm>
#include <functional>

#include "core/analysis/accuracy_study.hpp"
#include "ui/figures/draw/panel_flow.hpp"
#include "ui/models/text.hpp"
#include "ui/views/structures/explorer_controls.hpp"
#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {
namespace {

QString informationNote(const MeasuredInformation& information) {
  const double margin = (information.interval.high - information.interval.low) / 2;
  return QString::number(information.bits, 'f', 4) + " ± " + bitsText(margin) + QObject::tr(" a pixel");
}

/// Work that applies `measure` to each known structure.
template <class Value, class Measure>
auto measuringEach(const std::vector<ExploredStructure>& structures, Measure measure) {
  return [=](const Job& job) {
    std::vector<Value> all(structures.size());
    for (std::size_t one = 0; one < all.size(); ++one) {
      const auto& [panel, lab, index] = structures[one];
      if (lab && structures[one].known())
        all[one] = std::invoke(measure, *lab, panel.structure, index, job.step(one, all.size()));
    }
    return all;
  };
}

}  // namespace

SelectionView::SelectionView(Workbench& bench)
    : LabView(bench),
      measured_(bench.jobs, Lane::Background),
      bySamples_(bench.jobs, Lane::Background),
      slider_(makeSlider("step")),
      picker_(new PatchPicker(bench)) {
  slider_->setPageStep(1);
  slider_->setAccessibleName(tr("Step of the selection"));
  slider_->setToolTip(tr("Drag left to see each round: every open candidate's score, and what it was conditioned on"));
  stepName_->setObjectName("stepName");
  stepName_->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Round 00 of 00 ")));
  connect(slider_, &QSlider::valueChanged, this, [this](int step) {
    step_ = step < slider_->maximum() ? std::optional(step) : std::nullopt;
    invalidate();
  });
  panel_->body()->addLayout(row({makeLabel(tr("Step through"), TextRole::Muted), slider_, stepName_}));
  appendTo(content(), {explorerBar(bench), {row({{panel_, 5}, {picker_, 2}}), 1}});
  await(measured_, bySamples_);
}

void SelectionView::fillFrom(const StructureLab& lab) {
  std::vector<ExploredStructure> structures = explorer().structures();
  // A wide structure needs the room more than a lone patch does.
  const auto isWide = [](const ExploredStructure& one) {
    return one.panel.space && one.panel.space->neighbourhood.wide;
  };
  picker_->setVisible(lab.space().layout.patches().size() > 1 || std::ranges::none_of(structures, isWide));
  int rounds = explorer().grid().bits;
  for (const ExploredStructure& one : structures) rounds = std::max(rounds, int(one.panel.rounds.size()));
  if (step_ >= rounds) step_.reset();
  {
    const QSignalBlocker quiet(slider_);
    slider_->setRange(0, rounds);
    slider_->setValue(step_.value_or(rounds));
  }
  stepName_->setText(step_ ? tr("Round %1 of %2").arg(*step_ + 1).arg(rounds) : tr("Finished"));

  if (structures.empty()) return panel_->showEmpty(tr("Switch on a selector above."));
  if (!step_) noteInformation(structures);
  std::vector<figures::StructurePanel> panels(structures.size());
  std::ranges::transform(structures, panels.begin(), &ExploredStructure::panel);
  panel_->showFigure(figures::captioned(figures::structuresFigure(lab.space().neighbourhood, std::move(panels), step_),
                                        measuredText(structures)));
}

void SelectionView::noteInformation(std::vector<ExploredStructure>& structures) {
  const auto* measured = measured_.get({keysOf(structures)}, tr("Measure information"),
                                       measuringEach<MeasuredInformation>(structures, &StructureLab::measure));
  // Beside Sample-MI, each structure is also judged by what that selector maximises.
  const bool bySamples = std::ranges::count(explorer().selectors(), Selector::SampleMi) > 0;
  const auto* ofSamples = !bySamples || !measured
                              ? nullptr
                              : bySamples_.get({keysOf(structures)}, tr("Measure sample scores"),
                                               measuringEach<double>(structures, &StructureLab::sampleInformation));
  const auto waiting = [](const QString& problem) { return problem.isEmpty() ? tr("Measuring…") : tr("Not measured"); };
  for (std::size_t one = 0; one < structures.size(); ++one) {
    if (!structures[one].known()) continue;
    QString note = measured ? informationNote((*measured)[one]) : waiting(measured_.problem());
    if (bySamples) {
      const bool whole = structures[one].panel.structure.size() <= kMostPredictedBits;
      note +=
          '\n' +
          (ofSamples ? (whole ? tr("Sample score %1") : tr("Last 8: sample score %1")).arg((*ofSamples)[one], 0, 'f', 2)
                     : waiting(measured_.problem() + bySamples_.problem()));
    }
    structures[one].panel.note = note.toStdString();
  }
}

}  // namespace lbpw::ui
