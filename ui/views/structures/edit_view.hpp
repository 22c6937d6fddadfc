#pragma once

#include <QComboBox>

#include "ui/views/structures/lab_view.hpp"
#include "ui/views/widgets/figure_panel.hpp"

namespace lbpw::ui {

/// A structure to change by hand, with its information as it changes.
class EditView : public LabView {
  Q_OBJECT

 public:
  explicit EditView(Workbench& bench);

 private:
  QWidget* makeBar();
  QWidget* makeReadout();
  void fillFrom(const StructureLab& lab) override;
  void showInformation(const StructureLab& lab, const Structure& structure);
  void showReference(const StructureLab& lab, int bits);

  void startFrom(const std::function<StructureSet(const StructureLab&)>& origin);
  void toggle(const Neighbour& neighbour);
  void choose(int edited);
  void evaluate();

  Awaited<bool, int> prepared_;
  Awaited<double, int, int, Structure> estimate_;
  Awaited<MeasuredInformation, int, int, Structure> exact_;
  Awaited<double, int, int, int> reference_;
  FigurePanel* panel_ = new FigurePanel("editor", tr("Click a cell to add or remove it"));
  QComboBox* chooser_;
  QLabel* value_ = makeLabel({}, TextRole::Title);
  QLabel* certainty_ = makeParagraph({}, TextRole::Muted);
  QLabel* referenceText_ = makeParagraph({}, TextRole::Muted);
  QLabel* refusal_ = makeParagraph({}, TextRole::Problem);
  QPushButton* spread_ = makeButton(tr("Use for every patch"), "spread");
  QPushButton* delete_ = makeButton(tr("Delete"), "deleteStructure");
  QPushButton* evaluate_ = makeButton(tr("Evaluate with the other methods"), "evaluate");
};

}  // namespace lbpw::ui
