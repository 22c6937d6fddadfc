#pragma once

#include "ui/views/structures/lab_view.hpp"
#include "ui/views/widgets/figure_board.hpp"
#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {

/// What the methods of the list learn, and why. All of its views show the same patch.
QWidget* makeStructuresPage(Workbench& bench);

// Its views, and their parts.

/// The selectors' structures side by side, how they came about step by step, and those of every patch.
QWidget* makeSelectionView(Workbench& bench);
/// What each bit is worth, information against the number of bits, and what pairs of neighbours say.
QWidget* makeBitsView(Workbench& bench);
/// The current sample's codes, and those that speak for a class.
QWidget* makeCodesView(Workbench& bench);
/// A structure to change with the mouse or the keys, with its information and what each free cell would add.
QWidget* makeEditView(Workbench& bench);
/// What a method of any run learned in each trial, and how often each neighbour was picked.
QWidget* makeTrialsView(Workbench& bench);
/// How closely MCMI's and MmCMI's approximations follow the true information of random structures.
QWidget* makeInformationStudyView(Workbench& bench);
/// Where each structure stands among random ones.
QWidget* makeRandomRankView(Workbench& bench);
/// Whether each kind of information predicts the held-out accuracy of random structures.
QWidget* makeAccuracyStudyView(Workbench& bench);
/// The chosen structure's codes that speak for a class against the rest, or for each of two classes against the other.
QWidget* makeClassCodes(LabView& view, const std::function<ExploredStructure(const StructureLab&)>& chosenIn);
/// RBM-LBP on the current sample, with an RBM from a run or one trained here. A click or the arrow keys choose the
/// pixel that is followed through the steps.
QWidget* makeRbmPage(Workspace& workspace, JobQueue& jobs);

/// What a view of the selectors says while the list has none.
QString noSelectorText();
/// What `structures` were measured on. At least one is known.
QString measuredText(const std::vector<ExploredStructure>& structures);

}  // namespace lbpw::ui
