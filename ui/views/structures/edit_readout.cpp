#include "ui/views/structures/edit_readout.hpp"

#include "core/analysis/accuracy_study.hpp"

namespace lbpw::ui {

EditReadout::EditReadout(LabView& view)
    : prepared_(*view.await<bool, std::uint64_t>()),
      estimate_(*view.await<double, std::uint64_t, int, Structure>(Lane::Instant)),
      exact_(*view.await<MeasuredInformation, std::uint64_t, int, Structure>()),
      reference_(*view.await<double, std::uint64_t, int, int>()),
      ofSamples_(*view.await<double, std::uint64_t, int, Structure>()) {
  setLayout(column({value_, certainty_, referenceText_}, 2));
}

void EditReadout::clear() {
  for (QLabel* label : {value_, certainty_, referenceText_}) label->clear();
}

void EditReadout::measure(const StructureLab& lab, const Structure& structure, int index, Criterion criterion) {
  referenceText_->clear();
  if (criterion == Criterion::Sample) return showSampleInformation(lab, structure, index);
  showPixelInformation(lab, structure, index);
  // The user's own structure comes first.
  if (!structure.empty() && !estimate_.busy() && !exact_.busy()) showReference(lab, int(structure.size()), index);
}

void EditReadout::showPixelInformation(const StructureLab& lab, const Structure& structure, int index) {
  const bool prepared = prepared_.get({lab.id()}, tr("Sample pixels for estimates"), [lab](const Job& job) {
    lab.prepareEstimates(job);
    return true;
  }) != nullptr;
  if (structure.empty()) {
    value_->setText(bitsText(0));
    return certainty_->setText(tr("Click a cell to add the first neighbour."));
  }
  const double* estimate = !prepared ? nullptr
                                     : estimate_.get({lab.id(), index, structure}, tr("Estimate information"),
                                                     [=](const Job&) { return lab.estimate(structure, index); });
  if (estimate_.busy() && exact_.busy()) exact_.forget();
  const auto measure = [=](const Job& job) { return lab.measure(structure, index, job); };
  const MeasuredInformation* exact =
      estimate_.busy() ? nullptr : exact_.get({lab.id(), index, structure}, tr("Measure information"), measure);
  if (exact) {
    value_->setText(bitsText(exact->bits));
    certainty_->setText(
        tr("Exact; 95% interval %1 to %2.").arg(exact->interval.low, 0, 'f', 4).arg(exact->interval.high, 0, 'f', 4));
    return;
  }
  value_->setText(estimate ? "≈ " + bitsText(*estimate) : "…");
  certainty_->setText(exact_.problem().isEmpty() ? tr("From a sample of the pixels, for now.") : exact_.problem());
}

void EditReadout::showReference(const StructureLab& lab, int bits, int index) {
  const double* reference = reference_.get({lab.id(), index, bits}, tr("Measure information"), [=](const Job& job) {
    const Structure mcmi = structureOf(select(lab.table(index), Selector::Mcmi, bits, 0));
    return lab.measure(mcmi, index, job).bits;
  });
  if (reference) referenceText_->setText(tr("MCMI reaches %1 with %2.").arg(bitsText(*reference)).arg(bits));
}

void EditReadout::showSampleInformation(const StructureLab& lab, const Structure& structure, int index) {
  const double* score = ofSamples_.get({lab.id(), index, structure}, tr("Measure the sample score"),
                                       [=](const Job& job) { return lab.sampleInformation(structure, index, job); });
  value_->setText(score ? tr("Score %1").arg(*score, 0, 'f', 2) : "…");
  certainty_->setText(ofSamples_.problem().isEmpty() ? tr("As Sample-MI judges it, from a sample of the pixels.")
                                                     : ofSamples_.problem());
  if (structure.size() >= kMostPredictedBits)
    referenceText_->setText(tr("It judges the last eight bits, and a further one given the last seven."));
}

}  // namespace lbpw::ui
