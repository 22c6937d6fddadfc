#pragma once

#include <vector>

#include "core/analysis/structure_lab.hpp"
#include "core/descriptor/learned_summary.hpp"
#include "ui/figures/draw/figure.hpp"

namespace lbpw::figures {

/// One structure of a side-by-side figure.
struct StructurePanel {
  std::string title;
  Structure structure;
  Selection selection;  ///< How `structure` was chosen, where that is known; it gives gains, scores and arrows.
  std::string note;     ///< Shown under the grid, for instance "0.026 bits".
};

/// Structures side by side, numbered in their order of selection, with time slices in a row. Neighbours that all have
/// are told apart from the others. With `step` (from 0), a panel that has a selection shows that round: the earlier
/// picks, the open candidates' scores as heat, and for each an arrow to the neighbour it was conditioned on.
/// Parts: GridCell.
Figure structuresFigure(const Neighbourhood& neighbourhood, std::vector<StructurePanel> panels,
                        std::optional<int> step = std::nullopt);

/// Every patch's structure. Parts: Patch.
Figure structureOverviewFigure(const StructureSet& set, const std::string& title,
                               std::optional<int> selectedPatch = std::nullopt);

struct PickFrequencies {
  std::string title;
  std::vector<double> shares;  ///< Per candidate, as from `pickFrequencies`.
};

/// Parts: GridCell.
Figure pickFrequencyFigure(const Neighbourhood& neighbourhood, std::vector<PickFrequencies> panels);

/// The structures of the parts that `auto` kept. Parts: none.
Figure bankStructuresFigure(const BankSummary& bank);
/// Each part's share of the model, and its accuracy alone. Parts: Bar, whose `index` is the part.
Figure bankFigure(const BankSummary& bank);

}  // namespace lbpw::figures
