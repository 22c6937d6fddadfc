#pragma once

#include "core/base/lists.hpp"
#include "ui/controllers/awaited.hpp"
#include "ui/figures/plots/structure_figures.hpp"
#include "ui/models/settings_summary.hpp"
#include "ui/models/structure_editor.hpp"

namespace lbpw::ui {

/// The candidates that a structure is made of. Sample-MI has the wide pool beside that of the settings.
enum class Pool { Settings, Wide };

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

/// What the structure and information views look at together: the statistics of the open dataset under the present
/// settings, the selectors on show and the chosen patch.
class StructureExplorer : public Part {
 public:
  StructureExplorer(Workspace& workspace, JobQueue& jobs, StructureEditor& editor);

  /// Null while it is being made, which this call starts, or if that failed.
  const StructureLab* lab(Pool pool = Pool::Settings);
  /// Why there is no lab, or empty while one is on its way.
  QString problem(Pool pool = Pool::Settings) const;
  void retry();

  /// These need an open dataset.
  GridSettings grid() const;
  /// As it is asked for, without thresholds.
  PatternSpace space(Pool pool) const;
  /// The one that Compare would give it.
  Pool poolOf(Selector selector) const;
  /// Absent unless the editor's current structure suits one of the pools.
  std::optional<Pool> editedPool() const;
  int patch() const;
  /// The number of the first structure that serves `patch()`.
  int structureIndex(Pool pool = Pool::Settings) const {
    return grid().space.shared ? 0 : patch() * space(pool).perPatch;
  }
  void setPatch(int patch);
  /// Changes the settings so that each of the pyramid's patches has its own structure.
  void usePyramid();
  /// A study of the pixels that the other views measure.
  StudySettings studySettings(int bits, int trials, Pool pool = Pool::Settings) const;

  /// In the order of `selectorsInOrder`.
  std::vector<Selector> selectors() const;
  void setShown(Selector selector, bool shown);

  /// The structures of the chosen patch: each selector's, then the one being edited.
  std::vector<ExploredStructure> structures();

 private:
  using AwaitedLab = Awaited<StructureLab, PatternSpace, std::uint64_t>;
  using AwaitedSearch = Awaited<std::vector<SelectionHistory>, std::uint64_t, int, int>;

  /// With the values that it has among the compared methods.
  ParameterValues sampleMiValues() const;
  bool needsOwnLab(Pool pool) const { return space(pool) != space(Pool::Settings); }
  ExploredStructure waitingFor(const std::string& title, Pool pool, const QString& problem) const;
  void addSelected(std::vector<ExploredStructure>& structures, Selector selector);

  Workspace& workspace_;
  StructureEditor& editor_;
  AwaitedLab lab_;
  AwaitedLab wideLab_;
  std::map<Selector, AwaitedSearch> searches_;  ///< Of those that need pixels.
};

/// MCMI, MmCMI and Sample-MI, then the rest.
std::vector<Selector> selectorsInOrder();

}  // namespace lbpw::ui
