#pragma once

#include <QWidget>

#include "ui/controllers/workbench.hpp"

namespace lbpw::ui {

/// What is to be run, and buttons that trigger the actions and are enabled with them.
QWidget* makeSidebar(Workbench& bench, QAction* compare, QAction* findBest);
/// The methods to compare, with the means to add, adjust and remove them.
QWidget* makeMethodList(Workspace& workspace);
/// Every setting of an experiment but its data, preset and methods.
std::vector<QWidget*> experimentSections(Workspace& workspace);
/// Of those, how the samples are divided for testing.
QWidget* protocolSection(Workspace& workspace, TaskKind task);

}  // namespace lbpw::ui
