#pragma once

#include <list>
#include "core/base/lists.hpp"
#include "ui/controllers/awaited.hpp"
#include "ui/figures/plots/structure_figures.hpp"
#include "ui/models/settings_summary.hpp"
#include "ui/models/structure_editor.hpp"

namespace lbpw::ui {

/// A method of the list that selects neighbours, with the values that Compare would give it.
struct ListedSelector {
  Selector selector = Selector::Mcmi;
  std::string title;
  GridSettings grid;
  bool operator==(const ListedSelector& other) const {
    return std::tie(selector, grid.space, grid.bits) == std::tie(other.selector, other.grid.space, other.grid.bits);
  }
};

/// A structure on show, with the lab that measures it. Until it is known, it is empty and has a note and no lab.
struct ExploredStructure {
  figures::StructurePanel panel;
  std::optional<StructureLab> lab;
  int index = 0;  ///< Of its place in the lab's space.

  /// For the inputs of an `Awaited`.
  using Key = std::tuple<std::uint64_t, int, Structure, std::string>;
  Key key() const { return {lab ? lab->id() : 0, index, panel.structure, panel.title}; }
  bool known() const { return !panel.structure.empty(); }
};

inline auto keysOf(const std::vector<ExploredStructure>& all) { return mapped(all, &ExploredStructure::key); }

/// What the structure views look at together: the statistics of the open dataset, the selectors among the methods, and
/// the chosen patch.
class StructureExplorer : public Part {
 public:
  StructureExplorer(Workspace& workspace, JobQueue& jobs, StructureEditor& editor);

  /// Null while it is being made, which this call starts, or if that failed. `space` has no thresholds.
  const StructureLab* lab(const PatternSpace& space);
  /// That of the settings.
  const StructureLab* lab();
  /// Why there is no lab, or empty while one is on its way.
  QString problem(const PatternSpace& space) const;
  void retry();

  /// These need an open dataset.
  GridSettings grid() const;
  /// The settings' patches with the wide pool.
  PatternSpace wideSpace() const;
  /// Absent unless the editor's current structure suits the settings, the wide pool or a listed selector.
  std::optional<PatternSpace> editedSpace() const;
  int patch() const;
  /// The number of the first structure that serves `patch()`; in another layout, the first patch.
  int structureIndex(const PatternSpace& space) const;
  void setPatch(int patch);
  /// Changes the settings so that each of the pyramid's patches has its own structure.
  void usePyramid();
  /// A study of the pixels that the other views measure.
  StudySettings studySettings(int bits, int trials, bool wide = false) const;

  std::vector<ListedSelector> selectors() const;
  /// The structures of the chosen patch: each selector's, then the one being edited.
  std::vector<ExploredStructure> structures();

 private:
  using AwaitedLab = Awaited<StructureLab, std::uint64_t>;
  using AwaitedSearch = Awaited<std::vector<SelectionHistory>, std::uint64_t, int>;

  std::vector<PatternSpace> spacesInUse() const;
  /// Stops the work, and frees the memory, that the settings no longer need. What failed is tried again.
  void dropUnused();
  template <class Key, class Slot>
  Slot& slotFor(std::list<std::pair<Key, Slot>>& all, const Key& key);
  ExploredStructure waitingFor(const std::string& title, const PatternSpace& space, const QString& problem) const;
  void addSelected(std::vector<ExploredStructure>& structures, const ListedSelector& listed);

  Workspace& workspace_;
  JobQueue& jobs_;
  StructureEditor& editor_;
  std::list<std::pair<PatternSpace, AwaitedLab>> labs_;
  std::list<std::pair<ListedSelector, AwaitedSearch>> searches_;  ///< Of those that need pixels.
};

}  // namespace lbpw::ui
