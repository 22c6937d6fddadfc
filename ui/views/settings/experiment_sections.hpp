#pragma once

#include <QWidget>

#include "ui/models/workspace.hpp"

namespace lbpw::ui {

/// Every setting of an experiment but its data, preset and methods.
std::vector<QWidget*> experimentSections(Workspace& workspace);
/// Of those, how the samples are divided for testing.
QWidget* protocolSection(Workspace& workspace, TaskKind task);

}  // namespace lbpw::ui
