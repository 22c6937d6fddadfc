#pragma once

#include <QWidget>

#include "ui/controllers/workbench.hpp"

namespace lbpw::ui {

/// What is to be run, and buttons that trigger the actions and are enabled with them.
QWidget* makeSidebar(Workbench& bench, QAction* compare, QAction* findBest);
/// The datasets to compare on, one of which the pages show.
QWidget* makeDatasetList(Workbench& bench);
/// Asks for a folder, and adds it to those.
void askForDataset(Workbench& bench, QWidget* parent);

/// The methods to compare, with the means to add, adjust and remove them.
QWidget* makeMethodList(Workspace& workspace);
/// Every setting of an experiment but its data and methods. The rare ones share a fold with `presets`.
std::vector<QWidget*> experimentSections(Workspace& workspace, QWidget* presets);
/// Of those, the sweeps, the tunings and the ablation.
QWidget* variationSection(Workspace& workspace);
/// Of those, how the samples are divided for testing.
QWidget* protocolSection(Workspace& workspace, TaskKind task);

}  // namespace lbpw::ui
