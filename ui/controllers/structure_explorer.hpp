#pragma once

#include "ui/controllers/awaited.hpp"
#include "ui/figures/plots/structure_figures.hpp"
#include "ui/models/settings_summary.hpp"
#include "ui/models/structure_editor.hpp"

namespace lbpw::ui {

/// What the structure and information views look at together: the statistics of the open dataset under the present
/// settings, the selectors on show and the chosen patch.
class StructureExplorer : public QObject {
  Q_OBJECT

 public:
  StructureExplorer(Workspace& workspace, JobQueue& jobs, StructureEditor& editor);

  /// Null while it is being made, which this call starts, or if that failed.
  const StructureLab* lab();
  /// Why there is no lab, or empty while one is on its way.
  QString problem() const { return grid().problem.isEmpty() ? lab_.problem() : grid().problem; }
  void retry();
  /// Differs for every lab made, so it can stand for the lab among the inputs of an `Awaited`.
  int labVersion() const { return labVersion_; }

  /// These need an open dataset.
  GridSettings grid() const;
  int patch() const;
  /// The structure that serves `patch()`.
  int structureIndex() const { return grid().space.shared ? 0 : patch(); }
  void setPatch(int patch);
  /// Changes the settings so that each of the pyramid's patches has its own structure.
  void usePyramid();

  std::vector<Selector> selectors() const;
  void setShown(Selector selector, bool shown);

  /// The structures of the chosen patch: each selector's, then the one being edited. One that is still being searched
  /// for is empty, with a note. Needs the lab.
  std::vector<figures::StructurePanel> panels();

 signals:
  void changed();

 private:
  figures::StructurePanel jointPanel(const StructureLab& lab);

  Workspace& workspace_;
  StructureEditor& editor_;
  Awaited<StructureLab, PatternSpace, std::uint64_t> lab_;
  Awaited<Selection, int, int, int> joint_;
  int labVersion_ = 0;
  int patch_ = 0;
};

/// The structures of `panels`, in order.
std::vector<Structure> structuresIn(const std::vector<figures::StructurePanel>& panels);

}  // namespace lbpw::ui
