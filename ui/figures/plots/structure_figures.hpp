#pragma once

#include "core/analysis/structure_lab.hpp"
#include "core/evaluation/result.hpp"
#include "core/features/learned_summary.hpp"
#include "ui/figures/draw/figure.hpp"

namespace lbpw::figures {

/// One structure of a side-by-side figure.
struct StructurePanel {
  std::string title;
  Structure structure;
  Selection selection;  ///< How `structure` was chosen, where that is known; it gives gains, scores and arrows.
  std::string note;     ///< Lines under the drawing, for instance "0.026 bits".
  std::optional<PatternSpace> space;   ///< Its own pool and thresholds, in place of the figure's neighbourhood.
  std::vector<SelectionRound> rounds;  ///< Where they are more than `selection` tells, as after swaps.
};

/// The title of structure number `k` of the `count` that describe one patch.
std::string numberedTitle(const std::string& title, int k, int count);
/// The structures of one patch, from number `first` on.
std::vector<StructurePanel> panelsOfPatch(const std::string& title, const StructureSet& set, int first);

/// Structures of any pools side by side, numbered in their order of selection. In square pools, neighbours that all
/// have are told apart from the others. With `step` (from 0), a panel that has so many rounds shows that one: the
/// earlier picks, the open candidates' scores as heat, and the picks that they were conditioned on.
/// Parts: GridCell.
Figure structuresFigure(const Neighbourhood& neighbourhood, std::vector<StructurePanel> panels,
                        std::optional<int> step = std::nullopt);

/// Every patch's structures. Parts: Patch.
Figure structureOverviewFigure(const StructureSet& set, const std::string& title,
                               std::optional<int> selectedPatch = std::nullopt);

struct PickFrequencies {
  std::string title;
  std::vector<double> shares;  ///< Per candidate, as from `pickFrequencies`.
  Neighbourhood pool;
};

/// Parts: GridCell.
Figure pickFrequencyFigure(const std::vector<PickFrequencies>& panels);

/// A structure among all candidates, each with what it would add.
struct EditorState {
  PatternSpace space;
  std::string title;
  Structure structure;
  std::vector<CandidateScore> gains;
  bool gainsAreStale = false;  ///< They belong to the structure before the last edit.
  Criterion criterion = Criterion::Pixel;
  std::optional<Neighbour> cursor;

  /// "Bit 3", "Would add 0.00312 bits a pixel", or that it is not known yet.
  QString describe(const Neighbour& neighbour) const;
};

/// Parts: GridCell.
Figure editorFigure(EditorState state);

/// The structures of the parts that `auto` kept. Parts: none.
Figure bankStructuresFigure(const BankSummary& bank);
/// Each part's share of the model, and its accuracy alone. Parts: Bar, whose `index` is the part.
Figure bankFigure(const BankSummary& bank);

// The structures that a run's trials learned, of any mix of pools and layouts. A figure is empty if there are none.
// `patch` indexes the layout's patches; a method without such a patch shows its first.

/// The first trial's structures of the first patch, of at most `most` methods, side by side.
Figure firstTrialFigure(const ExperimentResult& result, std::size_t most = SIZE_MAX);
/// Over all trials, and without `patch` over all patches too.
Figure pickFrequencyFigure(const ExperimentResult& result, std::optional<int> patch = std::nullopt);
/// Every trial's structure, those that agree in one panel (Ren, Jiang and Yuan, Fig. 8).
Figure trialStructuresFigure(const MethodResult& method, int patch = 0);

/// One dataset of a study.
struct NamedResult {
  std::string name;
  const ExperimentResult* result = nullptr;
};
/// The mean over datasets of how often each neighbour is picked; the caption names those that are picked every time.
/// Empty unless a method has one pool in two datasets.
Figure sharedNeighboursFigure(const std::vector<NamedResult>& datasets);
/// The first three.
std::vector<Figure> trialStructureFigures(const ExperimentResult& result);

}  // namespace lbpw::figures
