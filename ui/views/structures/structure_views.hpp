#pragma once

#include "ui/views/structures/lab_view.hpp"
#include "ui/views/widgets/figure_board.hpp"
#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {

// The tabs of the Structures and Information pages, and the explorer's controls. Each view has controls of its own,
// and all show the same state.

/// The selectors' structures side by side, and how they came about, step by step.
QWidget* makeSelectionView(Workbench& bench);
/// Every patch's structure, for each selector on show.
QWidget* makeAllPatchesView(Workbench& bench);
/// The latest run that has structures: each trial's, and how often each neighbour was picked.
QWidget* makeStabilityView(Workbench& bench);
/// A structure to change with the mouse or the keys, with its information and what each free cell would add.
QWidget* makeEditView(Workbench& bench);
/// The code image and histogram of the current sample. Choosing a bin, or a pixel, lights up all pixels of its code.
QWidget* makeCodesView(Workbench& bench);
/// The codes that speak for a class against the rest, or for each of two classes against the other.
QWidget* makeClassCodesView(Workbench& bench);
/// RBM-LBP on the current sample, with an RBM from a run or one trained here. A click or the arrow keys choose the
/// pixel that is followed through the steps.
QWidget* makeRbmPage(Workspace& workspace, JobQueue& jobs);

/// How closely MCMI's and MmCMI's approximations follow the true information of random structures.
QWidget* makeInformationStudyView(Workbench& bench);
/// Whether each kind of information predicts the held-out accuracy of random structures.
QWidget* makeAccuracyStudyView(Workbench& bench);
/// True information against the number of neighbours.
QWidget* makeCurvesView(Workbench& bench);
/// Where each structure stands among random ones.
QWidget* makeRandomRankView(Workbench& bench);
/// What pairs of neighbours say about the class.
QWidget* makePairsView(Workbench& bench);

/// The patch, by name. It is empty where there is only one structure.
QWidget* makePatchChooser(Workbench& bench);
/// A switch for each selector at the left, and the patch at the right.
QWidget* explorerBar(Workbench& bench);
/// Lists the known structures on show and the square 3×3 in `box`, and returns the chosen one.
ExploredStructure chooseStructure(QComboBox* box, StructureExplorer& explorer, const StructureLab& lab);
/// A box for `chooseStructure`; a choice refreshes `view`.
QComboBox* makeStructureChooser(LiveView* view);
/// What `structures` were measured on. At least one is known.
QString measuredText(const std::vector<ExploredStructure>& structures);

}  // namespace lbpw::ui
