#pragma once

#include "ui/views/structures/lab_view.hpp"

namespace lbpw::ui {

/// The information of the structure being edited: estimated at once, then exact, then beside MCMI's.
class EditReadout : public QWidget {
 public:
  /// `view` is refreshed as the values arrive.
  explicit EditReadout(LabView& view);

  void measure(const StructureLab& lab, const Structure& structure, int index, Criterion criterion);
  void clear();
  /// While it does, other work should wait: the estimate has the processor to itself.
  bool estimating() const { return prepared_.busy() || estimate_.busy(); }

 private:
  void showPixelInformation(const StructureLab& lab, const Structure& structure, int index);
  void showReference(const StructureLab& lab, int bits, int index);
  void showSampleInformation(const StructureLab& lab, const Structure& structure, int index);

  Awaited<bool, std::uint64_t>& prepared_;
  Awaited<double, std::uint64_t, int, Structure>& estimate_;
  Awaited<MeasuredInformation, std::uint64_t, int, Structure>& exact_;
  Awaited<double, std::uint64_t, int, int>& reference_;
  Awaited<double, std::uint64_t, int, Structure>& ofSamples_;
  QLabel* value_ = makeLabel({}, TextRole::Title, "information");
  QLabel* certainty_ = makeParagraph({}, TextRole::Muted, "certainty");
  QLabel* referenceText_ = makeParagraph({}, TextRole::Muted);
};

}  // namespace lbpw::ui
