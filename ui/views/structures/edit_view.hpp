#pragma once

#include <QLineEdit>

#include "ui/views/structures/edit_readout.hpp"
#include "ui/views/structures/lab_view.hpp"
#include "ui/views/widgets/figure_panel.hpp"
#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {

/// A structure to change with the mouse or the keys, with its information and what each free cell would add.
class EditView : public LabView {
 public:
  explicit EditView(Workbench& bench);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  /// Where a new structure comes from: a selector, or else `given` in every patch.
  struct Origin {
    Pool pool = Pool::Settings;
    std::optional<Selector> selector;
    Structure given;
    bool operator==(const Origin&) const = default;
  };
  struct Gains {
    std::uint64_t lab = 0;
    std::vector<CandidateScore> scores;
  };

  QWidget* makeBar();
  QWidget* makeSide();
  void fillFrom(const StructureLab& settingsLab) override;
  void showControls(const EditedStructure* edited, bool severalPatches);
  void addGains(const StructureLab& lab, int index);
  void showGrid();

  void startFrom(Origin origin);
  /// Makes the structure that `origin_` asks for, if that can be done by now.
  void finishStart();
  Pool editedPool();
  void toggle(const Neighbour& neighbour);
  bool handleKey(int key);
  void choose(int edited);
  void evaluate();

  Awaited<Gains, std::uint64_t, int, Structure, Criterion> gains_;
  Awaited<StructureSet, std::uint64_t, Origin, int> starting_;
  std::optional<Origin> origin_;
  figures::EditorState state_;
  QString measured_;
  bool usingKeys_ = false;

  FigurePanel* panel_ = new FigurePanel("editor", tr("Click a cell, or use the arrow keys and Space"));
  FigurePanel* picture_ = new FigurePanel("editedStructure", tr("Its tests"));
  EditReadout* readout_;
  QBoxLayout* cards_ = row();
  QBoxLayout* side_ = column();
  QComboBox* chooser_ = makeComboBox("edited", 10);
  QComboBox* criterion_ = makeComboBox("criterion", 8, {tr("Pixel information"), tr("Sample score")});
  QLineEdit* name_ = new QLineEdit;
  QLineEdit* note_ = new QLineEdit;
  QLabel* atCursor_ = makeElidedLabel(TextRole::Muted);
  QLabel* refusal_ = makeParagraph({}, TextRole::Problem);
  QPushButton* spread_ = makeButton(tr("Use for every patch"), "spread");
  QPushButton* delete_ = makeButton(tr("Delete"), "deleteStructure");
  QPushButton* evaluate_ = makeButton(tr("Evaluate with the others"), "evaluate");
};

}  // namespace lbpw::ui
